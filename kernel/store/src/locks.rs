//! The ways into a transaction, and the locks that each takes.

use std::fs::{File, TryLockError};

use crate::{Dialect, Failure, Locked, ReadTx, Result, Store, StoreError, Tx, connect::Pools, tx::Inner};

/// Advisory locks are per database, and one database may hold a service in each of several schemas.
const SCHEMA_KEY: &str = "hashtext(current_schema())";

#[derive(Clone, Copy, Debug)]
pub struct Lock {
    /// Of PostgreSQL's advisory lock.
    pub key: i32,
    /// What it guards, such as `journal`.
    pub name: &'static str,
}

/// A service's store, whose transactions begin by checking that this program may use it.
pub trait Database {
    fn store(&self) -> &Store;
    fn begin_read(&self) -> impl Future<Output = Result<ReadTx>>;
    /// Takes the lock that the service's writers share.
    fn lock(&self) -> impl Future<Output = Result<Locked>>;
}

/// A lock that outlasts transactions. It is let go when dropped, or when the process dies.
pub enum HeldLock {
    File(File),
    Session(ReadTx),
}

impl HeldLock {
    /// Fails if the lock went with its connection. Another process may hold it by now.
    pub async fn confirm(&mut self) -> Result<()> {
        match self {
            Self::File(_) => Ok(()),
            Self::Session(session) => session.fetch_one("SELECT 1", &[]).await.map(drop),
        }
    }
}

/// A waiting writer looks at the lock's holder this often.
const LOCK_PATIENCE: &str = "5s";
/// A transaction whose client has said nothing for this long is taken to be frozen, or cut off.
const SILENCE_MAX: &str = "15s";

impl Store {
    /// Waits its turn for the lock. SQLite has only one, whichever is asked for.
    pub async fn lock(&self, lock: Lock) -> Result<Locked> {
        self.lock_after("", lock).await
    }

    /// The lock, with autovacuum kept off these tables. It gives way only to a request that has waited a
    /// second, so that request comes first, while it holds up no writer and no reader.
    pub async fn lock_to_swap(&self, lock: Lock, tables: &[String]) -> Result<Locked> {
        self.lock_after(&format!("LOCK TABLE {} IN SHARE UPDATE EXCLUSIVE MODE;", tables.join(", ")), lock).await
    }

    async fn lock_after(&self, first: &str, Lock { key, name }: Lock) -> Result<Locked> {
        let take = format!(
            "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = '{LOCK_PATIENCE}'; {first}
             SELECT pg_advisory_xact_lock({key}, {SCHEMA_KEY}); SET LOCAL lock_timeout = 0"
        );
        loop {
            if let Some(tx) = self.begin().await?.unless_lock_times_out(&take).await? {
                return Ok(Locked(tx));
            }
            if let Err(error) = self.report_or_end_holder(key, name).await {
                tracing::warn!("cannot end a silent holder of the {name}'s lock: {error}");
            }
        }
    }

    /// No timeout of the server's own ends a session that is frozen in the middle of a COPY.
    async fn report_or_end_holder(&self, key: i32, name: &str) -> Result<()> {
        let sql = format!(
            "SELECT CAST(pid AS bigint), CASE
                 WHEN wait_event_type = 'Client' AND state_change < clock_timestamp() - interval '{SILENCE_MAX}'
                 THEN CAST(CAST(pg_terminate_backend(pid) AS int) AS bigint) END
             FROM pg_locks JOIN pg_stat_activity USING (pid)
             WHERE locktype = 'advisory' AND granted AND datname = current_database()
                 AND classid = {key} AND objid = CAST({SCHEMA_KEY} AS oid)"
        );
        let Some(holder) = self.begin_read().await?.fetch_optional(&sql, &[]).await? else { return Ok(()) };
        match (holder.get::<i64>(0)?, holder.get::<Option<i64>>(1)?) {
            (_, Some(_)) => tracing::warn!("ended a writer that held the {name}'s lock in silence for {SILENCE_MAX}"),
            (pid, None) => tracing::warn!("waiting for the {name}'s lock, which PostgreSQL's process {pid} holds"),
        }
        Ok(())
    }

