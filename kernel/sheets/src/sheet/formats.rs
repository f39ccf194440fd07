use std::{borrow::Cow, io::Cursor};

use calamine::{DataRef, Reader, Xlsx};

use super::{Options, RawRow, at_row};
use crate::{Error, Result};

/// A workbook's strings are held in memory, so one that unpacks to more than this is refused.
const UNPACKED_BYTES_MAX: u128 = 1 << 30;

/// Returns whether to go on.
type Take<'a> = &'a mut dyn FnMut(RawRow) -> Result<bool>;

pub(super) enum Source<'a> {
    Csv(Cow<'a, str>),
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>, Vec<String>),
}

impl<'a> Source<'a> {
    pub fn open(file: &'a [u8], options: &Options) -> Result<Self> {
        if file.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::Input("it is an old .xls file or has a password; save it as XLSX or CSV".into()));
        }
        if !file.starts_with(b"PK\x03\x04") {
            let (text, encoding, has_errors) = options.encoding.unwrap_or(encoding_rs::UTF_8).decode(file);
            if has_errors {
                let row = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() as u64 + 1;
                return Err(at_row(row, format!("it is not {} text; try --encoding windows-1251", encoding.name())));
            }
            return Ok(Self::Csv(text));
        }
        if zip::ZipArchive::new(Cursor::new(file)).map_err(not_a_workbook)?.decompressed_size()
            > Some(UNPACKED_BYTES_MAX)
        {
            return Err(Error::Input("the workbook unpacks to more than 1 GiB".into()));
        }
        let workbook = Xlsx::new(Cursor::new(file)).map_err(not_a_workbook)?;
        let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        let sheets: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
        match &options.sheet {
            None => Ok(Self::Xlsx(Box::new(workbook), sheets)),
            Some(sheet) if sheets.contains(sheet) => Ok(Self::Xlsx(Box::new(workbook), vec![sheet.clone()])),
            Some(sheet) => Err(Error::Input(format!("there is no sheet {sheet:?}, only {}", sheets.join(", ")))),
        }
    }

    /// The ways in which a table might be found: separators, or sheets.
    pub fn readings(&self) -> Vec<String> {
        match self {
            Self::Csv(_) => [";", ",", "\t", "|"].map(String::from).into(),
            Self::Xlsx(_, sheets) => sheets.clone(),
        }
    }

    pub fn rows(&mut self, reading: &str, take: Take<'_>) -> Result<()> {
        match self {
            Self::Csv(text) => csv_rows(text, reading.as_bytes()[0], take),
            Self::Xlsx(workbook, _) => sheet_rows(workbook, reading, take),
        }
    }
}

fn not_a_workbook(_: impl std::error::Error) -> Error {
    Error::Input("it is not a readable XLSX workbook".into())
}

fn csv_rows(text: &str, separator: u8, take: Take<'_>) -> Result<()> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut number, mut counted_to) = (1, 0);
    for record in reader.records() {
        let record = record.map_err(|error| Error::Input(error.to_string()))?;
        // The library's position is where it began to look, before any empty lines.
        let from = record.position().and_then(|position| usize::try_from(position.byte()).ok()).unwrap_or(counted_to);
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted_to, start)..start];
        number += passed.matches('\n').count().max(passed.matches('\r').count()) as u64;
        // An unclosed quote would take the rows after it for its own text.
        let holds_rows = |field: &str| {
            field
                .lines()
                .skip(1)
                .any(|line| line.split(char::from(separator)).any(|part| uuid::Uuid::try_parse(part.trim()).is_ok()))
        };
        if record.iter().any(holds_rows) {
            return Err(at_row(number, "a quote is opened and not closed"));
        }
        let cells = record.iter().map(|field| field.trim().to_owned()).enumerate().filter(|(_, text)| !text.is_empty());
        let row = RawRow { number, cells: cells.collect(), comma_fields: (separator == b',').then_some(record.len()) };
        if !row.cells.is_empty() && !take(row)? {
            break;
        }
    }
    Ok(())
}

/// Cell by cell: a sheet's whole rectangle can be billions of cells when only two are filled.
fn sheet_rows(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str, take: Take<'_>) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(not_a_workbook)?;
    let empty = |number| RawRow { number, cells: Vec::new(), comma_fields: None };
    let mut row = empty(0);
    loop {
        let cell = cells.next_cell().map_err(not_a_workbook)?;
        let number = cell.as_ref().map_or(u64::MAX, |cell| u64::from(cell.get_position().0) + 1);
        if number != row.number {
            let whole = std::mem::replace(&mut row, empty(number));
            if !whole.cells.is_empty() && !take(whole)? {
                return Ok(());
            }
        }
        let Some(cell) = cell else { return Ok(()) };
        let text = text_of(cell.get_value());
        row.cells.extend((!text.is_empty()).then_some((cell.get_position().1 as usize, text)));
    }
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // Excel shows 15 digits, and what lies past them is the float's own error. Four decimals or more cannot be
        // taken for thousands.
        DataRef::Float(number) => match format!("{number:.14e}").parse::<f64>().unwrap_or(*number).to_string() {
            digits if digits.contains('.') => digits + "000",
            digits => digits,
        },
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().into(),
        DataRef::SharedString(text) => text.trim().into(),
        DataRef::DateTime(time) => {
            time.as_datetime().map_or("a duration".into(), |time| time.format("%F %T").to_string())
        }
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
    }
}
