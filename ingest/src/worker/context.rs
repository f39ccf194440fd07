use std::sync::Arc;

use kernel_kafka::{Intake, Progress, Result, Step, health::Health};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use wallet_posting::{Delivery, letters::alerts::Overdue};
use wallet_projections::WalletDb;

use super::Worker;

/// What the worker's tasks share.
pub(super) struct Context {
    pub worker: Worker,
    pub db: WalletDb,
    pub health: Arc<Health>,
    pub intake: Arc<Intake<Step<Delivery>>>,
    /// Its milestones are the letters that had been made by each moment.
    pub progress: Progress<Overdue>,
    /// Saves the publisher its wait for the next look at the journal.
    pub posted: Notify,
    /// Where the mirror is known to end. `None` until it has been looked at.
    pub mirror_end: watch::Sender<Option<i64>>,
    pub stop: CancellationToken,
}

impl Context {
    /// Runs work that is safe to break off at any point, until the worker stops.
    pub async fn until_stopped(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        self.stop.run_until_cancelled(work).await.unwrap_or(Ok(()))
    }
}
