//! Values as a request gives them: readable, and not yet known to be in range.

use std::{collections::BTreeSet, fmt::Display, str::FromStr};

use chrono::{DateTime, Datelike};
use kernel_values::{Cell, Phrase, phrase};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Code, Kopecks, Percent, Refusal, Result, Timestamp};

pub const NAME_CHARS_MAX: usize = 200;
const REASON_CHARS_MAX: usize = 1_000;

/// A decimal number as a string, so that no reader takes it for a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String, pattern = r"^-?[0-9]{1,20}(\.[0-9]{1,8})?$", example = "1234.50")]
pub struct Number(pub Decimal);

/// RFC 3339, with an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub Timestamp);

/// A day in Moscow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String, format = Date)]
pub struct Date(pub crate::Day);

/// The body of an action that needs nothing else.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
pub struct Because {
    pub reason: Option<String>,
}

pub fn invalid(field: &str, fault: impl Into<Phrase>) -> Refusal {
    Code::InvalidValue.of_field(field, fault)
}

pub fn require(is_so: bool, field: &str, fault: impl Into<Phrase>) -> Result<()> {
    if is_so { Ok(()) } else { Err(invalid(field, fault)) }
}

impl FromStr for Number {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        if !is_digits(whole.strip_prefix('-').unwrap_or(whole)) || !is_digits(fraction) {
            return Err("is not a number such as 1234.50");
        }
        let exact = Decimal::from_str_exact(format!("{whole}.{fraction}").trim_end_matches('0').trim_end_matches('.'));
        exact.map(|number| Self(number.normalize())).map_err(|_| "has too many digits")
    }
}

impl TryFrom<String> for Number {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Number> for String {
    fn from(Number(number): Number) -> Self {
        number.to_string()
    }
}

impl From<Kopecks> for Number {
    fn from(sum: Kopecks) -> Self {
        Self(sum.rubles().normalize())
    }
}

impl Number {
    /// From zero up.
    pub fn kopecks(self, field: &str) -> Result<Kopecks> {
        Kopecks::parse_rubles(&self.0.to_string()).map_err(|fault| invalid(field, fault))
    }

    pub(crate) fn percent(self, field: &str) -> Result<Percent> {
        Percent::new(self.0).ok_or_else(|| invalid(field, phrase!("must-be-from-0-to-100")))
    }

    pub(crate) fn percent_above_zero(self, field: &str) -> Result<Percent> {
        require(self.0 > Decimal::ZERO, field, phrase!("must-be-above-zero")).and(self.percent(field))
    }
}

impl TryFrom<String> for Time {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = DateTime::parse_from_rfc3339(&text).ok().map(|time| time.to_utc());
        let time = time.filter(|time| (0..=9999).contains(&time.year())).map(|time| Self(time.into()));
        time.ok_or("is not an RFC 3339 time with an offset, such as 2026-03-31T12:00:00+03:00")
    }
}

impl Time {
    /// Of what has happened. The wallet books money by such a time, and it cannot be changed afterwards.
    pub(crate) fn past(self, field: &str, now: Timestamp) -> Result<Timestamp> {
        require(self.0.day().date().year() >= 2000, field, phrase!("is-before-year-2000"))?;
        require(self.0.day() <= now.day().next(), field, phrase!("is-later-than-tomorrow")).map(|()| self.0)
    }
}

impl TryFrom<String> for Date {
    type Error = kernel_values::BadTime;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

pub(crate) fn text(field: &str, text: &str, chars_max: usize) -> Result<String> {
    let text = text.trim();
    require(!text.is_empty(), field, phrase!("is-empty"))?;
    require(!text.contains('\0'), field, phrase!("holds-nul-character"))?;
    require(text.chars().count() <= chars_max, field, phrase!("is-longer-than-characters", chars_max))?;
    Ok(text.into())
}

pub(crate) fn reference(given: Option<&str>) -> Result<Option<String>> {
    given.filter(|it| !it.trim().is_empty()).map(|it| text("paymentReference", it, NAME_CHARS_MAX)).transpose()
}

pub fn reason(reason: Option<&str>) -> Result<String> {
    text("reason", reason.unwrap_or_default(), REASON_CHARS_MAX)
}

pub fn guid(field: &str, id: Uuid) -> Result<Uuid> {
    require(!id.is_nil(), field, phrase!("is-nil-guid")).map(|()| id)
}

/// One that a caller chooses for what it makes.
pub fn own_id(id: Uuid) -> Result<Uuid> {
    require(!crate::ids::is_derived(id), "id", phrase!("is-of-kind-that-rewards"))?;
    guid("id", id)
}

pub(crate) fn optional_guid(field: &str, id: Option<Uuid>) -> Result<Option<Uuid>> {
    id.map(|id| guid(field, id)).transpose()
}

pub fn at_most(field: &str, count: usize, most: usize) -> Result<()> {
    require(count <= most, field, phrase!("has-more-than-items", most))
}

/// Not empty, within a limit, and with nothing twice.
pub fn list<T: Ord + Display>(field: &str, items: &[T], most: usize) -> Result<()> {
    require(!items.is_empty(), field, phrase!("is-empty"))?;
    at_most(field, items.len(), most)?;
    let mut seen = BTreeSet::new();
    items
        .iter()
        .find(|item| !seen.insert(*item))
        .map_or(Ok(()), |item| Err(invalid(field, phrase!("has-twice", item = Cell::person(&item.to_string())))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_exact_or_refused() {
        let kopecks = |number: Number| number.kopecks("amount").map_err(|refusal| refusal.reason.to_string());
        let read = |text: &str| text.parse::<Number>().map(kopecks).map_err(|fault| fault.to_string());
        for (text, expected) in [
            ("100", Ok(Ok(Kopecks(10_000)))),
            ("0.500000000000000000000000000000000", Ok(Ok(Kopecks(50)))),
            ("-0.00", Ok(Ok(Kopecks::ZERO))),
            ("0.001", Ok(Err("amount has a fraction of a kopeck".into()))),
            ("-1", Ok(Err("amount is negative".into()))),
            ("0.000000000000000000000000000000001", Err("has too many digits".into())),
            ("1_000", Err("is not a number such as 1234.50".into())),
            ("1,5", Err("is not a number such as 1234.50".into())),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }
}
