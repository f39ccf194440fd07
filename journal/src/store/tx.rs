use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use sqlx::{AssertSqlSafe, Postgres, Sqlite, Transaction};

use super::{Dialect, Row, Value, on_either};
use crate::{Result, StoreError};

/// A database transaction, rolled back unless committed.
///
/// SQL is the program's own text with `$1` placeholders; anything from outside goes in as a [`Value`].
pub struct Tx(pub(super) Inner);

pub(super) enum Inner {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
}

macro_rules! query {
    ($sql:expr, $values:expr) => {
        $values.iter().fold(sqlx::query(sqlx::AssertSqlSafe($sql)), |query, value| match *value {
            Value::Int(value) => query.bind(value),
            Value::Uuid(value) => query.bind(value),
            Value::Text(value) => query.bind(value),
            Value::Bytes(value) => query.bind(value),
        })
    };
}
pub(super) use query;

impl Tx {
    pub fn dialect(&self) -> Dialect {
        match self.0 {
            Inner::Sqlite(_) => Dialect::Sqlite,
            Inner::Postgres(_) => Dialect::Postgres,
        }
    }

    /// Runs any number of statements that take no arguments.
    pub async fn run(&mut self, sql: &str) -> Result<()> {
        on_either!(&mut self.0, Inner(tx) => _ = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut **tx).await?);
        Ok(())
    }

    /// Returns the number of rows changed.
    pub async fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        Ok(on_either!(&mut self.0, Inner(tx) => query!(sql, values).execute(&mut **tx).await?.rows_affected()))
    }

    pub fn stream<'t>(&'t mut self, sql: &str, values: &[Value<'_>]) -> BoxStream<'t, Result<Row>> {
        match &mut self.0 {
            Inner::Sqlite(tx) => query!(sql, values).fetch(&mut **tx).map_ok(Row::Sqlite).err_into().boxed(),
            Inner::Postgres(tx) => query!(sql, values).fetch(&mut **tx).map_ok(Row::Postgres).err_into().boxed(),
        }
    }

    pub async fn fetch<T: Send>(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        read: impl Fn(Row) -> Result<T> + Send,
    ) -> Result<Vec<T>> {
        self.stream(sql, values).map(move |row| read(row?)).try_collect().await
    }

    pub async fn fetch_optional(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Option<Row>> {
        Ok(self.stream(sql, values).try_collect::<Vec<_>>().await?.pop())
    }

    pub async fn fetch_one(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Row> {
        let row = self.fetch_optional(sql, values).await?;
        row.ok_or_else(|| StoreError::Unreadable(format!("no row for `{sql}`")))
    }

    pub async fn exists(&mut self, sql: &str, values: &[Value<'_>]) -> Result<bool> {
        Ok(self.fetch_optional(&format!("{sql} LIMIT 1"), values).await?.is_some())
    }

    /// The names of the wallet's tables.
    pub async fn tables(&mut self) -> Result<Vec<String>> {
        let sql = match self.dialect() {
            Dialect::Sqlite => "SELECT name FROM sqlite_schema WHERE type = 'table'",
            Dialect::Postgres => "SELECT CAST(tablename AS text) FROM pg_tables WHERE schemaname = current_schema()",
        };
        self.fetch(sql, &[], |row| row.get(0)).await
    }

    /// Puts `new` in the place of `old`, if that exists, with its owner and grants.
    pub async fn replace_table(&mut self, old: &str, new: &str) -> Result<()> {
        if self.dialect() == Dialect::Postgres {
            let statements = "SELECT format('ALTER TABLE %s OWNER TO %s', $2, CAST(relowner AS regrole))
                              FROM pg_class WHERE oid = to_regclass($1)
                              UNION ALL
                              SELECT format('GRANT %s ON %s TO %s', privilege_type, $2,
                                            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
                              FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass($1)";
            for statement in self.fetch(statements, &[old.into(), new.into()], |row| row.get::<String>(0)).await? {
                self.run(&statement).await?;
            }
        }
        self.run(&format!("DROP TABLE IF EXISTS {old}; ALTER TABLE {new} RENAME TO {old}")).await
    }

    /// After an error the outcome is unknown: the transaction may have committed.
    pub async fn commit(self) -> Result<()> {
        Ok(on_either!(self.0, Inner(tx) => tx.commit().await)?)
    }

    pub async fn rollback(self) -> Result<()> {
        Ok(on_either!(self.0, Inner(tx) => tx.rollback().await)?)
    }
}
