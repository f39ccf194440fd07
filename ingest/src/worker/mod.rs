//! The worker: several tasks that run side by side, each trying again by itself when the store or Kafka fails.

mod consuming;
mod context;
mod copies;
mod metrics;
mod mirroring;
mod notifications;
mod posting;
mod publishing;
mod raising;
mod settings;
mod spans;

use std::sync::Arc;

use kernel_kafka::{
    Producer, Progress, Result, Tasks,
    health::{Health, STORE},
};
use kernel_store::Access;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use wallet_journal::mirror::Stream;
use wallet_projections::WalletDb;

use self::context::Context;
pub use self::settings::{KafkaSettings, Publishing, Worker};
use crate::pipeline;

impl Worker {
    /// Runs until `stop`, or until something is wrong that no retry can mend.
    pub async fn run(self, mirror: Option<Stream>, health: Arc<Health>, stop: CancellationToken) -> Result<()> {
        metrics::describe();
        if self.publishing.is_some() {
            // A wrong setting must not wait to be found until this worker takes over.
            let producer = Producer::new(&self.kafka.connection, true)?;
            tokio::task::spawn_blocking(|| drop(producer));
        }
        let open = async || Ok(WalletDb::open(&self.store_url, Access::Write).await?);
        let Some(db) = stop.run_until_cancelled(health.retry(STORE, open)).await.transpose()? else {
            return Ok(());
        };
        let (intake, progress, posted) = (Arc::new(pipeline::intake()), Progress::default(), Notify::new());
        let mirror_end = watch::Sender::new(mirror.is_none().then_some(0));
        let store = db.store.clone();
        let mut tasks = Tasks::sharing(Context {
            worker: self,
            db,
            health,
            intake,
            progress,
            posted,
            mirror_end,
            stop: stop.clone(),
        });
        tasks.start(consuming::run);
        tasks.start(posting::run);
        tasks.start(raising::run);
        tasks.start(publishing::run);
        if let Some(stream) = mirror {
            tasks.start(async |context| mirroring::run(context, stream).await);
        }
        tasks.run(&stop, &store).await
    }
}
