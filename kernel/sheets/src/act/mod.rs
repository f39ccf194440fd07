//! An акт сверки: the platform's account of its dealings with one party, for both to sign. It is always in Russian.

mod layout;

use std::io::Write;

use kernel_values::{Cell, Day, Kopecks, Lang};

use crate::spelled::rubles_in_words;

/// The whole act is made in memory.
pub const ROWS_MAX: usize = 100_000;
/// Unless it is given another.
pub const PLATFORM_NAME: &str = "«Платформа PIN»";

#[derive(Clone, Debug)]
pub struct Party {
    pub name: String,
    pub inn: Option<String>,
}

pub struct Act {
    pub days: (Day, Day),
    pub platform: Party,
    pub holder: Party,
    /// A credit balance, above zero, is the platform's debt.
    pub opening: Kopecks,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub day: Day,
    pub document: String,
    /// A credit above zero, a debit below.
    pub change: Kopecks,
}

fn russian_day(day: Day) -> String {
    Cell::Day(day).shown(Lang::Ru)
}

impl Party {
    /// One that has no name goes by its id.
    pub fn new(id: impl std::fmt::Display, name: Option<String>, inn: Option<String>) -> Self {
        Self { name: name.unwrap_or_else(|| format!("контрагент {id}")), inn }
    }
}

impl Act {
    pub fn write(&self, out: &mut (dyn Write + Send)) -> crate::Result<()> {
        Ok(layout::workbook(self)?.save_to_writer(out)?)
    }

    pub fn closing(&self) -> Kopecks {
        Kopecks(self.rows.iter().fold(self.opening.0, |sum, row| sum + row.change.0))
    }

    /// The debits, and the credits.
    fn turnover(&self) -> [Kopecks; 2] {
        [-1, 1].map(|sign| Kopecks(self.rows.iter().map(|row| (sign * row.change.0).max(0)).sum()))
    }

    fn conclusion(&self) -> String {
        let start = format!("По данным {} на {}", self.platform.name, russian_day(self.days.1));
        let closing = self.closing();
        let creditor = match closing.0 {
            0 => return format!("{start} задолженность отсутствует."),
            1.. => &self.holder.name,
            _ => &self.platform.name,
        };
        let figures = Cell::Money(Kopecks(closing.0.abs())).shown(Lang::Ru);
        format!("{start} задолженность в пользу {creditor} составляет {figures} руб. ({}).", rubles_in_words(closing))
    }
}
