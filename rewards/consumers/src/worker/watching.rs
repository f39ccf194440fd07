//! Looks at the store now and then: for the gauges, and for whether deals must wait for bonds.

use std::time::Duration;

use kernel_kafka::Result;
use kernel_store::Database;
use rewards_domain::Timestamp;
use rewards_messages::Topic;
use rewards_storage::status::Status;

use super::{Context, metrics};

const PERIOD: Duration = Duration::from_millis(500);

pub(super) async fn run(context: &Context) -> Result<()> {
    let started_at = kernel_values::now();
    let watch = async {
        loop {
            context.health.retry("watching", async || look(context, started_at).await).await?;
            tokio::time::sleep(PERIOD).await;
        }
    };
    context.stop.run_until_cancelled(watch).await.unwrap_or(Ok(()))
}

async fn look(context: &Context, started_at: Timestamp) -> Result<()> {
    let status = Status::read(&mut context.service.db.snapshot().await?).await?;
    let (readings, topic) = (&status.readings, context.worker.kafka.topic(Topic::Bonds.name()));
    let mut bonds = readings.partitions.iter().filter(|(partition, _)| partition.topic == topic).peekable();
    let has_bonds = readings.ends_seen_at >= Some(started_at)
        && bonds.peek().is_some()
        && bonds.all(|(_, reading)| reading.lag() == Some(0) && reading.fault.is_none());
    context.has_bonds.send_replace(has_bonds);
    metrics::status(&status, context.progress.behind(), context.health.unread_topics());
    Ok(())
}
