//! Posts what the fetchers have queued, and moves the bookmarks in the same transaction.

use std::time::Duration;

use kernel_kafka::{Result, Step, advance_bookmarks};
use kernel_store::{Failure, StoreError};
use tokio::time::{interval, timeout};
use wallet_posting::{Delivery, Posted, Writer};

use super::{Context, metrics, spans};

/// A connection that has gone silent is given up after this long. Posting again is always safe.
const ATTEMPT_TIME_MAX: Duration = Duration::from_secs(120);
const OVERLOOKED_LETTERS_PERIOD: Duration = Duration::from_secs(60);

pub(super) async fn run(context: &Context) -> Result<()> {
    let mut writer = Writer::new(context.books.clone());
    let mut overlooked = interval(OVERLOOKED_LETTERS_PERIOD);
    loop {
        let batch = tokio::select! {
            biased;
            () = context.stop.cancelled() => return Ok(()),
            _ = overlooked.tick() => Vec::new(),
            Some(batch) = context.intake.take() => batch,
        };
        let attempt = async || {
            let silent = |_| StoreError::Failed(Failure::Outage, "it has not answered for two minutes".into());
            Ok(timeout(ATTEMPT_TIME_MAX, post(&mut writer, &batch)).await.map_err(silent)??)
        };
        let (posted, taken) = context.health.retry("posting", attempt).await?;
        batch.iter().for_each(Step::acknowledge);
        context.posted.notify_one();

        let deliveries = || taken.iter().filter_map(|step| step.decoded.as_ref());
        metrics::posted(deliveries(), &posted);
        if context.worker.exports_spans {
            spans::export(taken.iter().filter_map(|step| Some((step.decoded.as_ref()?, step.received_at))), &posted);
        }
    }
}

/// Also returns the steps that were this worker's to take.
async fn post<'a>(
    writer: &mut Writer,
    steps: &'a [Step<Delivery>],
) -> Result<(Posted, Vec<&'a Step<Delivery>>), StoreError> {
    let mut taken = Vec::new();
    if steps.is_empty() {
        return Ok((writer.wake_overlooked().await?, taken));
    }
    let posting = writer.post_chosen(async |tx| {
        taken = advance_bookmarks(tx, steps, |it| [it.message.key.as_deref(), it.message.value.as_deref()]).await?;
        let deliveries: Vec<_> = taken.iter().filter_map(|step| step.decoded.as_ref()).collect();
        for delivery in &deliveries {
            tracing::info!(source_id = delivery.id.map(display), origin = %delivery.message.origin, "consumed");
        }
        Ok(deliveries)
    });
    Ok((posting.await?, taken))
}
