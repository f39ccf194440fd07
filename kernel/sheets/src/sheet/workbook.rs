use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use kernel_values::phrase;

use super::{
    package::{Package, not_a_workbook},
    row::{RawRow, Take},
};
use crate::{Error, Result};

pub(super) struct Workbook<'a> {
    reader: Xlsx<Cursor<&'a [u8]>>,
    package: Package,
}

impl<'a> Workbook<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let package = Package::survey(file)?;
        Ok(Self { reader: Xlsx::new(Cursor::new(file)).map_err(not_a_workbook)?, package })
    }

    /// The one that is wanted, or else all.
    pub fn sheets(&self, wanted: Option<&String>) -> Result<Vec<String>> {
        let worksheets = self.reader.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
        match wanted {
            None => Ok(sheets),
            Some(sheet) if sheets.contains(sheet) => Ok(vec![sheet.clone()]),
            Some(sheet) => Err(Error::Input(phrase!("there-is-no-sheet-only", sheet, sheets = sheets.join(", ")))),
        }
    }

    pub fn is_hidden(&self, name: &str) -> bool {
        self.reader.sheets_metadata().iter().any(|sheet| sheet.name == name && sheet.visible != SheetVisible::Visible)
    }

    /// Cell by cell: a sheet's whole rectangle can be billions of cells when only two are filled.
    pub fn rows(&mut self, sheet: &str, take: Take<'_>) -> Result<()> {
        let missing = || Error::Input(phrase!("sheet-is-not-where-workbook", sheet));
        let odd = self.package.odd_rows(sheet).ok_or_else(missing)?;
        let mut cells = self.reader.worksheet_cells_reader(sheet).map_err(not_a_workbook)?;
        let mut row = RawRow::default();
        loop {
            let cell = cells.next_cell().map_err(not_a_workbook)?;
            let number = cell.as_ref().map_or(u64::MAX, |cell| u64::from(cell.get_position().0) + 1);
            if number != row.number {
                let next_odd = odd.get(odd.partition_point(|(row, _)| u64::from(*row) < number));
                let oddity = next_odd.filter(|(row, _)| u64::from(*row) == number).map(|(_, oddity)| *oddity);
                let whole = std::mem::replace(&mut row, RawRow { number, oddity, ..RawRow::default() });
                if !whole.cells.is_empty() && !take(whole)? {
                    return Ok(());
                }
            }
            let Some(cell) = cell else { return Ok(()) };
            let column = cell.get_position().1 as usize;
            row.add(column, &text_of(cell.get_value()))?;
            row.numbers.extend(matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_)).then_some(column));
        }
    }
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => as_shown(*number),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::DateTime(time) => {
            time.as_datetime().map_or("a duration".into(), |time| time.format("%F %T").to_string())
        }
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
    }
}

/// Excel keeps 15 digits, and what lies past them is the float's own error. A difference of large amounts keeps their
/// error, so a number within half a thousandth of a kopeck of a whole one is that kopeck.
fn as_shown(number: f64) -> String {
    let rounded = |digits: String| digits.parse::<f64>().unwrap_or(number);
    let nearly = format!("{number:.5}");
    let exact = if nearly.ends_with("000") { rounded(nearly) } else { number };
    rounded(format!("{exact:.14e}")).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_computed_cell_loses_the_floats_error_and_no_real_fraction() {
        let numbers = [110.699_999_999_997_09, 0.300_000_000_000_000_04, 999_999_999_999.99, 110.695, 0.000_1, 7.0];
        assert_eq!(numbers.map(as_shown), ["110.7", "0.3", "999999999999.99", "110.695", "0.0001", "7"]);
    }
}
