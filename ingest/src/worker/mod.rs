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

use std::{sync::Arc, time::Duration};

use kernel_kafka::{
    Intake, Producer, Progress, Result,
    health::{Health, STORE},
};
use kernel_store::Access;
use tokio::{
    runtime::Handle,
    sync::{Notify, watch},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;
use wallet_journal::mirror::Stream;
use wallet_posting::BATCH_WEIGHT_MAX;
use wallet_projections::Books;

use self::context::Context;
pub use self::settings::{KafkaSettings, Publishing, Worker};

/// Whatever has not ended by then is abandoned, which loses nothing.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(8);

impl Worker {
    /// Runs until `stop`, or until something is wrong that no retry can mend.
    pub async fn run(self, mirror: Option<Stream>, health: Arc<Health>, stop: CancellationToken) -> Result<()> {
        metrics::describe();
        if self.publishing.is_some() {
            // A wrong setting must not wait to be found until this worker takes over.
            Producer::new(&self.kafka.connection, true)?;
        }
        let open = async || Ok(Books::open(&self.store_url, Access::Write).await?);
        let Some(books) = stop.run_until_cancelled(health.retry(STORE, open)).await.transpose()? else {
            return Ok(());
        };
        let (intake, progress, posted) = (Arc::new(Intake::new(BATCH_WEIGHT_MAX)), Progress::default(), Notify::new());
        let mirror_end = watch::Sender::new(mirror.is_none().then_some(0));
        let context =
            Arc::new(Context { worker: self, books, health, intake, progress, posted, mirror_end, stop: stop.clone() });

        let mut tasks = JoinSet::new();
        start(&context, &mut tasks, consuming::run);
        start(&context, &mut tasks, posting::run);
        start(&context, &mut tasks, raising::run);
        start(&context, &mut tasks, publishing::run);
        if let Some(stream) = mirror {
            start(&context, &mut tasks, async |context| mirroring::run(context, stream).await);
        }
        let first = stop.run_until_cancelled(tasks.join_next()).await.flatten();
        stop.cancel();
        let finish = async {
            while tasks.join_next().await.is_some() {}
            context.books.store.close().await;
        };
        tokio::time::timeout(SHUTDOWN_PATIENCE, finish).await.ok();
        first.map_or(Ok(()), |ended| ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }
}

/// A thread for each task, since calls to Kafka block and deciding a batch takes a while.
fn start(
    context: &Arc<Context>,
    tasks: &mut JoinSet<Result<()>>,
    task: impl AsyncFnOnce(&Context) -> Result<()> + Send + 'static,
) {
    let context = Arc::clone(context);
    tasks.spawn_blocking(move || Handle::current().block_on(task(&context)));
}
