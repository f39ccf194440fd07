//! A bank's statement, whatever file it came in.

use kernel_sheets::sheet::Reading;
use kernel_values::Phrase;
use wallet_domain::{
    Day, Kopecks,
    bank::{Flow, Payment},
};

pub(super) const LINES_MAX: usize = 100_000;

#[derive(Debug, Default)]
pub struct BankStatement {
    pub(super) lines: Vec<Line>,
    /// Its first and last day, where it states them.
    pub(super) days: Option<(Day, Day)>,
    pub(super) wrong_totals: Vec<WrongTotal>,
    pub reading: Reading,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// Its row or line in the file.
    pub number: u64,
    pub payment: Payment,
    pub purpose: String,
    /// The other party's name and ИНН.
    pub counterparty: String,
    /// Between two of the statement's own accounts.
    pub is_transfer: bool,
}

/// The statement disagrees with itself.
#[derive(Debug)]
pub(super) struct WrongTotal {
    pub line: u64,
    pub flow: Flow,
    pub day: Option<Day>,
    pub stated: Kopecks,
    pub note: Phrase,
}
