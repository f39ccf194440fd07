use std::ops::Range;

use kernel_sheets::Worded;
use uuid::Uuid;

/// One of a program's messages, with its translation if there is one, as a sentence in each language.
pub fn sentence(english: String, russian: Option<String>) -> Worded {
    let russian = russian.unwrap_or_else(|| "данные неверны или записаны с ошибкой".into());
    let [english, russian] = [english, russian].map(|text| {
        let mut characters = text.chars();
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect::<String>()
    });
    Worded::new(english, russian)
}

/// Every Guid in a text, with its place.
pub fn guids(text: &str) -> impl Iterator<Item = (Range<usize>, Uuid)> {
    let places = text.match_indices('-').filter_map(|(dash, _)| Some(dash.checked_sub(8)?..dash + 28));
    places.filter_map(|place| Some((place.clone(), Uuid::try_parse(text.get(place)?).ok()?)))
}

/// No line breaks inside an amount.
pub fn unbroken(text: &str) -> String {
    let is_inside = |at: usize| {
        text[..at].ends_with(|it: char| it.is_ascii_digit())
            && text[at + 1..].starts_with(|it: char| it.is_ascii_digit() || it == '₽')
    };
    text.char_indices()
        .map(|(at, character)| if character == ' ' && is_inside(at) { '\u{a0}' } else { character })
        .collect()
}

pub fn short(id: Uuid) -> String {
    format!("{:.8}", id.to_string())
}

/// Such as a path or an address. Unless its cell may break it, it pushes the table off the screen.
pub fn has_long_word(text: impl AsRef<str>) -> bool {
    text.as_ref().split_whitespace().any(|word| word.chars().count() > 20)
}
