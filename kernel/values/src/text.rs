//! Names, as people type them.

/// With its runs of white space made single spaces.
pub fn one_line(what: &str, text: &str, chars_max: usize) -> Result<String, String> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.contains(char::is_control) {
        Err(format!("the {what} holds a control character"))
    } else if line.chars().count() > chars_max {
        Err(format!("the {what} is longer than {chars_max} characters"))
    } else {
        Ok(line)
    }
}

/// Without what people type in different ways: letter case, ё, quotes and the sort of dash.
pub fn searchable(text: &str) -> String {
    let plain = |character| match character {
        'ё' => Some('е'),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '"' | '«' | '»' | '“' | '”' | '„' => None,
        other => Some(other),
    };
    text.to_lowercase().chars().filter_map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first Guid in a text.
pub fn guid_in(text: &str) -> Option<uuid::Uuid> {
    text.split(|it: char| !it.is_ascii_hexdigit() && it != '-').find_map(|word| uuid::Uuid::try_parse(word).ok())
}
