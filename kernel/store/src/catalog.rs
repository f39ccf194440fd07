//! The tables themselves, as each database describes them.

use crate::{Dialect, ReadTx, Result, Row, Value};

impl ReadTx {
    pub async fn tables(&mut self) -> Result<Vec<String>> {
        let sql = match self.dialect() {
            Dialect::Sqlite => "SELECT name FROM sqlite_schema WHERE type = 'table'",
            Dialect::Postgres => "SELECT CAST(tablename AS text) FROM pg_tables WHERE schemaname = current_schema()",
        };
        self.fetch(sql, &[], |row| row.get(0)).await
    }

    /// Each column's name, and a null of its type. To SQLite a Guid is bytes.
    pub async fn columns(&mut self, table: &str) -> Result<Vec<(String, Value<'static>)>> {
        let sql = match self.dialect() {
            Dialect::Sqlite => "SELECT name, type FROM pragma_table_info($1) ORDER BY cid",
            Dialect::Postgres => {
                "SELECT CAST(attname AS text), format_type(atttypid, NULL) FROM pg_attribute
                 WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
            }
        };
        let read = |row: Row| {
            let blank = match row.get(1)? {
                "INTEGER" | "bigint" => Value::Int(None),
                "uuid" => Value::Uuid(None),
                "BLOB" | "bytea" => Value::Bytes(None),
                _ => Value::Text(None),
            };
            Ok((row.get(0)?, blank))
        };
        self.fetch(sql, &[table.into()], read).await
    }
}
