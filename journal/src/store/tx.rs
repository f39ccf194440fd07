use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Postgres, Transaction, postgres::PgArguments, query::Query};
use tokio::task::yield_now;

use super::{Dialect, Row, Value, sqlite::Session};
use crate::{Result, StoreError};

/// A database transaction, rolled back unless committed.
///
/// SQL is the program's own text with `$1` placeholders; anything from outside goes in as a [`Value`].
pub struct Tx(pub(super) Inner);

pub(super) enum Inner {
    Sqlite(Session),
    Postgres(Transaction<'static, Postgres>),
}

pub(super) type PgQuery<'q> = Query<'q, Postgres, PgArguments>;

fn query<'q>(sql: &str, values: &[Value<'_>]) -> PgQuery<'q> {
    values.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| match *value {
        Value::Int(value) => query.bind(value),
        Value::Uuid(value) => query.bind(value),
        Value::Text(value) => query.bind(value),
        Value::Bytes(value) => query.bind(value),
    })
}

impl Tx {
    pub fn dialect(&self) -> Dialect {
        match self.0 {
            Inner::Sqlite(_) => Dialect::Sqlite,
            Inner::Postgres(_) => Dialect::Postgres,
        }
    }

    /// Runs any number of statements that take no arguments.
    pub async fn run(&mut self, sql: &str) -> Result<()> {
        match &mut self.0 {
            Inner::Sqlite(session) => session.run(sql),
            Inner::Postgres(tx) => Ok(sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut **tx).await.map(drop)?),
        }
    }

    /// Returns the number of rows changed.
    pub async fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        match &mut self.0 {
            Inner::Sqlite(session) => session.query(sql, values, |_| Ok(())),
            Inner::Postgres(tx) => Ok(query(sql, values).execute(&mut **tx).await?.rows_affected()),
        }
    }

    /// Holds one row at a time, however many there are.
    pub async fn for_each<E: From<StoreError>>(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        mut each: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        match &mut self.0 {
            Inner::Sqlite(session) => {
                // SQLite never waits, so this is where a time limit or a stop can take effect.
                yield_now().await;
                session.query(sql, values, each)?;
            }
            Inner::Postgres(tx) => {
                let mut rows = query(sql, values).fetch(&mut **tx);
                while let Some(row) = rows.try_next().await.map_err(StoreError::from)? {
                    each(Row::Postgres(row))?;
                }
            }
        }
        Ok(())
    }

    pub async fn fetch<T>(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        read: impl Fn(Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        self.for_each(sql, values, |row| read(row).map(|it| found.push(it))).await?;
        Ok(found)
    }

    pub async fn fetch_optional(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Option<Row>> {
        Ok(self.fetch(sql, values, Ok).await?.pop())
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
        match self.0 {
            Inner::Sqlite(session) => session.run("COMMIT"),
            Inner::Postgres(tx) => Ok(tx.commit().await?),
        }
    }

    pub async fn rollback(self) -> Result<()> {
        match self.0 {
            Inner::Sqlite(session) => session.run("ROLLBACK"),
            Inner::Postgres(tx) => Ok(tx.rollback().await?),
        }
    }
}
