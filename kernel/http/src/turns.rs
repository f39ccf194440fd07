//! Work that only a few requests may do at once.

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use kernel_values::{Words, words};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::problem::{Problem, Result};

const QUEUE_TIME_MAX: Duration = Duration::from_secs(2);
const UPLOAD_TIME_MAX: Duration = Duration::from_secs(60);
/// Files that may be arriving or in memory at once.
const UPLOADS_AT_ONCE: usize = 2;

#[derive(Clone)]
pub struct Turns {
    free: Arc<Semaphore>,
    /// What someone is told who gets none.
    busy: Words,
}

#[derive(Clone)]
pub struct Uploads(Turns);

impl Turns {
    pub fn new(at_once: usize, busy: Words) -> Self {
        Self { free: Arc::new(Semaphore::new(at_once)), busy }
    }

    pub async fn take(&self) -> Result<OwnedSemaphorePermit> {
        let turn = timeout(QUEUE_TIME_MAX, Arc::clone(&self.free).acquire_owned()).await.ok().and_then(Result::ok);
        turn.ok_or_else(|| Problem::new(StatusCode::TOO_MANY_REQUESTS, self.busy))
    }
}

impl Default for Uploads {
    fn default() -> Self {
        Self(Turns::new(UPLOADS_AT_ONCE, words!("other-files-are-being-read")))
    }
}

impl Uploads {
    pub const BYTES_MAX: usize = 16 << 20;

    /// The turn is to be held until the file is dropped.
    pub async fn receive<T>(&self, reading: impl Future<Output = T>) -> Result<(T, OwnedSemaphorePermit)> {
        let turn = self.0.take().await?;
        let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, words!("file-took-more-than-minute"));
        Ok((timeout(UPLOAD_TIME_MAX, reading).await.map_err(too_slow)?, turn))
    }
}