    /// For writes that need not wait for the lock's holder, where the store allows that.
    pub async fn begin(&self) -> Result<Tx> {
        Ok(Tx(ReadTx(match &self.pools {
            Pools::Sqlite { writer, .. } => Inner::Sqlite(writer.begin("BEGIN IMMEDIATE").await?),
            // Whatever the server's defaults: a snapshot older than the lock, or a commit that is not yet on disk,
            // would double or lose money. Any setting stricter than `off` is the administrator's to choose.
            // A plan made while a table was empty, even in the statement that fills it, would scan it as it grows.
            Pools::Postgres(pool) => Inner::Postgres(Box::new(
                pool.begin_writing(&format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED;
                     SET LOCAL idle_in_transaction_session_timeout = '{SILENCE_MAX}';
                     DISCARD PLANS; SET LOCAL enable_seqscan = off;
                     SELECT set_config('synchronous_commit', 'on', true)
                     WHERE current_setting('synchronous_commit') = 'off'"
                ))
                .await?,
            )),
        })))
    }

    /// A snapshot of a store whose tables may be swapped by one who first takes `table` from its readers.
    pub async fn begin_read_holding(&self, table: &str) -> Result<ReadTx> {
        let mut tx = Tx(self.begin_read().await?);
        if tx.dialect() == Dialect::Postgres {
            // A snapshot taken before a swap would see the new table as empty, so the lock comes first.
            tx.run(&format!("LOCK TABLE {table} IN ACCESS SHARE MODE")).await?;
        }
        Ok(tx.0)
    }

    /// One consistent view, however long it is read and whatever is written meanwhile.
    pub async fn begin_read(&self) -> Result<ReadTx> {
        Ok(ReadTx(match &self.pools {
            Pools::Sqlite { readers, .. } => Inner::Sqlite(readers.begin("BEGIN").await?),
            Pools::Postgres(pool) => {
                Inner::Postgres(Box::new(pool.begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?))
            }
        }))
    }

    /// `None` if another process holds it.
    pub async fn try_hold(&self, Lock { key, name }: Lock) -> Result<Option<HeldLock>> {
        match &self.pools {
            Pools::Sqlite { writer, .. } => {
                let path = &writer.path;
                let failed = |error| {
                    StoreError::Failed(Failure::Outage, format!("cannot lock {}-{name}: {error}", path.display()))
                };
                let mut beside = path.canonicalize().map_err(failed)?.into_os_string();
                beside.push(format!("-{name}"));
                let file = File::create(beside).map_err(failed)?;
                match file.try_lock() {
                    Ok(()) => Ok(Some(HeldLock::File(file))),
                    Err(TryLockError::WouldBlock) => Ok(None),
                    Err(TryLockError::Error(error)) => Err(failed(error)),
                }
            }
            Pools::Postgres(pool) => {
                let mut session = ReadTx(Inner::Postgres(Box::new(pool.apart().await?)));
                let locked =
                    session.exists(&format!("SELECT 1 WHERE pg_try_advisory_lock({key}, {SCHEMA_KEY})"), &[]).await?;
                Ok(locked.then_some(HeldLock::Session(session)))
            }
        }
    }
}

impl Locked {
    /// Shuts out snapshot readers until the commit, so that tables can be swapped.
    ///
    /// A request that queues behind a long reader would hold up every later reader too, so this gives up quickly and
    /// rolls back. Begin again later.
    pub async fn exclude_readers(self, tables: &[String]) -> Result<Option<Self>> {
        let tables = tables.join(", ");
        let lock = format!(
            "SET LOCAL lock_timeout = '100ms'; LOCK TABLE {tables} IN ACCESS EXCLUSIVE MODE; SET LOCAL lock_timeout = 0"
        );
        Ok(self.0.unless_lock_times_out(&lock).await?.map(Self))
    }
}

impl Tx {
    /// Waits for other transactions that have named the same thing, and keeps later ones waiting until the commit.
    pub async fn wait_for(&mut self, name: &str) -> Result<()> {
        match self.dialect() {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => {
                self.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", &[name.into()]).await.map(drop)
            }
        }
    }

    /// To follow a SELECT whose rows are about to change.
    pub fn for_update(&self) -> &'static str {
        if self.dialect() == Dialect::Sqlite { "" } else { "FOR NO KEY UPDATE" }
    }

    /// SQLite has one lock, which the transaction already holds.
    async fn unless_lock_times_out(mut self, lock: &str) -> Result<Option<Self>> {
        if self.dialect() == Dialect::Sqlite {
            return Ok(Some(self));
        }
        match self.run(lock).await {
            Err(StoreError::Failed(Failure::LockTimeout, _)) => self.0.close().await.map(|()| None),
            taken => taken.map(|()| Some(self)),
        }
    }
}
