//! The outcome of a comparison. A row takes several times the memory of its subject, so each is made as it is written.

use kernel_sheets::{
    report::{Row, Sink, section},
    sheet::Reading,
};
use serde::Serialize;
use wallet_domain::Day;

use super::{
    rows::{BankRow, Compared, ProofRow},
    telling::{ACCOUNTED_FOR, Subject, Telling},
};
use crate::{Date, Result};

pub struct Comparison {
    pub from: Date,
    pub to: Date,
    /// How many rows are differences.
    pub differences: usize,
    subjects: Vec<Subject>,
    telling: Telling,
    pub proof: Vec<ProofRow>,
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BankReconciliation {
    pub from: Date,
    pub to: Date,
    /// How many rows are differences.
    pub differences: usize,
    pub items: Vec<BankRow>,
    pub proof: Vec<ProofRow>,
}

impl From<Comparison> for BankReconciliation {
    fn from(it: Comparison) -> Self {
        Self { from: it.from, to: it.to, differences: it.differences, items: it.rows().collect(), proof: it.proof }
    }
}

impl Comparison {
    pub(super) fn new([from, to]: [Day; 2], subjects: Vec<Subject>, telling: Telling, proof: Vec<ProofRow>) -> Self {
        let differences = subjects.iter().filter(|subject| is_a_difference(&telling.row(subject))).count();
        Self { from: Date(from), to: Date(to), differences, subjects, telling, proof }
    }

    pub fn reading(&self) -> &Reading {
        &self.telling.statement.reading
    }

    /// How many of a file's lines lie outside the period, if any do.
    pub fn lines_outside(&self) -> Option<usize> {
        let lines = self.telling.statement.lines.iter().filter(|_| !self.telling.statement.is_saved);
        Some(lines.filter(|line| !(self.from.0..=self.to.0).contains(&line.payment.day)).count()).filter(|it| *it > 0)
    }

    pub fn rows(&self) -> impl Iterator<Item = BankRow> {
        self.subjects.iter().map(|subject| self.telling.row(subject))
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        self.write_with(self.rows(), sink)
    }

    /// For a reader who sees a page at a time.
    pub fn write_differences_first(&self, sink: &mut dyn Sink) -> Result<()> {
        let others = ACCOUNTED_FOR.map(|result| self.rows().filter(move |row| row.result == result));
        self.write_with(self.rows().filter(is_a_difference).chain(others.into_iter().flatten()), sink)
    }

    fn write_with(&self, mut rows: impl Iterator<Item = BankRow>, sink: &mut dyn Sink) -> Result<()> {
        if !self.subjects.is_empty() {
            sink.begin(BankRow::SECTION.fitted_to(self.rows().map(|row| row.cells())))?;
            rows.try_for_each(|row| sink.row(&row))?;
        }
        section(sink, &self.proof)?;
        section(sink, &[Compared { from: self.from, to: self.to, lines_outside: self.lines_outside() }])?;
        Ok(sink.finish()?)
    }
}

fn is_a_difference(row: &BankRow) -> bool {
    !ACCOUNTED_FOR.contains(&row.result)
}
