//! Names, as people type them.

use unicode_normalization::UnicodeNormalization;

use std::str::FromStr;

use crate::{Phrase, Words, phrase, words};

/// With its runs of white space made single spaces.
pub fn one_line(text: &str, most: usize) -> Result<String, Phrase> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.contains(char::is_control) {
        return Err(phrase!("holds-control-character"));
    }
    if line.chars().count() > most { Err(phrase!("is-longer-than-characters", most)) } else { Ok(line) }
}

/// Without what people type in different ways: letter case, ё, quotes and the sort of dash.
pub fn searchable(text: &str) -> String {
    let plain = |character| match character {
        'ё' => Some('е'),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '"' | '«' | '»' | '“' | '”' | '„' => None,
        other => Some(other),
    };
    let plain: String = text.to_lowercase().nfc().filter_map(plain).collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Its runs of letters and of digits, so that `ДДУ-17/2026` and `дду 17 2026` have the same.
pub fn words_in(text: &str) -> Vec<String> {
    let characters: Vec<_> = searchable(text).chars().collect();
    let is_one_word = |one: &char, next: &char| {
        one.is_alphanumeric() && next.is_alphanumeric() && one.is_ascii_digit() == next.is_ascii_digit()
    };
    characters.chunk_by(is_one_word).filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// A key that sorts names as a dictionary does: Ё with Е, and 2 before 10.
pub fn alphabetical(name: &str) -> Vec<String> {
    let padded = |word: String| if word.as_bytes()[0].is_ascii_digit() { format!("{word:0>20}") } else { word };
    words_in(name).into_iter().map(padded).collect()
}

/// A taxpayer's number, without spaces. It may be empty.
pub fn inn(text: &str) -> Result<String, Phrase> {
    let inn = text.replace(char::is_whitespace, "");
    match inn.len() {
        _ if !inn.bytes().all(|byte| byte.is_ascii_digit()) => Err(phrase!("inn-is-not-all-digits")),
        0 | 10 | 12 => Ok(inn),
        9 | 11 => Err(phrase!("inn-is-digit-short")),
        _ => Err(phrase!("inn-has-neither-10-nor")),
    }
}

/// The first Guid in a text.
pub fn guid_in(text: &str) -> Option<uuid::Uuid> {
    text.split(|it: char| !it.is_ascii_hexdigit() && it != '-').find_map(|word| uuid::Uuid::try_parse(word).ok())
}

/// An id as pages show it.
pub fn short(id: uuid::Uuid) -> String {
    format!("{:.8}", id.to_string())
}

/// Each of these reads what a person has typed.
pub fn guid(text: &str) -> Result<uuid::Uuid, Phrase> {
    text.parse().map_err(|_| phrase!("is-not-guid"))
}

pub fn whole<T: FromStr>(text: &str) -> Result<T, Phrase> {
    text.parse().map_err(|_| phrase!("is-not-whole-number-or-is-too"))
}

pub fn parsed<T: FromStr<Err: Into<Phrase>>>(text: &str) -> Result<T, Phrase> {
    text.parse().map_err(Into::into)
}

pub const IS_EMPTY: Words = words!("is-empty");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_in_a_dictionary() {
        let mut names = ["Яшин", "Агент 10", "ёлкин", "«Жуков»", "Агент 2", "Ефимов", "Егоров"];
        names.sort_by_key(|name| alphabetical(name));
        assert_eq!(names, ["Агент 2", "Агент 10", "Егоров", "ёлкин", "Ефимов", "«Жуков»", "Яшин"]);
    }
}
