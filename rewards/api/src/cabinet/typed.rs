//! Reads a form's fields as people type them.

use std::str::FromStr;

use kernel_sheets::sheet::read_amount;
use kernel_values::{BadAmount, BadTime, Phrase, phrase};
use rewards_domain::{
    Day, Period, Result, Timestamp,
    given::{Because, Number, Time},
};
use uuid::Uuid;

use super::request::CabinetRequest;

type Read<T> = Result<T, Phrase>;

impl CabinetRequest {
    pub fn because(&self) -> Because {
        Because { reason: self.input.text("reason") }
    }

    /// The ids of the ticks whose names start so, in the order of the ids.
    pub fn ticked(&self, prefix: &str) -> Vec<Uuid> {
        let mut ids: Vec<_> =
            self.input.fields.keys().filter_map(|name| name.strip_prefix(prefix)?.parse().ok()).collect();
        ids.sort_unstable();
        ids
    }

    /// The day of what has happened. Today is now, and an `old` time stays unless its day has been changed.
    pub fn moment(&self, name: &str, old: Option<Timestamp>) -> Result<Time> {
        let day = self.needed(name, self::day)?;
        Ok(Time(old.into_iter().chain([kernel_values::now()]).find(|time| time.day() == day).unwrap_or(day.start())))
    }

    pub fn period_start(&self, old: Option<Period>) -> Result<Time> {
        let day = self.needed("effectiveFrom", self::day)?;
        Ok(Time(old.map(|it| it.effective_from).filter(|time| time.day() == day).unwrap_or(day.start())))
    }

    pub fn period_end(&self, old: Option<Period>) -> Result<Option<Time>> {
        let end =
            |day: Day| old.filter(|it| it.last_day() == Some(day)).and_then(|it| it.effective_to).unwrap_or(day.end());
        Ok(self.optional("effectiveTo", day)?.map(end).map(Time))
    }
}

pub fn any_text(text: &str) -> Read<String> {
    Ok(text.into())
}

pub fn rubles(text: &str) -> Read<Number> {
    read_amount(text).map(Into::into)
}

/// A percentage or an area, with a point or a comma.
pub fn decimal(text: &str) -> Read<Number> {
    text.trim_end_matches('%').trim().replace(',', ".").parse().map_err(|_| BadAmount::NotANumber.into())
}

pub fn day(text: &str) -> Read<Day> {
    let day = text.parse::<Day>()?;
    if day.start().is_plausible() { Ok(day) } else { Err(BadTime::TooEarly.into()) }
}

pub fn choice<T: FromStr>(text: &str) -> Read<T> {
    text.parse().map_err(|_| phrase!("is-none-of-choices"))
}

/// Items with commas between them.
pub fn several<T>(read: impl Fn(&str) -> Read<T>) -> impl Fn(&str) -> Read<Vec<T>> {
    move |text| text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()).map(&read).collect()
}
