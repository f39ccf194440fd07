//! Tables as people save them, in CSV or XLSX. What could be read in two ways is an error that names the row.

mod amount;
mod csv;
mod entry;
mod header;
mod package;
mod row;
mod time;
mod totals;
mod workbook;

use std::borrow::Cow;

use encoding_rs::Encoding;
use kernel_values::{Cell, Phrase, phrase};

use self::{
    header::Header,
    row::{Oddity, ROWS_MAX, RawRow, TEXT_BYTES_MAX, Take},
    workbook::Workbook,
};
use crate::{Error, Result};

pub use self::{
    amount::read_amount,
    entry::Entry,
    header::{Column, Record},
    row::{FILE_BYTES_MAX, at_row, row_called},
    time::read_time,
    totals::{Totals, WrongTotal, is_total_label},
};

/// A title and notes may take this many rows above the header.
const HEADER_ROW_MAX: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Of a CSV file with no byte-order mark. The default is UTF-8.
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
}

/// By its usual label, or as 1C names it.
pub fn encoding(name: &str) -> Result<&'static Encoding, Phrase> {
    match name.to_lowercase().as_str() {
        "windows" => Ok(encoding_rs::WINDOWS_1251),
        "dos" => Ok(encoding_rs::IBM866),
        label => Encoding::for_label_no_replacement(label.as_bytes()).ok_or(phrase!("unknown-encoding")),
    }
}

/// What to do with rows that a person who opens the file does not see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    Refuse,
    /// A hidden sheet is still read only if it is named.
    Read,
}

/// What the reader's user should be told.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Of a workbook.
    pub sheet: Option<String>,
    /// The rows above the header, each as one text.
    pub title: Vec<String>,
    pub hidden_rows: Vec<u64>,
    /// Rows that the caller took for signatures or notes.
    pub passed_over: Vec<u64>,
    /// The headings that no column has.
    pub unknown_headings: Vec<String>,
}

