use kernel_values::{Day, Kopecks, Timestamp};
use uuid::Uuid;

use crate::Lang;

/// One value in a table. It keeps its type until it is written, so that each format can do it justice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    /// In English, and in Russian.
    Worded(String, String),
    Count(i64),
    Money(Kopecks),
    /// Shown as Moscow time.
    Time(Timestamp),
    Day(Day),
}

/// A row of [`Cell`]s.
#[macro_export]
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::Cell::from($value)),*] };
}

macro_rules! cell_from {
    ($($source:ty => $convert:expr;)+) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )+};
}

cell_from! {
    String => Self::Text;
    &str => |text: &str| Self::Text(text.into());
    Uuid => |id: Uuid| Self::Text(id.to_string());
    i64 => Self::Count;
    Kopecks => Self::Money;
    Timestamp => Self::Time;
    Day => Self::Day;
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Count(_) | Self::Money(_))
    }

    /// For reading by eye: thousands are set apart by spaces.
    pub fn shown(&self, lang: Lang) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Worded(english, russian) => lang.pick(english, russian).clone(),
            Self::Count(count) => count.to_string(),
            Self::Money(money) => {
                let mut text = money.to_string().replace('.', lang.pick(".", ","));
                let first_digit = usize::from(money.0 < 0);
                (first_digit + 1..text.len().saturating_sub(5)).rev().step_by(3).for_each(|at| text.insert(at, ' '));
                text
            }
            Self::Time(time) => time.in_moscow().format(lang.pick("%F %T", "%d.%m.%Y %T")).to_string(),
            Self::Day(day) => day.date().format(lang.pick("%F", "%d.%m.%Y")).to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_set_apart() {
        let shown =
            [5, 99_999, -99_999, 100_000, -12_345_678_901].map(|money| Cell::Money(Kopecks(money)).shown(Lang::En));
        assert_eq!(shown, ["0.05", "999.99", "-999.99", "1 000.00", "-123 456 789.01"]);
    }
}
