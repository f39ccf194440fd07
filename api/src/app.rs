//! What handlers share, and the limits on their three kinds of work.

use std::{sync::Arc, time::Duration};

use axum::{body::Bytes, extract::Request, http::StatusCode, middleware::Next, response::Response};
use kernel_http::{problem::Problem, server::apart, tokens::Verifier};
use kernel_store::ReadTx;
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use wallet_audit::act::Party;
use wallet_posting::{Reader, Writer};
use wallet_projections::WalletDb;

use crate::error::Result;

const READ_TIME_MAX: Duration = Duration::from_secs(10);
const WRITE_TIME_MAX: Duration = Duration::from_secs(60);
pub const HEAVY_TIME_MAX: Duration = Duration::from_secs(300);
/// Scans of the whole journal that may run at once. They leave the other connections to holders.
const HEAVY_AT_ONCE: usize = 2;
pub const UPLOAD_BYTES_MAX: usize = 16 << 20;
pub const UPLOAD_TIME_MAX: Duration = Duration::from_secs(60);
/// Files that may be arriving or in memory at once.
const UPLOADS_AT_ONCE: usize = 2;
const HEAVY_QUEUE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct App {
    pub db: WalletDb,
    pub reader: Reader,
    /// The platform, as an act names it.
    pub company: Party,
    pub verifier: Arc<Verifier>,
    /// The demo's bank statement.
    pub sample_statement: Option<Bytes>,
    standby: Option<WalletDb>,
    writer: Arc<Mutex<Writer>>,
    heavy: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

impl App {
    pub fn new(db: WalletDb, standby: Option<WalletDb>, reader: Reader, verifier: Verifier, company: Party) -> Self {
        Self {
            writer: Arc::new(Mutex::new(Writer::new(db.clone()))),
            db,
            standby,
            reader,
            company,
            verifier: Arc::new(verifier),
            sample_statement: None,
            heavy: Arc::new(Semaphore::new(HEAVY_AT_ONCE)),
            uploads: Arc::new(Semaphore::new(UPLOADS_AT_ONCE)),
        }
    }

    fn db_to_read(&self) -> WalletDb {
        self.standby.as_ref().filter(|_| ONLY_READS.try_get().unwrap_or(false)).unwrap_or(&self.db).clone()
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut ReadTx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let db = self.db_to_read();
        apart(READ_TIME_MAX, async move || work(&mut db.begin_read().await?).await).await
    }

    pub async fn read_heavy<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&mut ReadTx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = turn(&self.heavy, "other reports are being made; try again shortly").await?;
        let db = self.db_to_read();
        apart(HEAVY_TIME_MAX, async move || {
            // Held until the work ends, also if its caller has gone.
            let _turn = turn;
            work(&mut db.begin_read().await?).await
        })
        .await
    }

    /// To be taken before a file is read from its request, and held until the file is dropped.
    pub async fn upload_turn(&self) -> Result<OwnedSemaphorePermit> {
        turn(&self.uploads, "other files are being read; try again shortly").await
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

tokio::task_local! {
    static ONLY_READS: bool;
}

pub async fn read_from_standby(request: Request, next: Next) -> Response {
    ONLY_READS.scope(request.method().is_safe(), next.run(request)).await
}

async fn turn(turns: &Arc<Semaphore>, busy: &str) -> Result<OwnedSemaphorePermit> {
    let turn = timeout(HEAVY_QUEUE_TIME, Arc::clone(turns).acquire_owned()).await.ok().and_then(Result::ok);
    Ok(turn.ok_or_else(|| Problem::new(StatusCode::TOO_MANY_REQUESTS, busy))?)
}
