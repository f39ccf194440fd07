//! Names, from a table such as the wallet's directory is read from.

use std::collections::HashMap;

use kernel_sheets::sheet::{self, Column, Hidden, Reading, Record, at_row};
use kernel_store::StoreError;
use kernel_values::phrase;
use rewards_domain::directory::Entry;

use crate::Service;

const COLUMNS: [Column<'static>; 3] = [
    Column::required(&["Id", "Идентификатор", "Ид", "Guid"]),
    Column::required(&["Name", "Наименование", "Название", "Имя", "ФИО"]),
    Column::optional(&["Kind", "Вид"]),
];

pub fn read(file: &[u8], options: &sheet::Options) -> kernel_sheets::Result<(Vec<Entry>, Reading)> {
    let mut found = HashMap::new();
    let reading = sheet::read(
        file,
        options,
        (&COLUMNS, Hidden::Refuse),
        |Record { number, cells: [id, name, kind], .. }| {
            let entry = Entry::new(&id, &name, &kind).map_err(|fault| at_row(number, fault))?;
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

impl Service {
    pub async fn name(&self, entries: &[Entry]) -> Result<(), StoreError> {
        let mut tx = self.db.begin().await?;
        tx.wait_for("rewards directory").await?;
        rewards_storage::directory::save(&mut tx, entries).await?;
        tx.commit().await
    }
}