enum Source<'a> {
    Csv(Cow<'a, str>),
    Xlsx(Box<Workbook<'a>>),
}

/// Gives `each` every row under the header that is not empty.
pub fn read<const N: usize>(
    file: &[u8],
    options: &Options,
    (columns, hidden): (&[Column<'_>; N], Hidden),
    mut each: impl FnMut(Record<N>) -> Result<()>,
) -> Result<Reading> {
    let mut source = Source::open(file, options)?;
    let (mut budget, mut reading) = (TEXT_BYTES_MAX, Reading::default());
    let way = source.find_table(options, columns, &mut budget)?;
    if let Source::Xlsx(workbook) = &source {
        if workbook.is_hidden(&way) && (hidden == Hidden::Refuse || options.sheet.is_none()) {
            let fault = phrase!("hidden-sheet", way);
            return Err(Error::Input(if hidden == Hidden::Read { phrase!("or-name-it", fault) } else { fault }));
        }
        reading.sheet = Some(way.clone());
    }

    let (mut header, mut above, mut rows) = (None::<Header<N>>, Vec::new(), 0);
    source
        .rows(&way, &mut budget, &mut |row| {
            let Some(header) = &header else {
                header = Header::find(&row, columns)?;
                let stray = header.as_ref().and_then(|header| above.iter().find(|row| header.fits(row, columns)));
                stray.map_or(Ok(()), |stray: &RawRow| Err(at_row(stray.number, phrase!("it-stands-above-header"))))?;
                above.push(row);
                return Ok(true);
            };
            rows += 1;
            if rows > ROWS_MAX {
                return Err(Error::Input(phrase!("it-has-more-than-rows", most = ROWS_MAX)));
            }
            let (record, is_strict) = (header.record(&row, columns)?, hidden == Hidden::Refuse);
            let is_data = is_strict && record.as_ref().is_some_and(|record| record.has_guid);
            let fault = match (row.oddity, header.stray_column(&row, is_data)) {
                (Some(Oddity::Hidden), _) if is_strict => Some(phrase!("it-is-hidden-or-filtered")),
                (Some(Oddity::Uncomputed), _) if is_data => Some(phrase!("formula-in-it-has-no-result")),
                (Some(Oddity::Merged), _) if is_data => Some(phrase!("cell-of-it-is-merged")),
                (_, stray) => stray.map(|place| phrase!("column-has-data-but-no-heading", place = place + 1)),
            };
            fault.map_or(Ok(()), |fault: Phrase| Err(at_row(row.number, fault)))?;
            reading.hidden_rows.extend((row.oddity == Some(Oddity::Hidden)).then_some(row.number));
            record.map_or(Ok(()), &mut each).map(|()| true)
        })
        .map_err(|error| source.placed(error, &way))?;
    above.pop();
    reading.title = above.into_iter().map(|row| row.cells.into_iter().map(|(_, text)| text + " ").collect()).collect();
    Ok(Reading { unknown_headings: header.map(|header| header.unknown).unwrap_or_default(), ..reading })
}

impl<'a> Source<'a> {
    fn open(file: &'a [u8], options: &Options) -> Result<Self> {
        if file.len() > FILE_BYTES_MAX {
            Err(Error::Input(phrase!("file-is-larger-than-64")))
        } else if file.starts_with(b"PK\x03\x04") {
            Workbook::open(file).map(|workbook| Self::Xlsx(Box::new(workbook)))
        } else {
            csv::text(file, options.encoding).map(Self::Csv)
        }
    }

    /// `way` is a separator or a sheet.
    fn rows(&mut self, way: &str, budget: &mut usize, take: Take<'_>) -> Result<()> {
        let take = &mut |row: RawRow| {
            *budget = budget.checked_sub(row.bytes).ok_or_else(|| Error::Input(phrase!("it-holds-more-than-96")))?;
            take(row)
        };
        match self {
            Self::Csv(text) => csv::rows(text, way.as_bytes()[0], take),
            Self::Xlsx(workbook) => workbook.rows(way, take),
        }
    }

    fn placed(&self, error: Error, way: &str) -> Error {
        match (self, error) {
            (Self::Xlsx(_), Error::Input(fault)) => Error::Input(fault.at(phrase!("sheet", way))),
            (_, error) => error,
        }
    }

    /// The one separator or sheet that gives a header.
    fn find_table<const N: usize>(
        &mut self,
        options: &Options,
        columns: &[Column<'_>; N],
        budget: &mut usize,
    ) -> Result<String> {
        let ways = match self {
            Self::Csv(_) => csv::SEPARATORS.map(String::from).into(),
            Self::Xlsx(workbook) => workbook.sheets(options.sheet.as_ref())?,
        };
        let required = header::missing(&RawRow::default(), columns);
        let (mut headed, mut nearest, mut failure, mut is_empty) = (Vec::new(), None, None, true);
        let mut with_ids = Vec::new();
        for way in ways {
            let (mut seen, mut has_ids) = (0, false);
            let searched = self.rows(&way, budget, &mut |row| {
                let missing = header::missing(&row, columns);
                let is_header = missing.is_empty();
                (seen, is_empty, has_ids) = (seen + 1, false, has_ids || row.ids().next().is_some());
                headed.extend(is_header.then(|| way.clone()));
                if missing.len()
                    < nearest.as_ref().map_or(required.len(), |(_, _, fewest): &(_, _, Vec<_>)| fewest.len())
                {
                    nearest = Some((way.clone(), row.number, missing));
                }
                Ok(!is_header && seen < HEADER_ROW_MAX)
            });
            // With the wrong separator, sound quotes look stray.
            match searched.map_err(|error| self.placed(error, &way)) {
                Err(error) if matches!(self, Self::Xlsx(_)) => return Err(error),
                searched => failure = failure.or(searched.err()),
            }
            if has_ids && matches!(self, Self::Xlsx(workbook) if !workbook.is_hidden(&way)) {
                with_ids.push(way);
            }
        }
        match (headed.as_slice(), nearest) {
            ([only], _) => match with_ids.iter().find(|other| *other != only) {
                Some(other) => Err(Error::Input(phrase!("sheet-has-ids-too-but-not-such", other, only))),
                None => Ok(only.clone()),
            },
            ([], Some((way, row, missing))) => {
                Err(self.placed(at_row(row, phrase!("header-has-no-column", missing = Cell::list(missing))), &way))
            }
            ([], None) => Err(failure.unwrap_or(Error::Input(match is_empty {
                true => phrase!("file-is-empty"),
                false => phrase!("no-row-has-column-headings", required = Cell::list(required)),
            }))),
            (several, _) => Err(Error::Input(phrase!("sheets-each-have-such-table", several = several.join(", ")))),
        }
    }
}
