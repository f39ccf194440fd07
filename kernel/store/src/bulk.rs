//! Many rows in few statements: arrays and COPY on PostgreSQL, multi-row VALUES on SQLite.

use futures_util::TryStreamExt;
use sqlx::AssertSqlSafe;
use uuid::Uuid;

use crate::{
    Dialect, ReadTx, Result, Row, Rows, Tx, Value,
    postgres::CopyIn,
    tx::{Inner, PgQuery},
    values,
};

/// Rows in one SQLite statement. Larger ones take longer to prepare and run no faster.
const SQLITE_ROWS_MAX: usize = 512;
/// Asked for in one statement, which holds a second copy of them.
const PART_IDS: usize = 32_768;

impl ReadTx {
    /// Runs `sql` with `rows` as the table `given`, in their order and any number at a time. So it must not sort, count
    /// or group across them.
    ///
    /// Write joins as `given CROSS JOIN table WHERE …`, which makes SQLite look each row up. PostgreSQL is given one row
    /// at a time: if its statistics said that the table is empty, it would read all of it for each row of a join.
    pub async fn fetch_given<T>(
        &mut self,
        rows: &Rows<'_>,
        sql: &str,
        read: impl Fn(Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (dialect, columns) = (self.dialect(), &rows.columns);
        let statement = |source: &str| match dialect {
            Dialect::Sqlite => format!("WITH given ({columns}) AS ({source}) {sql}"),
            Dialect::Postgres => format!(
                "SELECT found.* FROM ({source}) AS one ({columns})
                 CROSS JOIN LATERAL (WITH given AS NOT MATERIALIZED (SELECT one.*) {sql}) AS found"
            ),
        };
        self.with_rows(rows, statement, read).await
    }

    /// The same, of a table `given (wanted)` that has each id once. In their order, an index's pages are each read once.
    pub async fn fetch_by_ids<T>(
        &mut self,
        ids: impl IntoIterator<Item = Uuid>,
        sql: &str,
        read: impl Fn(Row) -> Result<T> + Copy,
    ) -> Result<Vec<T>> {
        let (mut ids, mut found) = (Vec::from_iter(ids), Vec::new());
        ids.sort_unstable();
        ids.dedup();
        for part in ids.chunks(PART_IDS) {
            let given = Rows::of("wanted", part.iter().map(|id| values![*id]));
            found.append(&mut self.fetch_given(&given, sql, read).await?);
        }
        Ok(found)
    }

    async fn with_rows<T>(
        &mut self,
        rows: &Rows<'_>,
        statement: impl Fn(&str) -> String,
        read: impl Fn(Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        match &mut self.0 {
            _ if rows.is_empty() => {}
            Inner::Postgres(session) => {
                let arrays: Vec<_> = (1..=rows.width).map(|number| format!("${number}")).collect();
                let sql = statement(&format!("SELECT * FROM unnest({})", arrays.join(", ")));
                let query =
                    (0..rows.width).fold(sqlx::query(AssertSqlSafe(sql)), |query, c| bind_column(query, rows, c));
                let (connection, watch) = session.parts().await?;
                let mut stream = query.fetch(connection);
                while let Some(row) = watch.call(stream.try_next()).await? {
                    found.push(read(Row::Postgres(row))?);
                }
            }
            Inner::Sqlite(session) => {
                let tuple = format!("({})", vec!["?"; rows.width].join(","));
                let mut rest = rows.values.as_slice();
                while !rest.is_empty() {
                    // Powers of two keep the number of prepared statements small.
                    let count = SQLITE_ROWS_MAX.min(1 << (rest.len() / rows.width).ilog2());
                    let (part, later) = rest.split_at(count * rows.width);
                    let sql = statement(&format!("VALUES {}", vec![tuple.as_str(); count].join(",")));
                    session.query(&sql, part, |row| read(row).map(|it| found.push(it)))?;
                    rest = later;
                }
            }
        }
        Ok(found)
    }
}

impl Tx {
    /// Changes rows by the table `given`.
    pub async fn execute_given(&mut self, rows: &Rows<'_>, sql: &str) -> Result<()> {
        let statement = |source: &str| format!("WITH given ({}) AS ({source}) {sql}", rows.columns);
        self.with_rows(rows, statement, |_| Ok(())).await.map(drop)
    }

    /// Runs an UPDATE or a DELETE that has no WHERE, on the rows with these ids. As with a look-up, PostgreSQL is not
    /// given a join, for which it might read the whole table.
    pub async fn execute_by_ids<'a, I: Into<Value<'a>>>(
        &mut self,
        sql: &str,
        ids: impl IntoIterator<Item = I>,
    ) -> Result<()> {
        let dialect = self.dialect();
        let statement = |source: &str| match dialect {
            Dialect::Sqlite => format!("{sql} WHERE id IN ({source})"),
            Dialect::Postgres => format!("{sql} WHERE id = ANY($1)"),
        };
        let ids = Rows::of("id", ids.into_iter().map(|id| [id.into()]));
        self.with_rows(&ids, statement, |_| Ok(())).await.map(drop)
    }

    /// Inserts rows that may be there already. `on_conflict` is the whole `ON CONFLICT` clause.
    pub async fn upsert(&mut self, table: &str, rows: &Rows<'_>, on_conflict: &str) -> Result<()> {
        let or_fail = self.or_fail();
        let sql = |source: &str| format!("INSERT {or_fail} INTO {table} ({}) {source} {on_conflict}", rows.columns);
        self.with_rows(rows, sql, |_| Ok(())).await.map(drop)
    }

    /// To follow INSERT or UPDATE. Any error rolls the transaction back, so SQLite need not undo one statement.
    pub fn or_fail(&self) -> &'static str {
        if matches!(self.0.0, Inner::Sqlite(_)) { "OR FAIL" } else { "" }
    }

    /// It does not wait for PostgreSQL's answer. If the rows are refused, the transaction's next call fails.
    pub async fn insert(&mut self, table: &str, rows: &Rows<'_>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut insert = self.start_insert(table, &rows.columns).await?;
        insert.add(rows).await?;
        insert.finish().await;
        Ok(())
    }

    pub async fn start_insert<'t>(&'t mut self, table: &'t str, columns: &str) -> Result<Insert<'t>> {
        match self {
            Self(ReadTx(Inner::Sqlite(_))) => Ok(Insert::Sqlite { tx: self, table }),
            Self(ReadTx(Inner::Postgres(session))) => Ok(Insert::Postgres(session.start_copy(table, columns).await?)),
        }
    }
}

/// Takes rows a part at a time, so that the server works on one part while the next is made.
pub enum Insert<'t> {
    Sqlite { tx: &'t mut Tx, table: &'t str },
    Postgres(CopyIn),
}

impl Insert<'_> {
    pub async fn add(&mut self, rows: &Rows<'_>) -> Result<()> {
        match self {
            Self::Sqlite { tx, table } => tx.upsert(table, rows, "").await,
            Self::Postgres(copy) => copy.add(rows).await,
        }
    }

    /// As with [`Tx::insert`], an error may come with the transaction's next call.
    pub async fn finish(self) {
        if let Self::Postgres(copy) = self {
            copy.finish().await;
        }
    }
}

fn bind_column<'q>(query: PgQuery<'q>, rows: &Rows<'_>, column: usize) -> PgQuery<'q> {
    macro_rules! array_of {
        ($variant:ident) => {{
            let cell = |row: &[_]| if let Value::$variant(cell) = row[column] { cell } else { None };
            query.bind(rows.iter().map(cell).collect::<Vec<_>>())
        }};
    }
    match rows.values[column] {
        Value::Int(_) => array_of!(Int),
        Value::Uuid(_) => array_of!(Uuid),
        Value::Text(_) => array_of!(Text),
        Value::Bytes(_) => array_of!(Bytes),
    }
}
