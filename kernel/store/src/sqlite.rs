//! SQLite's connections. A statement runs on the caller's thread: handing rows over from another costs more than
//! reading them does. Only the wait for the lock is asynchronous, so that it can be given up.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    types::{ToSqlOutput, ValueRef},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Access, Result, Row, StoreError, Value, row::Cell};

/// Short, so that a writer finds the gap between two batches of another.
pub(crate) const LOCK_POLL_PERIOD: Duration = Duration::from_millis(2);
/// A reader waits only while another process recovers the log, or folds it in on closing.
const READER_PATIENCE: Duration = Duration::from_secs(60);
const READING: &str = "PRAGMA query_only = on; PRAGMA cache_size = -16384";
/// The cache holds the pages that a batch changes in one index. It counts towards the process's memory.
const WRITING: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -81920";
/// A checkpoint rewrites most of each index of random ids, so in a larger store the log grows further before one.
const LOG_PAGES: RangeInclusive<i64> = 50_000..=200_000;

pub(crate) struct Pool {
    pub path: PathBuf,
    access: Access,
    turns: Arc<Semaphore>,
    idle: Mutex<Vec<Connection>>,
}

/// A connection in a transaction, which is rolled back when this is dropped.
pub(crate) struct Session {
    connection: Option<Connection>,
    pool: Arc<Pool>,
    _turn: OwnedSemaphorePermit,
}

impl Pool {
    pub fn new(path: &Path, access: Access, size: u32) -> Arc<Self> {
        let turns = Arc::new(Semaphore::new(size as usize));
        Arc::new(Self { path: path.into(), access, turns, idle: Mutex::default() })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for as long as another process holds the lock that `begin` takes.
    pub async fn begin(self: &Arc<Self>, begin: &str) -> rusqlite::Result<Session> {
        let _turn = Arc::clone(&self.turns).acquire_owned().await.expect("the semaphore is never closed");
        let mut session = Session { connection: self.idle().pop(), pool: Arc::clone(self), _turn };
        loop {
            match session.try_begin(begin) {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
                result => return result.map(|()| session),
            }
            tokio::time::sleep(LOCK_POLL_PERIOD).await;
        }
    }

    fn open(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let (flags, patience, settings) = match self.access {
            Access::Read => (flags, READER_PATIENCE, READING),
            Access::Write => (flags | OpenFlags::SQLITE_OPEN_CREATE, Duration::ZERO, WRITING),
        };
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(patience)?;
        connection.set_prepared_statement_cache_capacity(256);
        connection.execute_batch(settings)?;
        Ok(connection)
    }

    pub fn is_busy(&self) -> bool {
        self.turns.available_permits() == 0
    }

    pub fn close(&self) {
        self.idle().clear();
    }
}

impl Session {
    fn try_begin(&mut self, begin: &str) -> rusqlite::Result<()> {
        if self.connection.is_none() {
            self.connection = Some(self.pool.open()?);
        }
        self.connection().execute_batch(begin)
    }

    pub fn commit(&self) -> Result<()> {
        let connection = self.connection();
        let read = |pragma| connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
        let pages = read("page_count")?.clamp(*LOG_PAGES.start(), *LOG_PAGES.end());
        connection.pragma_update(None, "wal_autocheckpoint", pages)?;
        // With room for the commit that passes the mark.
        connection.pragma_update(None, "journal_size_limit", (pages + LOG_PAGES.start()) * read("page_size")?)?;
        self.run("COMMIT")
    }

    fn connection(&self) -> &Connection {
        self.connection.as_ref().expect("a session that has begun has a connection")
    }

    pub fn run(&self, sql: &str) -> Result<()> {
        Ok(self.connection().execute_batch(sql)?)
    }

    /// Returns the number of rows changed.
    pub fn query<E: From<StoreError>>(
        &self,
        sql: &str,
        values: &[Value<'_>],
        each: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<u64, E> {
        query(self.connection(), sql, values, each, StoreError::from)
    }
}

/// Returns the number of rows changed.
pub(crate) fn query<E: From<StoreError>>(
    connection: &Connection,
    sql: &str,
    values: &[Value<'_>],
    mut each: impl FnMut(Row) -> Result<(), E>,
    fault: fn(rusqlite::Error) -> StoreError,
) -> Result<u64, E> {
    let mut statement = connection.prepare_cached(sql).map_err(fault)?;
    for slot in 1..=statement.parameter_count() {
        // To SQLite `$2` is a name, and takes the first slot if it comes first.
        let number = statement.parameter_name(slot).and_then(|name| name[1..].parse().ok()).unwrap_or(slot);
        statement.raw_bind_parameter(slot, ToSqlOutput::Borrowed(stored(&values[number - 1]))).map_err(fault)?;
    }
    let mut rows = statement.raw_query();
    while let Some(row) = rows.next().map_err(fault)? {
        let cells = (0..row.as_ref().column_count()).map(|index| Cell::from(row.get_ref_unwrap(index)));
        each(Row::Sqlite(cells.collect()))?;
    }
    Ok(connection.changes())
}

impl Drop for Session {
    fn drop(&mut self) {
        let is_sound = |it: &Connection| it.is_autocommit() || it.execute_batch("ROLLBACK").is_ok();
        if let Some(connection) = self.connection.take().filter(is_sound) {
            self.pool.idle().push(connection);
        }
    }
}

fn stored<'a>(value: &'a Value<'_>) -> ValueRef<'a> {
    match value {
        Value::Int(Some(number)) => ValueRef::Integer(*number),
        Value::Uuid(Some(id)) => ValueRef::Blob(id.as_bytes()),
        Value::Text(Some(text)) => ValueRef::Text(text.as_bytes()),
        Value::Bytes(Some(bytes)) => ValueRef::Blob(bytes),
        Value::Int(None) | Value::Uuid(None) | Value::Text(None) | Value::Bytes(None) => ValueRef::Null,
    }
}
