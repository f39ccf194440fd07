//! A row as a file has it, and the limits that keep reading a table within a command's memory.

use kernel_values::{Phrase, phrase};

use crate::{Error, Result};

pub const FILE_BYTES_MAX: usize = 64 << 20;
pub(super) const ROWS_MAX: usize = 500_000;
pub(super) const ROW_BYTES_MAX: usize = 1 << 20;
/// As in Excel.
pub(super) const COLUMNS_MAX: usize = 16_384;
/// Of all cells together. A workbook can repeat one long text in every cell, and still be tiny.
pub(super) const TEXT_BYTES_MAX: usize = 96 << 20;

/// The cells that are not empty, each with its column.
#[derive(Debug, Default)]
pub(super) struct RawRow {
    pub number: u64,
    pub cells: Vec<(usize, String)>,
    /// The columns whose cells are numbers to the spreadsheet, and not texts.
    pub numbers: Vec<usize>,
    pub bytes: usize,
    pub oddity: Option<Oddity>,
    /// How many fields the line has, where a comma in an amount could have made one more.
    pub comma_fields: Option<usize>,
}

/// How a workbook's row may differ from what a person sees, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Oddity {
    Hidden,
    /// It has a formula with no stored result, which reads as empty.
    Uncomputed,
    /// It shares a cell with the row above, and that reads as empty here.
    Merged,
}

/// Returns whether to go on.
pub(super) type Take<'a> = &'a mut dyn FnMut(RawRow) -> Result<bool>;

impl RawRow {
    pub fn add(&mut self, column: usize, text: &str) -> Result<()> {
        let text = text.trim();
        self.bytes += text.len();
        if self.bytes > ROW_BYTES_MAX {
            return Err(too_long(self.number));
        }
        if column.max(self.cells.len()) >= COLUMNS_MAX {
            return Err(at_row(self.number, phrase!("it-has-more-than-cells", most = COLUMNS_MAX)));
        }
        self.cells.extend((!text.is_empty()).then(|| (column, text.into())));
        Ok(())
    }

    /// The columns in which it has a Guid.
    pub fn ids(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().filter(|(_, text)| uuid::Uuid::try_parse(text).is_ok()).map(|(column, _)| *column)
    }

    pub fn cell(&self, column: Option<usize>) -> &str {
        self.cells.iter().find(|(at, _)| Some(*at) == column).map_or("", |(_, text)| text)
    }
}

pub(super) fn too_long(number: u64) -> Error {
    at_row(number, phrase!("it-is-longer-than-1"))
}

pub fn at_row(number: u64, fault: impl Into<Phrase>) -> Error {
    Error::Input(fault.into().at(row_called(number)))
}

pub fn row_called(number: u64) -> Phrase {
    phrase!("row", number)
}
