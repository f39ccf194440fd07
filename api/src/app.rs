//! What handlers share, and the limits on their three kinds of work.

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use kernel_http::{problem::Problem, tokens::Verifier};
use kernel_store::Snapshot;
use tokio::{
    runtime::Handle,
    sync::{Mutex, Semaphore},
    time::timeout,
};
use wallet_posting::{Reader, Writer};
use wallet_projections::Books;

use crate::error::Result;

const READ_TIME_MAX: Duration = Duration::from_secs(10);
const WRITE_TIME_MAX: Duration = Duration::from_secs(60);
pub const HEAVY_TIME_MAX: Duration = Duration::from_secs(300);
/// Scans of the whole journal that may run at once. They leave the other connections to holders.
const HEAVY_AT_ONCE: usize = 2;
const HEAVY_QUEUE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct App {
    pub books: Books,
    pub reader: Reader,
    pub verifier: Arc<Verifier>,
    /// Offered on the sign-in page of the demo.
    pub demo_token: Option<Arc<str>>,
    writer: Arc<Mutex<Writer>>,
    heavy: Arc<Semaphore>,
}

impl App {
    pub fn new(books: Books, reader: Reader, verifier: Verifier, demo_token: Option<String>) -> Self {
        let (writer, heavy) =
            (Arc::new(Mutex::new(Writer::new(books.clone()))), Arc::new(Semaphore::new(HEAVY_AT_ONCE)));
        Self { books, reader, verifier: Arc::new(verifier), demo_token: demo_token.map(Into::into), writer, heavy }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Snapshot) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let books = self.books.clone();
        apart(READ_TIME_MAX, async move || work(&mut books.snapshot().await?).await).await
    }

    pub async fn read_heavy<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Snapshot) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Ok(Ok(turn)) = timeout(HEAVY_QUEUE_TIME, Arc::clone(&self.heavy).acquire_owned()).await else {
            return Err(
                Problem::new(StatusCode::TOO_MANY_REQUESTS, "other reports are being made; try again shortly").into()
            );
        };
        let books = self.books.clone();
        apart(HEAVY_TIME_MAX, async move || {
            // Held until the work ends, also if its caller has gone.
            let _turn = turn;
            work(&mut books.snapshot().await?).await
        })
        .await
    }

    /// One at a time, so that those who wait for the journal's lock hold no connections.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut Writer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut writer =
            timeout(WRITE_TIME_MAX, Arc::clone(&self.writer).lock_owned()).await.map_err(|_| Problem::too_slow())?;
        apart(WRITE_TIME_MAX, async move || work(&mut writer).await).await
    }
}

/// On a thread of its own, so that a report that keeps a processor busy holds up no other request.
async fn apart<T: Send + 'static>(
    limit: Duration,
    work: impl AsyncFnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let finished = tokio::task::spawn_blocking(move || Handle::current().block_on(timeout(limit, work()))).await;
    finished.map_err(Problem::internal)?.map_err(|_| Problem::too_slow())?
}
