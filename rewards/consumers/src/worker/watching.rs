//! Looks at the store now and then, for the gauges.

use std::time::{Duration, Instant};

use kernel_kafka::Result;
use kernel_store::Database;
use rewards_storage::status::Status;

use super::{Context, metrics};

const PERIOD: Duration = Duration::from_millis(500);

pub(super) async fn run(context: &Context) -> Result<()> {
    let watch = async {
        loop {
            let took = context.health.retry("watching", async || look(context).await).await?;
            // Counting takes longer in a large store, and must leave the server to the consumer.
            let pause = (took * 50).clamp(PERIOD, PERIOD * 20);
            tokio::time::sleep(pause).await;
        }
    };
    context.stop.run_until_cancelled(watch).await.unwrap_or(Ok(()))
}

/// Returns how long it took.
async fn look(context: &Context) -> Result<Duration> {
    let started = Instant::now();
    let status = Status::read(&mut context.service.db.begin_read().await?).await?;
    metrics::status(&status, context.progress.behind(), context.health.unread_topics());
    Ok(started.elapsed())
}
