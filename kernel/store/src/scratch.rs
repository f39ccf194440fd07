//! Tables for work that may not fit in memory.

use rusqlite::Connection;

use crate::{Result, Row, StoreError, Value, sqlite};

/// Nothing is ever committed or rolled back. The cache's size is also the most that a sort holds in memory.
const SETTINGS: &str = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -32768; BEGIN";

/// A private SQLite database, whatever the store is. Only once it outgrows its cache does it take a temporary file,
/// which has no name and goes with it.
pub struct Scratch(Connection);

impl Scratch {
    /// `tables` are the statements that make them.
    pub fn new(tables: &str) -> Result<Self> {
        let connection = Connection::open("").map_err(fault)?;
        connection.execute_batch(&format!("{SETTINGS}; {tables}")).map_err(fault)?;
        Ok(Self(connection))
    }

    /// Returns the number of rows changed.
    pub fn execute(&self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        sqlite::query(&self.0, sql, values, |_| Ok(()), fault)
    }

    /// Holds one row at a time, however many there are.
    pub fn for_each<E: From<StoreError>>(
        &self,
        sql: &str,
        values: &[Value<'_>],
        each: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        sqlite::query(&self.0, sql, values, each, fault).map(drop)
    }

    pub fn fetch<T>(&self, sql: &str, values: &[Value<'_>], read: impl Fn(Row) -> Result<T>) -> Result<Vec<T>> {
        let mut found = Vec::new();
        self.for_each(sql, values, |row| read(row).map(|it| found.push(it)))?;
        Ok(found)
    }
}

fn fault(error: rusqlite::Error) -> StoreError {
    StoreError::Scratch(error.to_string())
}

#[cfg(test)]
#[allow(clippy::unwrap_used)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_is_not_put_down_to_the_store() {
        let scratch = Scratch::new("CREATE TABLE notes (note); PRAGMA max_page_count = 10").unwrap();
        let error = scratch.execute("INSERT INTO notes VALUES (zeroblob(1000000))", &[]).unwrap_err();
        assert_eq!(error.to_string(), "cannot work in a temporary file (see TMPDIR): database or disk is full");
    }
}
