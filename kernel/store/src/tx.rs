use std::ops::{Deref, DerefMut};

use futures_util::TryStreamExt;
use kernel_values::Timestamp;
use sqlx::{AssertSqlSafe, Postgres, postgres::PgArguments, query::Query};
use tokio::task::yield_now;

use crate::{CommitMark, Dialect, Result, Row, StoreError, Value, postgres, sqlite};

/// A transaction that can only read.
///
/// SQL is the program's own text with `$1` placeholders; anything from outside goes in as a [`Value`].
pub struct ReadTx(pub(crate) Inner);

/// A transaction that may write, rolled back unless committed.
pub struct Tx(pub(crate) ReadTx);

/// A transaction that holds a [`Lock`](crate::Lock). What that lock guards stays as it was read, until the commit.
pub struct Locked(pub(crate) Tx);

macro_rules! can_do_all_that {
    ($($wider:ty => $narrower:ty),+) => {$(
        impl Deref for $wider {
            type Target = $narrower;

            fn deref(&self) -> &$narrower {
                &self.0
            }
        }

        impl DerefMut for $wider {
            fn deref_mut(&mut self) -> &mut $narrower {
                &mut self.0
            }
        }
    )+};
}

can_do_all_that!(Locked => Tx, Tx => ReadTx);

pub(crate) enum Inner {
    Sqlite(sqlite::Session),
    Postgres(Box<postgres::Session>),
}

pub(crate) type PgQuery<'q> = Query<'q, Postgres, PgArguments>;

fn query<'q>(sql: &str, values: &[Value<'_>]) -> PgQuery<'q> {
    values.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| match *value {
        Value::Int(value) => query.bind(value),
        Value::Uuid(value) => query.bind(value),
        Value::Text(value) => query.bind(value),
        Value::Bytes(value) => query.bind(value),
    })
}

impl ReadTx {
    pub fn dialect(&self) -> Dialect {
        match self.0 {
            Inner::Sqlite(_) => Dialect::Sqlite,
            Inner::Postgres(_) => Dialect::Postgres,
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
            Inner::Postgres(session) => {
                let (connection, watch) = session.parts().await?;
                let mut rows = query(sql, values).fetch(connection);
                while let Some(row) = watch.call(rows.try_next()).await? {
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

    /// By the server's clock, where there is a server, so that all its clients keep one time.
    pub async fn now(&mut self) -> Result<Timestamp> {
        const MICROS: &str = "SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint)";
        match self.dialect() {
            Dialect::Sqlite => Ok(kernel_values::now()),
            Dialect::Postgres => self.fetch_one(MICROS, &[]).await?.time(0),
        }
    }

    /// Lets go of the connection now, and says if that failed.
    pub async fn close(self) -> Result<()> {
        match self.0 {
            Inner::Sqlite(session) => session.run("ROLLBACK"),
            Inner::Postgres(session) => session.end("ROLLBACK").await,
        }
    }
}

impl Tx {
    /// Runs any number of statements that take no arguments.
    pub async fn run(&mut self, sql: &str) -> Result<()> {
        match &mut self.0.0 {
            Inner::Sqlite(session) => session.run(sql),
            Inner::Postgres(session) => session.run(sql).await,
        }
    }

    /// Returns the number of rows changed.
    pub async fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        match &mut self.0.0 {
            Inner::Sqlite(session) => session.query(sql, values, |_| Ok(())),
            Inner::Postgres(session) => {
                let (connection, watch) = session.parts().await?;
                Ok(watch.call(query(sql, values).execute(connection)).await?.rows_affected())
            }
        }
    }

    /// After an error the outcome is unknown: the transaction may have committed.
    pub async fn commit(self) -> Result<()> {
        CommitMark::current().set();
        match self.0.0 {
            Inner::Sqlite(session) => session.commit(),
            Inner::Postgres(session) => session.end("COMMIT").await,
        }
    }

    pub async fn rollback(self) -> Result<()> {
        self.0.close().await
    }
}

impl Locked {
    /// After an error the outcome is unknown: the transaction may have committed.
    pub async fn commit(self) -> Result<()> {
        self.0.commit().await
    }

    pub async fn rollback(self) -> Result<()> {
        self.0.rollback().await
    }
}
