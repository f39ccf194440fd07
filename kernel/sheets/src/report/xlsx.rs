use std::io::{self, Write};

use chrono::Datelike;
use kernel_values::{Cell, Kopecks, Lang, phrase};
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::{Row, Section, Sink};
use crate::{Error, Result};

const SHEET_ROWS_MAX: u32 = 1_048_576;
const CELL_UNITS_MAX: usize = 32_767;
/// Excel keeps 15 digits of a number, so a larger sum is written as text.
const EXACT_KOPECKS_MAX: u64 = 999_999_999_999_999;

const EXCEL_YEARS: std::ops::RangeInclusive<i32> = 1900..=9999;

/// A sheet for each section. Rows go to temporary files, so memory does not grow with them.
pub struct Xlsx<W> {
    out: W,
    workbook: Workbook,
    lang: Lang,
    /// For ordinary rows and for totals.
    formats: [Formats; 2],
    section: Option<Section>,
    next_row: u32,
    widths: Vec<u16>,
}

struct Formats {
    plain: Format,
    money: Format,
    time: Format,
    day: Format,
}

impl<W> Xlsx<W> {
    pub fn new(out: W, lang: Lang) -> Self {
        let day = lang.pick("yyyy-mm-dd", "dd.mm.yyyy");
        let formats = [Format::new(), Format::new().set_bold()].map(|plain| Formats {
            money: plain.clone().set_num_format("#,##0.00"),
            time: plain.clone().set_num_format(format!("{day} hh:mm:ss")).set_align(FormatAlign::Left),
            day: plain.clone().set_num_format(day).set_align(FormatAlign::Left),
            plain,
        });
        Self { out, workbook: Workbook::new(), lang, formats, section: None, next_row: 0, widths: Vec::new() }
    }

    fn fit_columns(&mut self) -> Result<()> {
        let Some(sheet) = self.workbook.worksheets_mut().last_mut() else { return Ok(()) };
        for (column, width) in (0..).zip(self.widths.drain(..)) {
            sheet.set_column_width(column, width.min(80) + 3)?;
        }
        Ok(())
    }
}

/// In rubles, if a number cell can hold it exactly.
pub fn as_number(money: Kopecks) -> Option<f64> {
    money.to_string().parse().ok().filter(|_| money.0.unsigned_abs() <= EXACT_KOPECKS_MAX)
}

fn write(sheet: &mut Worksheet, (row, column): (u32, u16), cell: &Cell, formats: &Formats, lang: Lang) -> Result<()> {
    match cell {
        Cell::Empty => sheet,
        Cell::Text(_) | Cell::Phrase(_) | Cell::Term(..) | Cell::Id(_) | Cell::Decimal(_) => {
            sheet.write_string_with_format(row, column, fitted(cell.shown(lang)), &formats.plain)?
        }
        Cell::Count(count) => sheet.write_with_format(row, column, *count, &formats.plain)?,
        Cell::Money(money) => match as_number(*money) {
            Some(rubles) => sheet.write_number_with_format(row, column, rubles, &formats.money)?,
            None => sheet.write_string_with_format(row, column, money.to_string(), &formats.plain)?,
        },
        // Excel has no dates outside these years.
        Cell::Time(time) if !EXCEL_YEARS.contains(&time.in_moscow().year()) => {
            sheet.write_string(row, column, time.to_string())?
        }
        Cell::Day(day) if !EXCEL_YEARS.contains(&day.date().year()) => {
            sheet.write_string(row, column, day.to_string())?
        }
        Cell::Time(time) => sheet.write_datetime_with_format(row, column, time.in_moscow(), &formats.time)?,
        Cell::Day(day) => sheet.write_datetime_with_format(row, column, day.date(), &formats.day)?,
    };
    Ok(())
}

/// A longer text is cut, and ends in an ellipsis. Excel counts in UTF-16.
fn fitted(text: String) -> String {
    let units: Vec<_> = text.encode_utf16().take(CELL_UNITS_MAX + 1).collect();
    if units.len() > CELL_UNITS_MAX { String::from_utf16_lossy(&units[..CELL_UNITS_MAX - 1]) + "…" } else { text }
}

fn width(text: &str) -> u16 {
    u16::try_from(text.chars().count()).unwrap_or(u16::MAX)
}

impl<W: Write + Send> Sink for Xlsx<W> {
    fn begin(&mut self, section: Section) -> Result<()> {
        self.fit_columns()?;
        let style = Format::new().set_bold().set_background_color(0xEE_F1_F5).set_border_bottom(FormatBorder::Thin);
        let sheet = self.workbook.add_worksheet_with_constant_memory()?;
        sheet.set_name(self.lang.say(section.title))?.set_freeze_panes(1, 0)?;
        for (column, (_, heading)) in (0..).zip(section.shown()) {
            sheet.write_string_with_format(0, column, self.lang.say(*heading), &style)?;
            self.widths.push(width(&self.lang.say(*heading)));
        }
        (self.section, self.next_row) = (Some(section), 1);
        Ok(())
    }

    fn row(&mut self, row: &dyn Row) -> Result<()> {
        let (Some(section), Some(sheet)) = (self.section, self.workbook.worksheets_mut().last_mut()) else {
            unreachable!("a report begins a section before its rows")
        };
        if self.next_row == SHEET_ROWS_MAX {
            return Err(Error::Input(phrase!("sheet-holds-rows", most = SHEET_ROWS_MAX)));
        }
        let (cells, is_total) = section.lay_out(row);
        for ((column, cell), widest) in (0..).zip(&cells).zip(&mut self.widths) {
            write(sheet, (self.next_row, column), cell, &self.formats[usize::from(is_total)], self.lang)?;
            *widest = width(&cell.shown(self.lang)).max(*widest);
        }
        self.next_row += 1;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.fit_columns()?;
        Ok(self.workbook.save_to_writer(&mut self.out)?)
    }
}

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        Self::Io(io::Error::other(error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Blank;

    impl Row for Blank {
        fn section(&self) -> Section {
            Section { key: "blank", title: crate::report::TOTAL, columns: &[], left_out: 0, optional: &[] }
        }

        fn cells(&self) -> Vec<Cell> {
            Vec::new()
        }

        fn json(&self) -> serde_json::Value {
            serde_json::Value::Null
        }
    }

    #[test]
    fn a_row_past_the_end_of_the_sheet_is_an_error() {
        let mut xlsx = Xlsx::new(Vec::new(), Lang::En);
        xlsx.begin(Blank.section()).unwrap();
        xlsx.next_row = SHEET_ROWS_MAX - 1;
        xlsx.row(&Blank).unwrap();
        assert!(xlsx.row(&Blank).unwrap_err().to_string().contains("shorter period"));
    }
}
