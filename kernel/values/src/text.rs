//! Names, as people type them.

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
    text.to_lowercase().chars().filter_map(plain).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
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
