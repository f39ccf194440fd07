//! The ways into a transaction, and the locks that each takes.

use std::fs::{File, TryLockError};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{Dialect, Store, Tx, connect::Pools, tx::Inner};
use crate::{Result, StoreError};

/// Advisory locks are per database, and one database may hold a wallet in each of several schemas.
const SCHEMA_KEY: &str = "hashtext(current_schema())";
const JOURNAL_LOCK: i32 = 1_463_897_172;
const REBUILD_LOCK: i32 = 1_463_897_173;

/// Held for the length of a rebuild, and let go when dropped or when the process dies.
pub enum RebuildLock {
    File(File),
    Session(PgConnection),
}

impl RebuildLock {
    /// Fails if the lock went with its connection. Another rebuild may then have replaced the shadow tables.
    pub async fn confirm(&mut self) -> Result<()> {
        match self {
            Self::File(_) => Ok(()),
            Self::Session(session) => Ok(session.ping().await?),
        }
    }
}

/// A waiting writer looks at the lock's holder this often.
const LOCK_PATIENCE: &str = "5s";
/// A transaction whose client has said nothing for this long is taken to be frozen, or cut off.
const SILENCE_MAX: &str = "15s";

impl Store {
    /// Takes the journal's lock, waiting its turn. Whatever is read afterwards stays true until the commit.
    pub async fn lock(&self) -> Result<Tx> {
        self.lock_after("").await
    }

    /// The journal's lock, with autovacuum kept off these tables. It gives way only to a request that has waited a
    /// second, so that request comes first, while it holds up no writer and no reader.
    pub async fn lock_to_swap(&self, tables: &[String]) -> Result<Tx> {
        self.lock_after(&format!("LOCK TABLE {} IN SHARE UPDATE EXCLUSIVE MODE;", tables.join(", "))).await
    }

    async fn lock_after(&self, first: &str) -> Result<Tx> {
        let take = format!(
            "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = '{LOCK_PATIENCE}'; {first}
             SELECT pg_advisory_xact_lock({JOURNAL_LOCK}, {SCHEMA_KEY}); SET LOCAL lock_timeout = 0"
        );
        loop {
            if let Some(tx) = self.begin().await?.unless_lock_times_out(&take).await? {
                return Ok(tx);
            }
            if let Err(error) = self.report_or_end_holder().await {
                tracing::warn!("cannot end a silent holder of the journal's lock: {error}");
            }
        }
    }

    /// No timeout of the server's own ends a session that is frozen in the middle of a COPY.
    async fn report_or_end_holder(&self) -> Result<()> {
        let sql = format!(
            "SELECT CAST(pid AS bigint), CASE
                 WHEN wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '{SILENCE_MAX}'
                 THEN CAST(CAST(pg_terminate_backend(pid) AS int) AS bigint) END
             FROM pg_locks JOIN pg_stat_activity USING (pid)
             WHERE locktype = 'advisory' AND granted AND datname = current_database()
                 AND classid = {JOURNAL_LOCK} AND objid = CAST({SCHEMA_KEY} AS oid)"
        );
        let Some(holder) = self.journal_snapshot().await?.fetch_optional(&sql, &[]).await? else { return Ok(()) };
        match (holder.get::<i64>(0)?, holder.get::<Option<i64>>(1)?) {
            (_, Some(_)) => tracing::warn!("ended a writer that held the journal's lock in silence for {SILENCE_MAX}"),
            (pid, None) => tracing::warn!("waiting for the journal's lock, which PostgreSQL's process {pid} holds"),
        }
        Ok(())
    }

    /// For writes that need not wait for the journal's writers, where the store allows that.
    pub async fn begin(&self) -> Result<Tx> {
        Ok(Tx(match &self.pools {
            Pools::Sqlite { writer, .. } => Inner::Sqlite(writer.begin("BEGIN IMMEDIATE").await?),
            // Whatever the server's defaults: a snapshot older than the lock, or a commit that is not yet on disk,
            // would double or lose money. Any setting stricter than `off` is the administrator's to choose.
            // A plan made while a table was empty, earlier or in the statement that fills it, would scan it as it grows.
            Pools::Postgres(pool) => Inner::Postgres(
                pool.begin_with(AssertSqlSafe(format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '{SILENCE_MAX}';
                     DISCARD PLANS; SET LOCAL enable_seqscan = off;
                     SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'"
                )))
                .await?,
            ),
        }))
    }

    /// One consistent view, however long it is read and whatever is written meanwhile.
    pub async fn snapshot(&self) -> Result<Tx> {
        let mut tx = self.journal_snapshot().await?;
        if tx.dialect() == Dialect::Postgres {
            // A snapshot taken before a rebuild's swap would see the new table as empty, so the lock comes first.
            tx.run("LOCK TABLE projections IN ACCESS SHARE MODE").await?;
        }
        Ok(tx)
    }

    /// A snapshot that holds up no rebuild, and so must read no live projection.
    pub async fn journal_snapshot(&self) -> Result<Tx> {
        Ok(Tx(match &self.pools {
            Pools::Sqlite { readers, .. } => Inner::Sqlite(readers.begin("BEGIN").await?),
            Pools::Postgres(pool) => {
                Inner::Postgres(pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
            }
        }))
    }

    /// `None` if another rebuild is running.
    pub async fn try_rebuild_lock(&self) -> Result<Option<RebuildLock>> {
        match &self.pools {
            Pools::Sqlite { writer, .. } => {
                let path = &writer.path;
                let failed = |error| StoreError::Failed(format!("cannot lock {}-rebuild: {error}", path.display()));
                let mut name = path.canonicalize().map_err(failed)?.into_os_string();
                name.push("-rebuild");
                let file = File::create(name).map_err(failed)?;
                match file.try_lock() {
                    Ok(()) => Ok(Some(RebuildLock::File(file))),
                    Err(TryLockError::WouldBlock) => Ok(None),
                    Err(TryLockError::Error(error)) => Err(failed(error)),
                }
            }
            Pools::Postgres(pool) => {
                let mut session = pool.acquire().await?.detach();
                let attempt = AssertSqlSafe(format!("SELECT pg_try_advisory_lock({REBUILD_LOCK}, {SCHEMA_KEY})"));
                let locked: bool = sqlx::query_scalar(attempt).fetch_one(&mut session).await?;
                Ok(locked.then_some(RebuildLock::Session(session)))
            }
        }
    }
}

impl Tx {
    /// Shuts out snapshot readers until the commit, so that tables can be swapped.
    ///
    /// A request that queues behind a long reader would hold up every later reader too, so this gives up quickly and
    /// rolls back. Begin again later.
    pub async fn exclude_readers(self, tables: &[String]) -> Result<Option<Self>> {
        let tables = tables.join(", ");
        self.unless_lock_times_out(&format!(
            "SET LOCAL lock_timeout = '100ms'; LOCK TABLE {tables} IN ACCESS EXCLUSIVE MODE; SET LOCAL lock_timeout = 0"
        ))
        .await
    }

    /// SQLite has one lock, which the transaction already holds.
    async fn unless_lock_times_out(mut self, lock: &str) -> Result<Option<Self>> {
        let Inner::Postgres(tx) = &mut self.0 else { return Ok(Some(self)) };
        match sqlx::raw_sql(AssertSqlSafe(lock)).execute(&mut **tx).await {
            Ok(_) => Ok(Some(self)),
            Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some("55P03") => {
                self.rollback().await.map(|()| None)
            }
            Err(error) => Err(error.into()),
        }
    }
}
