//! Reads a form's fields as people type them. A fault is refused as the domain refuses one, by the field's name.

use std::str::FromStr;

use kernel_sheets::sheet::read_amount;
use rewards_domain::{
    Code, Day, Period, Result, Timestamp,
    given::{Because, Number, Time},
};
use uuid::Uuid;

use super::request::CabinetRequest;

type Read<T> = Result<T, String>;

impl CabinetRequest {
    pub fn optional<T>(&self, name: &str, read: impl Fn(&str) -> Read<T>) -> Result<Option<T>> {
        self.input
            .get(name)
            .map(read)
            .transpose()
            .map_err(|fault| Code::InvalidValue.because(format_args!("{name} {fault}")))
    }

    pub fn needed<T>(&self, name: &str, read: impl Fn(&str) -> Read<T>) -> Result<T> {
        self.optional(name, read)?.ok_or_else(|| Code::InvalidValue.because(format_args!("{name} is empty")))
    }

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
        let day = self.needed(name, Self::day)?;
        Ok(Time(old.into_iter().chain([kernel_values::now()]).find(|time| time.day() == day).unwrap_or(day.start())))
    }

    pub fn period_start(&self, old: Option<Period>) -> Result<Time> {
        let day = self.needed("effectiveFrom", Self::day)?;
        Ok(Time(old.map(|it| it.effective_from).filter(|time| time.day() == day).unwrap_or(day.start())))
    }

    pub fn period_end(&self, old: Option<Period>) -> Result<Option<Time>> {
        let end =
            |day: Day| old.filter(|it| it.last_day() == Some(day)).and_then(|it| it.effective_to).unwrap_or(day.end());
        Ok(self.optional("effectiveTo", Self::day)?.map(end).map(Time))
    }

    pub fn text(text: &str) -> Read<String> {
        Ok(text.into())
    }

    pub fn rubles(text: &str) -> Read<Number> {
        read_amount(text).map(Into::into)
    }

    /// A percentage or an area, with a point or a comma.
    pub fn decimal(text: &str) -> Read<Number> {
        text.trim_end_matches('%').trim().replace(',', ".").parse().map_err(|_| "is not a number".into())
    }

    pub fn whole<T: FromStr>(text: &str) -> Read<T> {
        text.parse().map_err(|_| "is not a whole number, or is too large".into())
    }

    pub fn day(text: &str) -> Read<Day> {
        let day = text.parse::<Day>().map_err(|fault| fault.to_string())?;
        if day.start().is_plausible() { Ok(day) } else { Err("is before the year 2000".into()) }
    }

    pub fn guid(text: &str) -> Read<Uuid> {
        text.parse().map_err(|_| "is not a Guid".into())
    }

    pub fn choice<T: FromStr>(text: &str) -> Read<T> {
        text.parse().map_err(|_| "is none of the choices".into())
    }

    /// Items with commas between them.
    pub fn several<T>(read: impl Fn(&str) -> Read<T>) -> impl Fn(&str) -> Read<Vec<T>> {
        move |text| text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()).map(&read).collect()
    }
}
