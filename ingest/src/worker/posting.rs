//! Posts what the fetchers have queued, and moves the bookmarks in the same transaction.

use std::time::Duration;

use kernel_kafka::{Result, Step, advance_bookmarks};
use kernel_store::{Locked, StoreError};
use tokio::time::interval;
use wallet_posting::{Delivery, Input, Posted, Writer};

use super::{Context, metrics, spans};

const OVERLOOKED_LETTERS_PERIOD: Duration = Duration::from_secs(60);

pub(super) async fn run(context: &Context) -> Result<()> {
    let mut writer = Writer::new(context.db.clone());
    context.stop.run_until_cancelled(context.mirror_end.subscribe().wait_for(Option::is_some)).await;
    let mut overlooked = interval(OVERLOOKED_LETTERS_PERIOD);
    loop {
        let batch = tokio::select! {
            biased;
            () = context.stop.cancelled() => return Ok(()),
            _ = overlooked.tick() => Vec::new(),
            Some(batch) = context.intake.take() => batch.into_iter().map(Consumed).collect(),
        };
        let attempt = async || {
            writer.mirror_end = context.mirror_end.borrow().unwrap_or_default();
            Ok(post(&mut writer, &batch).await?)
        };
        let (posted, taken) = context.health.retry("posting", attempt).await?;
        batch.iter().for_each(|Consumed(step)| step.acknowledge());
        context.posted.notify_one();

        let deliveries = || taken.iter().filter_map(|step| step.delivery());
        metrics::posted(deliveries(), &posted);
        if context.worker.exports_spans {
            spans::export(taken.iter().filter_map(|step| Some((step.delivery()?, step.0.received_at))), &posted);
        }
    }
}

/// Also returns the steps that were this worker's to take.
async fn post<'a>(writer: &mut Writer, steps: &'a [Consumed]) -> Result<(Posted, Vec<&'a Consumed>), StoreError> {
    if steps.is_empty() { Ok((writer.wake_overlooked().await?, Vec::new())) } else { writer.post_from(steps).await }
}

struct Consumed(Step<Delivery>);

impl AsRef<Step<Delivery>> for Consumed {
    fn as_ref(&self) -> &Step<Delivery> {
        &self.0
    }
}

impl Input for Consumed {
    async fn take<'a>(tx: &mut Locked, steps: &'a [Self]) -> Result<Vec<&'a Self>, StoreError> {
        let taken =
            advance_bookmarks(tx, steps, |it: &Delivery| [it.message.key.as_deref(), it.message.value.as_deref()])
                .await?;
        for delivery in taken.iter().filter_map(|step| step.delivery()) {
            let order_kind = delivery.order_kind.map(|kind| kind.name());
            tracing::info!(source_id = delivery.id.map(display), order_kind, origin = %delivery.message.origin, "consumed");
        }
        Ok(taken)
    }

    fn delivery(&self) -> Option<&Delivery> {
        self.0.decoded.as_ref()
    }
}
