//! Finding a table's header, and reading a row by it.

use kernel_values::{Cell, phrase};

use super::{
    entry::Entry,
    row::{RawRow, at_row},
    totals::is_total_label,
};
use crate::Result;

const HEADING_BYTES_MAX: usize = 256;

pub struct Column<'a> {
    /// Its headings, English first. Those of a later rank count only if the table has none of an earlier one.
    ranks: [&'a [&'a str]; 3],
    is_required: bool,
}

/// A row under the header, with the wanted columns' cells in their order.
pub struct Record<const N: usize> {
    pub number: u64,
    pub cells: [Entry; N],
    /// Whether the table has each column at all.
    pub has_column: [bool; N],
    /// Its first cell that is not empty.
    pub label: String,
    /// Its first cell starts with a word such as "Total".
    pub is_labelled_total: bool,
    /// Some cell, in any column, holds a Guid.
    pub has_guid: bool,
}

/// The required columns that the row has no heading for.
pub(super) fn missing(row: &RawRow, columns: &[Column<'_>]) -> Vec<Cell> {
    let is_missing = |column: &&Column<'_>| column.is_required && !row.cells.iter().any(|(_, it)| column.is_headed(it));
    columns.iter().filter(is_missing).map(Column::called).collect()
}

pub(super) struct Header<const N: usize> {
    places: [Option<usize>; N],
    /// Each column's heading, made [`plain`].
    headings: [String; N],
    pub unknown: Vec<String>,
    /// The columns that have any heading, in order.
    headed: Vec<usize>,
    width: usize,
    comma_fields: Option<usize>,
}

impl<const N: usize> Header<N> {
    pub fn find(row: &RawRow, columns: &[Column<'_>; N]) -> Result<Option<Self>> {
        let places = columns.each_ref().map(|column| {
            let named = |names: &&[&str]| Vec::from_iter(row.cells.iter().filter(|(_, text)| is_among(text, names)));
            column.ranks.iter().map(named).find(|cells| !cells.is_empty()).unwrap_or_default()
        });
        if columns.iter().zip(&places).any(|(column, places)| column.is_required && places.is_empty()) {
            return Ok(None);
        }
        if let Some([(_, first), (_, second), ..]) = places.iter().map(Vec::as_slice).find(|places| places.len() > 1) {
            return Err(at_row(row.number, phrase!("columns-and-mean-same", first, second)));
        }
        let unknown =
            row.cells.iter().map(|(_, text)| text.clone()).filter(|text| !columns.iter().any(|it| it.is_headed(text)));
        let width = row.cells.last().map_or(0, |(place, _)| place + 1);
        let places = places.map(|places| places.first().map(|(place, _)| *place));
        Ok(Some(Self {
            places,
            headings: places.map(|place| plain(row.cell(place))),
            unknown: unknown.collect(),
            headed: row.cells.iter().map(|(place, _)| *place).collect(),
            width,
            comma_fields: row.comma_fields,
        }))
    }

    /// Whether a row from above the header looks like one of the table's, with an id and all else that is required.
    pub fn fits(&self, row: &RawRow, columns: &[Column<'_>; N]) -> bool {
        let cells = || columns.iter().zip(self.places).filter(|(it, _)| it.is_required).map(|(_, at)| row.cell(at));
        cells().all(|text| !text.is_empty()) && cells().next().is_some_and(|id| uuid::Uuid::try_parse(id).is_ok())
    }

    /// A cell under no heading that looks like data: an id, or with `any_number` digits to the right of the table.
    pub fn stray_column(&self, row: &RawRow, any_number: bool) -> Option<usize> {
        let numbers = row
            .cells
            .iter()
            .filter(|(at, text)| any_number && *at >= self.width && text.contains(|it: char| it.is_ascii_digit()));
        row.ids().chain(numbers.map(|(at, _)| *at)).find(|at| self.headed.binary_search(at).is_err())
    }

    /// `None` for the header itself, which a printed register repeats on each page.
    pub fn record(&self, row: &RawRow, columns: &[Column<'_>; N]) -> Result<Option<Record<N>>> {
        let cells = self.places.map(|place| Entry {
            text: row.cell(place).into(),
            is_number: place.is_some_and(|at| row.numbers.contains(&at)),
        });
        let is_heading = |at: usize| cells[at].len() <= HEADING_BYTES_MAX && plain(&cells[at]) == self.headings[at];
        if (0..N).filter(|at| columns[*at].is_required).all(is_heading) {
            return Ok(None);
        }
        let is_kopecks = |text: &str| text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_wider = row.comma_fields > self.comma_fields;
        let is_stray =
            |(place, text): &(usize, String)| (*place >= self.width || is_wider) && is_kopecks(text) && *place > 0;
        if row.comma_fields.is_some() && row.cells.iter().any(is_stray) {
            return Err(at_row(row.number, phrase!("it-has-more-fields-than-header")));
        }
        Ok(Some(Record {
            number: row.number,
            cells,
            has_column: self.places.map(|place| place.is_some()),
            label: row
                .cells
                .first()
                .map(|(_, text)| text.chars().take(HEADING_BYTES_MAX).collect())
                .unwrap_or_default(),
            is_labelled_total: row.cells.first().is_some_and(|(_, text)| is_total_label(text)),
            has_guid: row.ids().next().is_some(),
        }))
    }
}

impl<'a> Column<'a> {
    pub const fn required(names: &'a [&'a str]) -> Self {
        Self { ranks: [names, &[], &[]], is_required: true }
    }

    pub const fn optional(names: &'a [&'a str]) -> Self {
        Self { is_required: false, ..Self::required(names) }
    }

    #[must_use]
    pub const fn or_else(mut self, lesser_names: &'a [&'a str]) -> Self {
        self.ranks[if self.ranks[1].is_empty() { 1 } else { 2 }] = lesser_names;
        self
    }

    pub fn name(&self) -> &'a str {
        self.ranks[0][0]
    }

    fn called(&self) -> Cell {
        let english = self.ranks[0][0];
        let russian = self.ranks[0][1..].iter().find(|name| !name.is_ascii());
        russian.map_or(english.into(), |russian| phrase!("column", english, russian).into())
    }

    fn is_headed(&self, heading: &str) -> bool {
        self.ranks.iter().any(|names| !names.is_empty() && is_among(heading, names))
    }
}

fn is_among(heading: &str, names: &[&str]) -> bool {
    if heading.len() > HEADING_BYTES_MAX {
        return false;
    }
    let heading = plain(heading);
    let without_unit = ["руб", "рублей", "р", "rub", "rur"].iter().filter_map(|unit| heading.strip_suffix(unit));
    without_unit.chain([heading.as_str()]).any(|heading| names.iter().any(|name| plain(name) == heading))
}

/// `Сумма, ₽` and `СУММА` are one heading, and so are `Occurred at` and `occurred_at`.
fn plain(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace('ё', "е")
        .replace(|character: char| !character.is_alphanumeric() && character != '№', "")
}
