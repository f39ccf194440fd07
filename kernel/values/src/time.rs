use std::{fmt, str::FromStr};

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeZone, Utc};
use chrono_tz::Europe::Moscow;

use crate::{Phrase, phrase};

/// An instant, to the microsecond: the finest that every store and format gives back unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

/// A calendar day in Moscow, where finance closes its books.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(NaiveDate);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Phrase::from(*self))]
pub enum BadTime {
    NotATime,
    NotADate,
    Neither,
    TooEarly,
}

impl From<BadTime> for Phrase {
    fn from(fault: BadTime) -> Self {
        match fault {
            BadTime::NotATime => phrase!("is-not-rfc-3339-time"),
            BadTime::NotADate => phrase!("is-not-date-such-as-2026"),
            BadTime::Neither => phrase!("is-neither-rfc-3339-time"),
            BadTime::TooEarly => phrase!("is-before-year-2000"),
        }
    }
}

impl Timestamp {
    pub const EPOCH: Self = Self(0);
    pub const CLOCK_SKEW_MICROS: i64 = 60_000_000;

    pub fn from_micros(micros: i64) -> Option<Self> {
        DateTime::from_timestamp_micros(micros).map(|_| Self(micros))
    }

    pub fn micros(self) -> i64 {
        self.0
    }

    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_micros(self.0).unwrap_or_default()
    }

    /// What a clock in Moscow showed.
    pub fn in_moscow(self) -> NaiveDateTime {
        self.utc().with_timezone(&Moscow).naive_local()
    }

    pub fn day(self) -> Day {
        Day(self.in_moscow().date())
    }

    /// Reads what a person types: RFC 3339, or a Moscow date with or without a time of day.
    pub fn parse_typed(text: &str) -> Result<Self, BadTime> {
        let Some((day, time)) = text.split_once(' ').filter(|_| DateTime::parse_from_rfc3339(text).is_err()) else {
            return Self::parse_or_day(text, Day::start);
        };
        let time = time.trim();
        let time = NaiveTime::parse_from_str(time, "%H:%M:%S").or_else(|_| NaiveTime::parse_from_str(time, "%H:%M"));
        let local = day.parse::<Day>()?.0.and_time(time.map_err(|_| BadTime::Neither)?);
        Moscow.from_local_datetime(&local).earliest().map(|time| time.to_utc().into()).ok_or(BadTime::Neither)
    }

    pub fn is_plausible(self) -> bool {
        self.in_moscow().year() >= 2000 && self.utc().year() <= 9999
    }

    /// More than a year after `now`, which nothing real is dated.
    pub fn is_far_ahead_of(self, now: Self) -> bool {
        const YEAR_MICROS: i64 = 366 * 24 * 3_600 * 1_000_000;
        self.0 - now.0 > YEAR_MICROS
    }

    /// Later than `now` by more than two sound clocks differ.
    pub fn is_ahead_of(self, now: Self) -> bool {
        self.0 - now.0 > Self::CLOCK_SKEW_MICROS
    }

    /// Reads a time, or a date as the instant that `edge` picks from that day.
    pub fn parse_or_day(text: &str, edge: fn(Day) -> Self) -> Result<Self, BadTime> {
        match DateTime::parse_from_rfc3339(text) {
            Ok(time) => Ok(time.to_utc().into()),
            Err(_) => text.parse().map(edge).map_err(|_| BadTime::Neither),
        }
    }
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.timestamp_micros())
    }
}

/// Reads the time of an event.
impl FromStr for Timestamp {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let fraction = text.split_once('.').map_or("", |(_, rest)| rest);
        if fraction.bytes().take_while(u8::is_ascii_digit).count() > 9 {
            return Err(BadTime::NotATime);
        }
        let time = DateTime::parse_from_rfc3339(text).ok().filter(|time| time.to_utc().year() <= 9999);
        let time = time.ok_or(BadTime::NotATime)?;
        // An unset .NET time arrives as the year 1.
        if time.year() < 2000 { Err(BadTime::TooEarly) } else { Ok(time.to_utc().into()) }
    }
}

/// RFC 3339, in UTC.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.utc().to_rfc3339_opts(SecondsFormat::Micros, true))
    }
}

impl Day {
    /// The last that is written with four digits for its year.
    pub const LAST: Self = Self(NaiveDate::from_ymd_opt(9999, 12, 31).expect("it is a date"));

    pub fn date(self) -> NaiveDate {
        self.0
    }

    pub fn start(self) -> Timestamp {
        let midnight = self.0.and_time(NaiveTime::MIN);
        // Moscow's clocks last skipped a midnight in 1981.
        Moscow.from_local_datetime(&midnight).earliest().map_or(midnight.and_utc(), |time| time.to_utc()).into()
    }

    pub fn next(self) -> Self {
        Self(self.0.succ_opt().unwrap_or(self.0))
    }

    /// Negative if `earlier` is in fact later.
    pub fn days_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).num_days()
    }

    pub fn days_back(self, days: u64) -> Self {
        Self(self.0.checked_sub_days(Days::new(days)).unwrap_or(self.0))
    }

    pub fn days_on(self, days: u64) -> Self {
        Self(self.0.checked_add_days(Days::new(days)).unwrap_or(self.0))
    }

    /// The year times 12, plus the month from 0.
    pub fn month_number(self) -> i64 {
        i64::from(self.0.year()) * 12 + i64::from(self.0.month0())
    }

    /// The first and last day of the month with that number.
    pub fn month(number: i64) -> Option<(Self, Self)> {
        let first = NaiveDate::from_ymd_opt((number / 12).try_into().ok()?, (number % 12 + 1).try_into().ok()?, 1)?;
        Some((Self(first), Self(first.with_day(first.num_days_in_month().into())?)))
    }

    /// The first instant that is no longer this day.
    pub fn end(self) -> Timestamp {
        self.next().start()
    }
}

impl FromStr for Day {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let date = ["%Y-%m-%d", "%d.%m.%Y"].into_iter().find_map(|format| NaiveDate::parse_from_str(text, format).ok());
        // chrono would take `31.03.26` for a day in the year 26.
        date.filter(|date| (1000..=9999).contains(&date.year())).map(Self).ok_or(BadTime::NotADate)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_runs_between_moscow_midnights() {
        let day: Day = "31.03.2026".parse().unwrap();
        assert_eq!(day.start().to_string(), "2026-03-30T21:00:00.000000Z");
        assert_eq!(day.end().to_string(), "2026-03-31T21:00:00.000000Z");
        assert_eq!(day.end().day().to_string(), "2026-04-01");
        assert_eq!("31.03.26".parse::<Day>(), Err(BadTime::NotADate));
    }

    #[test]
    fn event_times_are_cut_to_microseconds() {
        let read = |text: &str| text.parse::<Timestamp>().map(|time| time.to_string());
        assert_eq!(read("2026-03-31T23:59:59.999999999+03:00").unwrap(), "2026-03-31T20:59:59.999999Z");
        assert_eq!(read("2026-03-31T23:59:59.9999999999Z"), Err(BadTime::NotATime));
        assert_eq!(read("2026-03-31T23:59:59"), Err(BadTime::NotATime));
        assert_eq!(read("9999-12-31T23:59:59-12:00"), Err(BadTime::NotATime));
        assert_eq!(read("1999-12-31T23:59:59Z"), Err(BadTime::TooEarly));
    }
}
