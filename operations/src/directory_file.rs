//! Names and numbers, one id to a row.

use std::collections::BTreeMap;

use kernel_sheets::{
    Error, Result,
    sheet::{self, Column, Hidden, Reading, Record, at_row},
};
use kernel_values::phrase;
use wallet_domain::directory::{Label, LabelChange};

const COLUMNS: [Column<'static>; 4] = [
    Column::required(&["Id", "Идентификатор", "Ид", "Guid"]),
    Column::optional(&["Name", "Наименование", "Название", "Имя", "ФИО"]),
    Column::optional(&["Inn", "ИНН"]),
    Column::optional(&["Number", "Номер", "Номер документа"]),
];

/// A column that the file lacks changes nothing, and an empty cell erases.
pub fn read(file: &[u8], options: &sheet::Options) -> Result<(Vec<LabelChange>, Reading)> {
    // A hash map would need twice the memory as it grew.
    let (mut changes, mut first_rows) = (Vec::<LabelChange>::new(), BTreeMap::new());
    let reading = sheet::read(file, options, (&COLUMNS, Hidden::Refuse), |record| {
        let Record { number: row, cells: [id, name, inn, number], has_column: [_, has @ ..], .. } = record;
        if has == [false; 3] {
            return Err(Error::Input(phrase!("header-has-none-of-columns")));
        }
        let id = id
            .parse()
            .map_err(|_| at_row(row, if id.is_empty() { phrase!("id-is-empty") } else { phrase!("id-is-not-guid") }))?;
        let fields = Label {
            name: has[0].then_some(name.text),
            inn: has[1].then_some(inn.text),
            number: has[2].then_some(number.text),
        };
        let change = LabelChange::new(id, fields).map_err(|fault| at_row(row, fault))?;
        match *first_rows.entry(id).or_insert((row, changes.len())) {
            (first, _) if first == row => changes.push(change),
            (_, place) if changes[place] == change => {}
            (first, _) => return Err(at_row(row, phrase!("row-has-same-id-with-other", first))),
        }
        Ok(())
    })?;
    if changes.is_empty() { Err(Error::Input(phrase!("it-has-no-rows-under"))) } else { Ok((changes, reading)) }
}
