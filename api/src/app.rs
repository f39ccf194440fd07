//! What handlers share, and the limits on their three kinds of work.

use std::{sync::Arc, time::Duration};

use axum::{body::Bytes, extract::Request, middleware::Next, response::Response};
use kernel_http::{Turns, Uploads, problem::Problem, server::apart, tokens::Verifier};
use kernel_sheets::act::Party;
use kernel_store::ReadTx;
use kernel_values::words;
use tokio::{sync::Mutex, time::timeout};
use wallet_audit::seal::Seal;
use wallet_domain::Person;
use wallet_operations::Step;
use wallet_posting::{Export, Reader, Writer, periods::Close, step::Mode};
use wallet_projections::WalletDb;

use crate::error::Result;

const READ_TIME_MAX: Duration = Duration::from_secs(10);
const WRITE_TIME_MAX: Duration = Duration::from_secs(60);
const HEAVY_TIME_MAX: Duration = Duration::from_secs(300);
/// Scans of the whole journal that may run at once. They leave the other connections to holders.
const HEAVY_AT_ONCE: usize = 2;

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
    heavy: Turns,
    pub uploads: Uploads,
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
            heavy: Turns::new(HEAVY_AT_ONCE, words!("other-reports-are-being-made")),
            uploads: Uploads::default(),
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
        let db = self.db_to_read();
        self.in_turn(async move || work(&mut db.begin_read().await?).await).await
    }

    async fn in_turn<T: Send + 'static>(&self, work: impl AsyncFnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let _turn = self.heavy.take().await?;
        apart(HEAVY_TIME_MAX, work).await
    }

    /// Plans or commits what a person asks for. A heavy request has a writer of its own, so that others need not wait.
    pub async fn take<R: wallet_operations::Request>(&self, person: Person, request: R, mode: Mode) -> Result<R::Plan> {
        let (db, reader, is_heavy) = (self.db.clone(), self.reader, request.is_heavy());
        let take = async move |writer: &mut Writer| Ok(Step::new(writer, &person, mode, reader).take(request).await?);
        if is_heavy {
            self.in_turn(async move || take(&mut Writer::new(db)).await).await
        } else {
            self.write(take).await
        }
    }

    pub async fn record(&self, export: Export) -> Result<()> {
        self.write(async move |writer| Ok(export.record(writer.db()).await?)).await
    }

    pub async fn seal(&self, close: Close, actor: &str) -> Result<Seal> {
        let seal = self.read_heavy(async move |tx| Ok(Seal::of_close(tx, &close).await?)).await?;
        self.record(seal.export(actor)?).await.map(|()| seal)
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
