//! A worker's tasks. Each has a thread, since calls to Kafka block and deciding a batch takes a while.

use std::{sync::Arc, time::Duration};

use kernel_store::Store;
use tokio::{runtime::Handle, task::JoinSet};
use tokio_util::sync::CancellationToken;

use crate::Result;

/// Whatever has not ended by then is abandoned, which loses nothing.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(8);

pub struct Tasks<Context> {
    context: Arc<Context>,
    running: JoinSet<Result<()>>,
}

impl<Context: Send + Sync + 'static> Tasks<Context> {
    pub fn sharing(context: Context) -> Self {
        Self { context: Arc::new(context), running: JoinSet::new() }
    }

    pub fn start(&mut self, task: impl AsyncFnOnce(&Context) -> Result<()> + Send + 'static) {
        let context = Arc::clone(&self.context);
        self.running.spawn_blocking(move || Handle::current().block_on(task(&context)));
    }

    /// Runs until `stop`, or until a task ends, which stops the others. Then closes the store.
    pub async fn run(mut self, stop: &CancellationToken, store: &Store) -> Result<()> {
        let first = stop.run_until_cancelled(self.running.join_next()).await.flatten();
        stop.cancel();
        let finish = async {
            while self.running.join_next().await.is_some() {}
            store.close().await;
        };
        tokio::time::timeout(SHUTDOWN_PATIENCE, finish).await.ok();
        first.map_or(Ok(()), |ended| ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }
}
