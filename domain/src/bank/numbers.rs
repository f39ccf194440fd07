//! Finding the numbers of documents in a payment's purpose.

use std::collections::BTreeSet;

use foldhash::HashMap;
use uuid::Uuid;

use crate::directory::{BEFORE_A_NUMBER, plain, searchable, searchable_number};

/// A shorter number of digits alone counts only after a sign such as `№`, since it could be a rate or a day.
const BARE_DIGITS_MIN: usize = 5;
/// A number that more documents share tells nothing about a line.
const SHARED_MAX: usize = 100;

#[derive(Debug, Default)]
pub struct Numbers {
    ids: HashMap<String, Vec<Uuid>>,
    lengths: BTreeSet<usize>,
}

#[derive(PartialEq)]
enum Class {
    Digit,
    Latin,
    Letter,
    Other,
}

fn class(character: char) -> Class {
    match character {
        '0'..='9' => Class::Digit,
        'a'..='z' => Class::Latin,
        'а'..='я' => Class::Letter,
        other if other.is_alphabetic() => Class::Letter,
        _ => Class::Other,
    }
}

impl Numbers {
    pub fn add(&mut self, number: &str, id: Uuid) {
        let number = searchable_number(number);
        self.lengths.insert(number.len());
        let ids = self.ids.entry(number).or_default();
        // One more than the limit is enough to show that it is passed.
        if ids.len() <= SHARED_MAX {
            ids.push(id);
        }
    }

    /// `number` is [searchable](searchable_number).
    pub fn has(&self, number: &str) -> bool {
        self.ids.contains_key(number)
    }

    /// The ids whose numbers the text has, and any Guid in it.
    pub fn found_in(&self, text: &str) -> BTreeSet<Uuid> {
        let mut found = BTreeSet::new();
        for text in spellings(text) {
            let guids = (0..text.len()).filter_map(|start| text.get(start..start + uuid::fmt::Hyphenated::LENGTH));
            found.extend(guids.filter_map(|guid| Uuid::try_parse(guid).ok()));
            let named = possible_numbers(&text, &self.lengths).filter_map(|number| self.ids.get(number));
            found.extend(named.filter(|ids| ids.len() <= SHARED_MAX).flatten());
        }
        found
    }
}

/// The forms of a purpose in which numbers are looked for.
pub fn spellings(purpose: &str) -> BTreeSet<String> {
    [searchable(purpose), plain(purpose)].into()
}

/// The parts of one of the [`spellings`] that could be a [searchable](searchable_number) number of one of these lengths
/// in bytes.
pub fn possible_numbers<'t>(text: &'t str, lengths: &BTreeSet<usize>) -> impl Iterator<Item = &'t str> {
    let starts = text.char_indices().filter(|(_, first)| !BEFORE_A_NUMBER.contains(first));
    let starts = starts.filter(|(start, first)| !goes_on(Some(*first), text[..*start].chars().rev()));
    starts.flat_map(move |(start, _)| {
        let (before, rest) = text.split_at(start);
        let parts = lengths.iter().filter_map(|length| rest.split_at_checked(*length));
        parts.filter(|(number, after)| is_a_number(before, number, after)).map(|(number, _)| number)
    })
}

/// Whether the text has a number that differs from this one only in its last digits, as `RC-2026-9` does from `RC-2026-1`.
pub fn has_one_of_its_series(text: &str, number: &str) -> bool {
    let (text, number) = (plain(text), plain(number));
    let series = number.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_another = |(at, _)| {
        let digits = text[at + series.len()..].bytes().take_while(u8::is_ascii_digit).count();
        digits > 0 && text[at..at + series.len() + digits] != number
    };
    series.contains(char::is_alphabetic) && series.len() < number.len() && text.match_indices(series).any(is_another)
}

fn is_a_number(before: &str, number: &str, after: &str) -> bool {
    let is_bare = number.len() < BARE_DIGITS_MIN && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_announced = || ["№", "#", " n", " no", " no.", "номер"].iter().any(|sign| before.trim_end().ends_with(sign));
    number.bytes().any(|byte| byte.is_ascii_digit())
        && !goes_on(number.chars().next_back(), after.chars())
        && !number.ends_with(' ')
        && !number.contains(char::is_control)
        && (!is_bare || is_announced())
}

/// Whether the text beyond a number's edge makes it part of a longer one, as `RC-1` is of `RC-17` and of `RC-1/2`.
fn goes_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let (edge, next, after_next) = (edge.map(class), beyond.next(), beyond.next().map(class));
    let is_joined = edge == Some(Class::Digit) && matches!(next, Some('-' | '/' | '.' | ',')) && after_next == edge;
    is_joined || next.map(class) == edge && edge != Some(Class::Other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_found_amid_other_text_and_never_inside_a_longer_one() {
        let mut numbers = Numbers::default();
        (1..)
            .zip(["RC-2026-1", "RC-2026-17", "20", "ПП 104", "аванс"])
            .for_each(|(id, it)| numbers.add(it, Uuid::from_u128(id)));
        for (purpose, expected) in [
            ("Оплата по акту RC-2026-17 от 05.03.2026", vec![2]),
            ("акт№rc–2026–17от 5 марта, НДС 20%", vec![2]),
            ("по акту RC-2026-\n17.", vec![2]),
            ("RC-2026-1 - 500 руб.", vec![1]),
            ("RC-2026-1, RC-2026-17", vec![1, 2]),
            ("RC-2026-170 ARC-2026-1 RC-2026-1/2", vec![]),
            ("аванс по счёту № 20", vec![3]),
            ("счёт № 20.03, пп 104", vec![4]),
            ("RC-2026-1\0", vec![1]),
            ("id 00000000-0000-0000-0000-0000000000AB", vec![0xab]),
        ] {
            assert_eq!(numbers.found_in(purpose).iter().map(Uuid::as_u128).collect::<Vec<_>>(), expected, "{purpose}");
        }
    }
}
