//! PostgreSQL's connections. The driver's own pool knows one host, and keeps a connection that has gone bad.

mod address;
mod copy;
mod link;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

pub(crate) use self::{address::Address, copy::CopyIn, watch::Watch};
use self::{copy::Copying, link::Link};
use crate::{Failure, Result, StoreError};

/// Connections that writers leave free, since all the others may be waiting for locks.
const KEPT_FOR_READERS: usize = 4;

pub(crate) struct Pool {
    pub address: Address,
    schema: Option<&'static str>,
    turns: Arc<Semaphore>,
    writers_turns: Arc<Semaphore>,
    idle: Mutex<Vec<Link>>,
}

/// A connection in a transaction, which is rolled back when this is dropped.
pub(crate) struct Session {
    /// `None` during a COPY, and for good after one that has failed: no later call may succeed, least of all a commit.
    link: Option<Link>,
    copying: Option<Copying>,
    pool: Arc<Pool>,
    turn: Option<OwnedSemaphorePermit>,
    _writers_turn: Option<OwnedSemaphorePermit>,
}

impl Pool {
    /// Connects at once, so that a wrong address is known at the start.
    pub async fn open(address: Address, schema: Option<&'static str>, size: u32) -> Result<Arc<Self>> {
        let turns = Arc::new(Semaphore::new(size as usize));
        let writers_turns = Arc::new(Semaphore::new(size as usize - KEPT_FOR_READERS));
        let pool = Self { address, schema, turns, writers_turns, idle: Mutex::default() };
        let first = pool.connect().await?;
        let second = pool.connect().await.ok();
        if second.as_ref().is_some_and(|second| second.watch.pid == first.watch.pid) {
            let cause = "shares one session between connections; set its pooler to session mode";
            return Err(StoreError::Unsupported(format!("{} {cause}", pool.address.name)));
        }
        pool.idle().extend(second.into_iter().chain([first]));
        Ok(Arc::new(pool))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Link>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn connect(&self) -> Result<Link> {
        Link::open(&self.address, self.schema).await
    }

    async fn take(&self, turns: &Arc<Semaphore>) -> Result<Option<OwnedSemaphorePermit>> {
        let turn = timeout(self.address.connect_timeout, Arc::clone(turns).acquire_owned()).await;
        turn.map(Result::ok).map_err(|_| StoreError::Failed(Failure::Outage, "every connection is in use".into()))
    }

    pub async fn begin_writing(self: &Arc<Self>, begin: &str) -> Result<Session> {
        let writers_turn = self.take(&self.writers_turns).await?;
        let mut session = self.begin(begin).await?;
        session._writers_turn = writers_turn;
        Ok(session)
    }

    pub async fn begin(self: &Arc<Self>, begin: &str) -> Result<Session> {
        let turn = self.take(&self.turns).await?;
        let mut session = Session::new(self, self.idle().pop(), turn);
        // One that has been idle may have died meanwhile, and then the others have too.
        if session.link.is_none() || session.run(begin).await.inspect_err(|_| self.idle().clear()).is_err() {
            session.link = Some(self.connect().await?);
            session.run(begin).await?;
        }
        Ok(session)
    }

    /// A connection of its own, which ends with the session.
    pub async fn apart(self: &Arc<Self>) -> Result<Session> {
        Ok(Session::new(self, Some(self.connect().await?), None))
    }

    pub async fn close(&self) {
        let idle = std::mem::take(&mut *self.idle());
        for link in idle {
            timeout(self.address.connect_timeout, link.connection.close()).await.ok();
        }
    }
}

impl Session {
    fn new(pool: &Arc<Pool>, link: Option<Link>, turn: Option<OwnedSemaphorePermit>) -> Self {
        Self { link, copying: None, pool: Arc::clone(pool), turn, _writers_turn: None }
    }

    /// Every call on the connection must go through the watch.
    pub async fn parts(&mut self) -> Result<(&mut PgConnection, &mut Watch)> {
        self.finish_copy().await?;
        let Link { connection, watch } = self.link.as_mut().ok_or_else(insert_has_failed)?;
        Ok((connection, watch))
    }

    pub async fn start_copy(&mut self, table: &str, columns: &str) -> Result<CopyIn> {
        self.finish_copy().await?;
        let link = self.link.take().ok_or_else(insert_has_failed)?;
        let (copy, copying) = CopyIn::start(link, table, columns);
        self.copying = Some(copying);
        Ok(copy)
    }

    async fn finish_copy(&mut self) -> Result<()> {
        let Some(copying) = &mut self.copying else { return Ok(()) };
        let ended = copying.await;
        self.copying = None;
        let (link, copied) = ended.map_err(|_| insert_has_failed())?;
        if copied.is_ok() {
            self.link = Some(link);
        } else if link.watch.has_failed {
            self.pool.idle().clear();
        }
        copied
    }

    pub async fn run(&mut self, sql: &str) -> Result<()> {
        let (connection, watch) = self.parts().await?;
        watch.call(sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection)).await.map(drop)
    }

    /// `sql` ends the transaction.
    pub async fn end(mut self, sql: &str) -> Result<()> {
        self.run(sql).await?;
        self.pool.idle().extend(self.link.take());
        Ok(())
    }
}

fn insert_has_failed() -> StoreError {
    StoreError::Failed(Failure::Statement, "an insert of this transaction has failed".into())
}

impl Drop for Session {
    fn drop(&mut self) {
        // That closes its connection, as after any call that was given up.
        self.copying.iter().for_each(Copying::abort);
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
