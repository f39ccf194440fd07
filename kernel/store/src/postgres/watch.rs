//! The deadline of every call. A statement may rightly take an hour, so the server is asked whether it is still at work.

use std::{sync::Arc, time::Duration};

use sqlx::{ConnectOptions, Connection, postgres::PgConnectOptions};
use tokio::time::{sleep, timeout};

use crate::{Failure, Result, StoreError};

/// A call that has had no answer for this long is asked about, and again after as long.
const SILENCE_MAX: Duration = Duration::from_secs(10);
const ASKING_TIME_MAX: Duration = Duration::from_secs(10);
/// For an answer that was already on its way.
const GRACE: Duration = Duration::from_secs(2);

pub struct Watch {
    host: Arc<PgConnectOptions>,
    /// Of the server's process.
    pub pid: i32,
    pub has_failed: bool,
    /// Still set after a call that was given up, whose answer may yet come.
    pub is_in_a_call: bool,
}

impl Watch {
    pub(super) fn new(host: PgConnectOptions, pid: i32) -> Self {
        Self { host: Arc::new(host), pid, has_failed: false, is_in_a_call: false }
    }

    pub async fn call<T>(&mut self, call: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        self.is_in_a_call = true;
        let answer = tokio::select! {
            biased;
            answer = call => answer.map_err(StoreError::from),
            () = until_dead(&self.host, self.pid) => Err(StoreError::Failed(Failure::Outage, "the connection has gone silent".into())),
        };
        self.is_in_a_call = false;
        self.has_failed |= matches!(answer, Err(StoreError::Failed(Failure::Outage | Failure::Denied, _)));
        answer
    }
}

async fn until_dead(host: &PgConnectOptions, pid: i32) {
    loop {
        sleep(SILENCE_MAX).await;
        // A server that turns the question away, as when it is full, is at least alive.
        match timeout(ASKING_TIME_MAX, Box::pin(is_at_work(host, pid))).await {
            Ok(Ok(true) | Err(sqlx::Error::Database(_))) => {}
            Ok(Ok(false) | Err(_)) | Err(_) => return sleep(GRACE).await,
        }
    }
}

async fn is_at_work(host: &PgConnectOptions, pid: i32) -> sqlx::Result<bool> {
    let sql = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pid = $1 AND state IN ('active', 'disabled')
                                                           AND wait_event_type IS DISTINCT FROM 'Client')";
    let mut connection = host.connect().await?;
    let answer = sqlx::query_scalar(sql).bind(pid).fetch_one(&mut connection).await?;
    connection.close().await.map(|()| answer)
}
