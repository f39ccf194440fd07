//! Tables as people save them, in CSV or XLSX. What could be read in two ways is an error that names the row.

mod amount;
mod formats;

use encoding_rs::Encoding;

pub use self::amount::read_amount;
use crate::{Error, Result};

pub const FILE_BYTES_MAX: usize = 256 << 20;
/// A title and notes may take this many rows above the header.
const HEADER_ROW_MAX: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Of a CSV file with no byte-order mark. The default is UTF-8.
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
}

pub struct Column<'a> {
    /// The first is the one to use in messages.
    pub names: &'a [&'a str],
    pub is_required: bool,
}

/// The cells that are not empty, each with its column.
#[derive(Debug)]
struct RawRow {
    number: u64,
    cells: Vec<(usize, String)>,
    /// How many fields the line has, where a comma in an amount could have made one more.
    comma_fields: Option<usize>,
}

/// A row under the header, with the wanted columns' cells in their order.
pub struct Record<const N: usize> {
    pub number: u64,
    pub cells: [String; N],
    /// Its first cell starts with a word such as "Total".
    pub is_labelled_total: bool,
    /// Some cell, in any column, holds a Guid.
    pub has_guid: bool,
}

pub fn at_row(number: u64, fault: impl std::fmt::Display) -> Error {
    Error::Input(format!("row {number}: {fault}"))
}

pub fn is_total_label(text: &str) -> bool {
    let labels = ["итог", "итого", "всего", "общий итог", "total", "totals", "subtotal", "grand total", "sum"];
    labels.iter().any(|label| {
        text.to_lowercase().strip_prefix(label).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    })
}

/// Gives `each` every row under the header that is not empty. Returns the headings that no column has.
pub fn read<const N: usize>(
    file: &[u8],
    options: &Options,
    columns: &[Column<'_>; N],
    mut each: impl FnMut(Record<N>) -> Result<()>,
) -> Result<Vec<String>> {
    if file.len() > FILE_BYTES_MAX {
        return Err(Error::Input("the file is larger than 256 MiB".into()));
    }
    let mut source = formats::Source::open(file, options)?;
    let mut headed = Vec::new();
    for reading in source.readings() {
        let mut seen = 0;
        source.rows(&reading, &mut |row| {
            seen += 1;
            let is_header = Header::find(&row, columns)?.is_some();
            headed.extend(is_header.then(|| reading.clone()));
            Ok(!is_header && seen < HEADER_ROW_MAX)
        })?;
    }
    let reading = match headed.as_slice() {
        [only] => only,
        [] => {
            let names: Vec<_> =
                columns.iter().filter(|column| column.is_required).map(|column| column.names[0]).collect();
            return Err(Error::Input(format!("no row has the column headings {}", names.join(" and "))));
        }
        several => {
            return Err(Error::Input(format!(
                "the sheets {} each have such a table; choose one with --sheet",
                several.join(", ")
            )));
        }
    };

    let mut header: Option<Header<N>> = None;
    source.rows(reading, &mut |row| {
        match &header {
            None => header = Header::find(&row, columns)?,
            Some(header) => header.record(row, columns)?.map(&mut each).unwrap_or(Ok(()))?,
        }
        Ok(true)
    })?;
    Ok(header.map(|header| header.unknown).unwrap_or_default())
}

struct Header<const N: usize> {
    places: [Option<usize>; N],
    unknown: Vec<String>,
    width: usize,
    comma_fields: Option<usize>,
}

impl<const N: usize> Header<N> {
    fn find(row: &RawRow, columns: &[Column<'_>; N]) -> Result<Option<Self>> {
        let places = columns.each_ref().map(|column| {
            let named = row.cells.iter().filter(|(_, text)| column.is_headed(text));
            named.collect::<Vec<_>>()
        });
        if columns.iter().zip(&places).any(|(column, places)| column.is_required && places.is_empty()) {
            return Ok(None);
        }
        if let Some([(_, first), (_, second), ..]) = places.iter().map(Vec::as_slice).find(|places| places.len() > 1) {
            return Err(at_row(
                row.number,
                format!("the columns {first:?} and {second:?} mean the same; name one, or rename one"),
            ));
        }
        let unknown =
            row.cells.iter().map(|(_, text)| text.clone()).filter(|text| !columns.iter().any(|it| it.is_headed(text)));
        let width = row.cells.last().map_or(0, |(place, _)| place + 1);
        Ok(Some(Self {
            places: places.map(|places| places.first().map(|(place, _)| *place)),
            unknown: unknown.collect(),
            width,
            comma_fields: row.comma_fields,
        }))
    }

    /// `None` for the header itself, which a printed register repeats on each page.
    fn record(&self, row: RawRow, columns: &[Column<'_>; N]) -> Result<Option<Record<N>>> {
        let cell = |place| {
            row.cells.iter().find(|(at, _)| Some(*at) == place).map(|(_, text)| text.clone()).unwrap_or_default()
        };
        let cells = self.places.map(cell);
        if columns.iter().zip(&cells).all(|(column, text)| !column.is_required || column.is_headed(text)) {
            return Ok(None);
        }
        let is_kopecks = |text: &str| text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_wider = row.comma_fields > self.comma_fields;
        let is_stray =
            |(place, text): &(usize, String)| (*place >= self.width || is_wider) && is_kopecks(text) && *place > 0;
        if row.comma_fields.is_some() && row.cells.iter().any(is_stray) {
            return Err(at_row(row.number, "it has more fields than the header; put an amount with a comma in quotes"));
        }
        Ok(Some(Record {
            number: row.number,
            cells,
            is_labelled_total: row.cells.first().is_some_and(|(_, text)| is_total_label(text)),
            has_guid: row.cells.iter().any(|(_, text)| uuid::Uuid::try_parse(text).is_ok()),
        }))
    }
}

impl Column<'_> {
    fn is_headed(&self, heading: &str) -> bool {
        let heading = plain(heading);
        let without_unit = ["руб", "рублей", "р", "rub"].iter().filter_map(|unit| heading.strip_suffix(unit));
        without_unit.chain([heading.as_str()]).any(|heading| self.names.iter().any(|name| plain(name) == heading))
    }
}

/// `Сумма, ₽` and `СУММА` are one heading, and so are `Occurred at` and `occurred_at`.
fn plain(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace('ё', "е")
        .replace(|character: char| !character.is_alphanumeric() && character != '№', "")
}
