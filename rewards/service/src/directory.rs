//! Names, from a table such as the wallet's directory is read from.

use std::collections::HashMap;

use kernel_sheets::sheet::{self, Column, Hidden, Reading, Record, at_row};
use kernel_values::phrase;
use rewards_domain::directory::Entry;

use crate::{Author, Service, Work};

const COLUMNS: [Column<'static>; 5] = [
    Column::required(&["Id", "Идентификатор", "Ид", "Guid"]),
    Column::optional(&["Name", "Наименование", "Название", "Имя", "ФИО"]).or_else(&["Address", "Адрес"]),
    Column::optional(&["Number", "Номер", "Номер документа"]).or_else(&["Contract", "Договор", "Номер договора"]),
    Column::optional(&["Inn", "ИНН"]),
    Column::optional(&["Kind", "Вид"]),
];

pub fn read(file: &[u8], options: &sheet::Options) -> kernel_sheets::Result<(Vec<Entry>, Reading)> {
    let mut found = HashMap::new();
    let reading = sheet::read(
        file,
        options,
        (&COLUMNS, Hidden::Refuse),
        |Record { number, cells: [id, name, contract, inn, kind], has_column, .. }| {
            let texts = [(1, &name), (2, &contract), (3, &inn)].map(|(at, text)| has_column[at].then_some(&**text));
            if texts == [None; 3] {
                return Err(kernel_sheets::Error::Input(phrase!("no-column-of-names")));
            }
            let entry = Entry::new(&id, texts, &kind).map_err(|fault| at_row(number, fault))?;
            match found.entry(entry.id).or_insert((number, entry.clone())) {
                (first, other) if *other != entry => {
                    Err(at_row(number, phrase!("row-has-same-id-with-other", first = *first)))
                }
                _ => Ok(()),
            }
        },
    )?;
    if found.is_empty() {
        return Err(kernel_sheets::Error::Input(phrase!("it-has-no-rows-under")));
    }
    Ok((found.into_values().map(|(_, entry)| entry).collect(), reading))
}

pub async fn save(work: &mut Work<'_>, entries: &[Entry]) -> crate::Result<()> {
    work.tx.wait_for("rewards directory").await?;
    Ok(rewards_storage::directory::save(work.tx, entries).await?)
}

impl Service {
    pub async fn name(&self, entries: &[Entry]) -> crate::Result<()> {
        let by = Author { actor: String::new(), traceparent: None };
        self.carry_out(&by, async |work| save(work, entries).await).await
    }
}
