//! What a person types to find a deal, a receipt or an order. Each word must fit, in any of its readings.

use kernel_values::{phrase, text::searchable};
use rust_decimal::Decimal;
use uuid::Uuid;

use crate::{Code, Day, Kopecks, Result};

const WORDS_MAX: usize = 10;
const CHARS_MAX: usize = 200;
/// A number from this up is a sum, and one below it an area.
const SUM_RUBLES_MIN: i64 = 10_000;
const ROOMS_MAX: i64 = 20;
/// As many as a page shows of an id.
const ID_DIGITS_MIN: usize = 8;
const UNITS: &str = "₽ руб р rub м² м2 m² m2 м кв.м к комн комнаты комнат комнатная room rooms № ·";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Term {
    /// To be found in a name, a number or a type of property.
    pub text: String,
    pub day: Option<Day>,
    pub number: Option<Kopecks>,
    pub price: Option<Kopecks>,
    /// From the first, and below the second: 54 finds 54.3.
    pub area: Option<[Decimal; 2]>,
    pub rooms: Option<i64>,
    /// The first and the last id that start so.
    pub ids: Option<[Uuid; 2]>,
}

fn is_a_unit(word: &str) -> bool {
    UNITS.split(' ').any(|unit| unit == word.trim_matches(['-', '.']))
}

/// `10 000 000,00` is one word, and `54,3 м²` another.
pub fn terms(typed: &str) -> Result<Vec<Term>> {
    let text = searchable(&typed.replace(char::is_control, " "));
    let mut words = Vec::<String>::new();
    for word in
        text.split(' ').map(|word| word.trim_end_matches([',', ';'])).filter(|it| !it.is_empty() && !is_a_unit(it))
    {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let whole = word.split([',', '.']).next().unwrap_or_default();
        match words.last_mut() {
            Some(last) if whole.len() == 3 && is_digits(whole) && is_digits(last) => last.push_str(word),
            _ => words.push(word.into()),
        }
    }
    let too_long = phrase!("search-is-too-long", words = WORDS_MAX, characters = CHARS_MAX);
    Code::InvalidValue.unless(words.len() <= WORDS_MAX && text.chars().count() <= CHARS_MAX, too_long)?;
    Ok(words.into_iter().map(Term::new).collect())
}

impl Term {
    fn new(text: String) -> Self {
        let (figures, unit) = text.split_at(text.find(|it: char| !"0123456789.,".contains(it)).unwrap_or(text.len()));
        let number =
            Decimal::from_str_exact(&figures.replace(',', ".")).ok().filter(|_| unit.is_empty() || is_a_unit(unit));
        let small = number.filter(|number| *number < SUM_RUBLES_MIN.into());
        let sum = number.and_then(|number| Kopecks::parse_rubles(&number.to_string()).ok());
        let digits = text.replace('-', "");
        let id = |filler: &str| {
            Uuid::try_parse(&format!("{digits}{}", filler.repeat(32_usize.saturating_sub(digits.len())))).ok()
        };
        let day = text.parse().ok();
        Self {
            day,
            number: sum,
            price: sum.filter(|_| small.is_none()),
            area: small.map(|area| [area, area + Decimal::new(1, area.scale())]),
            rooms: small
                .filter(|it| it.scale() == 0)
                .and_then(|it| it.try_into().ok())
                .filter(|rooms| *rooms <= ROOMS_MAX),
            ids: id("0").zip(id("f")).filter(|_| digits.len() >= ID_DIGITS_MIN && day.is_none()).map(Into::into),
            text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_has_its_readings() {
        let readings = |it: &Term| {
            let area = it.area.map(|[from, to]| format!("{from}–{to} m²"));
            let ids = it.ids.map(|[first, _]| format!("{:.13}…", first.to_string()));
            let all = [
                it.day.map(|it| it.to_string()),
                it.price.map(|it| it.to_string()),
                area,
                it.rooms.map(|it| it.to_string()),
                ids,
            ];
            format!("{}({})", it.text, Vec::from_iter(all.into_iter().flatten()).join(" "))
        };
        for (typed, expected) in [
            ("Ёлкин, ДДУ-17", "елкин() дду-17()"),
            ("9 500\u{a0}000,50 ₽", "9500000,50(9500000.50)"),
            ("2-комн. 54,3 м²", "2-комн.(2–3 m² 2) 54,3(54.3–54.4 m²)"),
            ("16.03.2026 2026-03-16", "16.03.2026(2026-03-16) 2026-03-16(2026-03-16)"),
            ("1A2b3c4d", "1a2b3c4d(1a2b3c4d-0000…)"),
            (" № ", ""),
        ] {
            assert_eq!(Vec::from_iter(terms(typed).unwrap().iter().map(readings)).join(" "), expected);
        }
        assert!(terms(&"a ".repeat(11)).is_err());
    }
}
