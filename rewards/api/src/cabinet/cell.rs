//! One value on a page.

use kernel_pages::{PageRequest, guids, unbroken};
use kernel_sheets::{Cell as Value, Lang, Worded, Words};
use rewards_domain::{Day, Hold, Kopecks, Percent, Period, Timestamp, given::Number, policy::Retention};
use uuid::Uuid;

use super::{field::Field, wording};

/// Users' text is shown as it is. In the cabinet's own words, each id is replaced by its name.
#[derive(Clone, Default)]
pub struct Cell {
    value: Value,
    pub link: Option<String>,
    /// The classes that set it apart, such as those of a badge.
    pub badge: Option<&'static str>,
    pub field: Option<Box<Field>>,
}

/// A row of [`Cell`]s.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::cabinet::cell::Cell::from($value)),*] };
}

/// A text in both languages, with values worded for each.
macro_rules! worded {
    ($english:literal, $russian:literal $(, $value:expr)* $(,)?) => {
        kernel_sheets::Worded::new(
            format!($english $(, $crate::cabinet::cell::Cell::from($value).text(kernel_sheets::Lang::En))*),
            format!($russian $(, $crate::cabinet::cell::Cell::from($value).text(kernel_sheets::Lang::Ru))*),
        )
    };
}

macro_rules! cell_from {
    ($($source:ty => $convert:expr;)+) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Self { value: Value::from($convert(value)), ..Self::default() }
            }
        }
    )+};
}

fn decimal(text: String) -> Worded {
    Worded::new(text.clone(), text.replace('.', ","))
}

cell_from! {
    &str => |it| it;
    String => |it| it;
    Kopecks => |it| it;
    Timestamp => |it| it;
    Day => |it| it;
    i64 => |it| it;
    usize => |count| i64::try_from(count).ok();
    Worded => |it| it;
    Words => |Words(english, russian)| Worded::new(english, russian);
    Uuid => |id: Uuid| Worded::from(id.to_string());
    Number => |number: Number| decimal(number.into());
    Percent => |percent| decimal(format!("{percent}%"));
    Retention => |retention| match retention {
        Retention::Percent(percent) => worded!("{} of the pool", "{} от пула", percent),
        Retention::Amount(amount) => worded!("{} a deal, or the whole pool if that is less", "{} со сделки, но не больше пула", amount),
    };
    Period => |period: Period| match period.last_day() {
        Some(last) => worded!("{} to {}", "с {} по {}", period.effective_from.day(), last),
        None => worded!("from {}", "с {}", period.effective_from.day()),
    };
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl From<Field> for Cell {
    fn from(field: Field) -> Self {
        Self { field: Some(Box::new(field)), ..Self::default() }
    }
}

impl Cell {
    /// The plain name of a status, an action or a kind.
    pub fn named(identifier: impl AsRef<str>) -> Self {
        wording::name(identifier.as_ref()).map_or_else(|| identifier.as_ref().into(), Into::into)
    }

    pub fn status(status: impl AsRef<str>) -> Self {
        let badge = match status.as_ref() {
            "Active" | "MoneyReceived" | "Approved" | "Registered" | "Paid" | "Ready" | "Reached" | "Settled" => {
                "badge good"
            }
            "PendingConfirmation" | "Pending" | "PendingPayment" | "Draft" | "Open" | "Held" => "badge warning",
            "Cancelled" | "Rejected" | "Failed" | "Reversed" | "Returned" | "Compensated" => "badge bad",
            _ => "badge",
        };
        Self { badge: Some(badge), ..Self::named(status) }
    }

    /// A share's status, unless it is held or nothing is left of it.
    pub fn standing(status: impl AsRef<str>, hold: Option<Hold>, left: Kopecks) -> Self {
        match hold {
            _ if left == Kopecks::ZERO => Self::status("Compensated"),
            Some(_) if status.as_ref() != "Paid" => Self::status("Held"),
            _ => Self::status(status),
        }
    }

    /// Text for a program's operator, which is in no language of the cabinet's.
    pub fn code(text: String) -> Self {
        Self { badge: Some("code"), ..text.into() }
    }

    pub fn link(value: impl Into<Self>, address: String) -> Self {
        Self { link: Some(address), ..value.into() }
    }

    pub fn is_empty(&self) -> bool {
        self.value == Value::Empty && self.field.is_none()
    }

    pub fn class(&self) -> &'static str {
        match self.value {
            Value::Money(_) | Value::Count(_) => "number",
            Value::Time(_) | Value::Day(_) => "time",
            Value::Empty | Value::Text(_) | Value::Worded(..) => "prose",
        }
    }

    pub fn text(&self, lang: Lang) -> String {
        let text = self.value.shown(lang);
        if matches!(self.value, Value::Money(_)) { unbroken(&format!("{text} ₽")) } else { text }
    }

    pub fn shown(&self, f: &PageRequest) -> String {
        let text = self.text(f.lang);
        if matches!(self.value, Value::Worded(..)) { f.plain(&text) } else { text }
    }

    pub fn add_ids_to(&self, ids: &mut Vec<Uuid>) {
        if let Value::Worded(english, _) = &self.value {
            ids.extend(guids(english).map(|(_, id)| id));
        }
        self.field.iter().for_each(|field| field.add_ids_to(ids));
    }
}
