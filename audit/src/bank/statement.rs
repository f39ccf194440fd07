//! A bank's statement, whatever file it came in.

use kernel_sheets::sheet::Reading;
use kernel_values::{Phrase, phrase};
use wallet_domain::{
    Day, Kopecks,
    bank::{Flow, Gap, Line, Stretch},
};

pub(super) const LINES_MAX: usize = 100_000;

#[derive(Debug, Default)]
pub struct BankStatement {
    pub(super) lines: Vec<Line>,
    /// Each with its status.
    pub(super) not_carried_out: Vec<(Line, String)>,
    /// Its first and last day, where it states them.
    pub(super) days: Option<(Day, Day)>,
    pub(super) stretches: Vec<Stretch>,
    pub(super) wrong_totals: Vec<WrongTotal>,
    /// Runs of days for which no statement is saved.
    pub(super) uncovered: Vec<[Day; 2]>,
    /// It is all that has been saved of some days, and no file.
    pub(super) is_saved: bool,
    pub reading: Reading,
}

/// The statement disagrees with itself.
#[derive(Debug)]
pub(super) struct WrongTotal {
    pub line: Option<u64>,
    pub flow: Flow,
    pub day: Option<Day>,
    pub stated: Kopecks,
    pub note: Phrase,
}

impl From<Gap> for WrongTotal {
    fn from(Gap { day, is_opening, stated, due, line }: Gap) -> Self {
        let note = match is_opening {
            true => phrase!("opening-differs", due),
            false => phrase!("closing-differs", due),
        };
        Self { line, flow: Flow::In, day: Some(day), stated, note }
    }
}

impl BankStatement {
    /// The first and last of all the days that it speaks of.
    pub(super) fn span(&self) -> Option<[Day; 2]> {
        let stated = self.days.into_iter().chain(self.stretches.iter().map(|it| (it.from, it.to)));
        let days = stated.flat_map(<[_; 2]>::from).chain(self.lines.iter().map(|line| line.payment.day));
        Some([days.clone().min()?, days.max()?])
    }

    /// By its row or line in the file.
    pub fn line(&self, number: u64) -> Option<&Line> {
        self.lines.iter().find(|line| line.number == Some(number))
    }
}

/// A spreadsheet drops the zero that an ИНН may start with. Anything else, such as `0`, is no ИНН.
pub(super) fn inn_of(text: &str) -> Option<String> {
    // The КПП may follow it.
    let text = text.split('/').next().unwrap_or(text).trim();
    let is_one = (9..=12).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
    (is_one && !text.trim_matches('0').is_empty()).then(|| format!("{text:0>0$}", text.len().next_multiple_of(2)))
}

/// The sixth to eighth of a Russian account's twenty digits are its currency.
pub(super) fn require_rubles(account: &str) -> Result<(), Phrase> {
    match account.get(5..8).filter(|_| account.len() == 20 && account.bytes().all(|it| it.is_ascii_digit())) {
        // No currency has the code 000, which a masked number may show.
        Some("810" | "643" | "000") => Ok(()),
        Some(code) => Err(phrase!("account-in-other-currency", code)),
        None if account.starts_with(|it: char| it.is_ascii_alphabetic()) => {
            Err(phrase!("it-has-account-that-is-not-in-rubles"))
        }
        None => Ok(()),
    }
}

/// PostgreSQL keeps no such character in a text.
pub(super) fn storable(text: &str) -> String {
    text.replace('\0', " ")
}
