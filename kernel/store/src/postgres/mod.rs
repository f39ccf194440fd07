//! PostgreSQL's connections. The driver's own pool knows one host, and keeps a connection that has gone bad.

mod address;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, postgres::PgConnectOptions};
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use self::address::Target;
pub(crate) use self::{address::Address, watch::Watch};
use crate::{Failure, Result, StoreError, error::message_of};

const VERSION_MIN: i32 = 15;
const SETTINGS: [(&str, &str); 5] = [
    // Every join here looks keys up in an index. Left alone, the planner scans a growing table per batch.
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("plan_cache_mode", "force_custom_plan"),
    ("jit", "off"),
    ("client_min_messages", "warning"),
];
/// The server's limits are meant for people's queries, and would fail a rebuild or a large batch. The URL's own stay.
const GREETING: &str = "
    SELECT pg_backend_pid(), CAST(current_setting('server_version_num') AS int) / 10000, pg_is_in_recovery(),
           current_setting('transaction_read_only') = 'on', count(set_config(name, '0', false))
    FROM pg_settings WHERE source <> 'client' AND name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout',
                                                           'idle_session_timeout', 'idle_in_transaction_session_timeout')";

pub(crate) struct Pool {
    pub address: Address,
    turns: Arc<Semaphore>,
    idle: Mutex<Vec<Link>>,
}

struct Link {
    connection: PgConnection,
    watch: Watch,
}

/// A connection in a transaction, which is rolled back when this is dropped.
pub(crate) struct Session {
    link: Option<Link>,
    pool: Arc<Pool>,
    turn: Option<OwnedSemaphorePermit>,
}

impl Pool {
    /// Connects once, so that a wrong address is known at the start.
    pub async fn open(mut address: Address, size: u32) -> Result<Arc<Self>> {
        address.hosts =
            address.hosts.into_iter().map(|host| host.disable_statement_logging().options(SETTINGS)).collect();
        let pool = Self { address, turns: Arc::new(Semaphore::new(size as usize)), idle: Mutex::default() };
        let first = pool.connect().await?;
        pool.idle().push(first);
        Ok(Arc::new(pool))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Link>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// To the first host that answers and is of the wanted kind.
    async fn connect(&self) -> Result<Link> {
        let Address { hosts, target, connect_timeout, name } = &self.address;
        let (mut causes, mut second_best) = (Vec::new(), None);
        for host in hosts {
            let greeted = timeout(*connect_timeout, greet(host))
                .await
                .unwrap_or_else(|elapsed| Err(sqlx::Error::Io(elapsed.into())));
            let cause = match greeted {
                Ok((_, version, ..)) if version < VERSION_MIN => {
                    return Err(StoreError::Unsupported(format!(
                        "{name} is PostgreSQL {version}; it takes {VERSION_MIN} or later"
                    )));
                }
                Ok((link, _, is_standby, is_read_only)) if target.accepts(is_standby, is_read_only) => return Ok(link),
                Ok((link, ..)) => {
                    second_best = second_best
                        .or(Some(link).filter(|_| matches!(target, Target::PreferPrimary | Target::PreferStandby)));
                    format!("it is not {target}")
                }
                Err(error) => message_of(&error),
            };
            causes.push(if hosts.len() > 1 {
                format!("{}:{}: {cause}", host.get_host(), host.get_port())
            } else {
                cause
            });
        }
        second_best.ok_or_else(|| StoreError::Unreachable { store: name.clone(), cause: causes.join("; ") })
    }

    pub async fn begin(self: &Arc<Self>, begin: &str) -> Result<Session> {
        let busy = |_| StoreError::Failed(Failure::Outage, "every connection is in use".into());
        let turn =
            timeout(self.address.connect_timeout, Arc::clone(&self.turns).acquire_owned()).await.map_err(busy)?;
        let mut session = Session { link: self.idle().pop(), pool: Arc::clone(self), turn: turn.ok() };
        // One that has been idle may have died meanwhile, and then the others have too.
        if session.link.is_none() || session.run(begin).await.inspect_err(|_| self.idle().clear()).is_err() {
            session.link = Some(self.connect().await?);
            session.run(begin).await?;
        }
        Ok(session)
    }

    /// A connection of its own, which ends with the session.
    pub async fn apart(self: &Arc<Self>) -> Result<Session> {
        Ok(Session { link: Some(self.connect().await?), pool: Arc::clone(self), turn: None })
    }

    pub async fn close(&self) {
        let idle = std::mem::take(&mut *self.idle());
        for link in idle {
            timeout(self.address.connect_timeout, link.connection.close()).await.ok();
        }
    }
}

/// With the server's major version, and whether it is a standby and whether it is read-only.
async fn greet(host: &PgConnectOptions) -> sqlx::Result<(Link, i32, bool, bool)> {
    let mut connection = host.connect().await?;
    let (pid, version, is_standby, is_read_only, _): (i32, _, _, _, i64) =
        sqlx::query_as(GREETING).fetch_one(&mut connection).await?;
    Ok((Link { connection, watch: Watch::new(host.clone(), pid) }, version, is_standby, is_read_only))
}

impl Session {
    /// Every call on the connection must go through the watch.
    pub fn parts(&mut self) -> (&mut PgConnection, &mut Watch) {
        let Link { connection, watch } = self.link.as_mut().expect("a session that has begun has a connection");
        (connection, watch)
    }

    pub async fn run(&mut self, sql: &str) -> Result<()> {
        let (connection, watch) = self.parts();
        watch.call(sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection)).await.map(drop)
    }

    /// `sql` ends the transaction.
    pub async fn end(mut self, sql: &str) -> Result<()> {
        self.run(sql).await?;
        self.pool.idle().extend(self.link.take());
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let (Some(mut link), Some(turn), Ok(runtime)) = (self.link.take(), self.turn.take(), Handle::try_current())
        else {
            return;
        };
        let pool = Arc::clone(&self.pool);
        if link.watch.has_failed {
            // The server may have gone, or become read-only, and the idle connections lead to it too.
            pool.idle().clear();
        } else if !link.watch.is_in_a_call {
            runtime.spawn(async move {
                if link.watch.call(sqlx::raw_sql("ROLLBACK").execute(&mut link.connection)).await.is_ok() {
                    pool.idle().push(link);
                }
                drop(turn);
            });
        }
    }
}
