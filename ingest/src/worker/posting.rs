//! Posts what the fetchers have queued, and moves the bookmarks in the same transaction.

use std::time::Duration;

use kernel_kafka::{Result, Step, advance_bookmarks};
use kernel_store::{Locked, StoreError};
use tokio::time::interval;
use wallet_posting::{Delivery, Writer};

use super::{Context, metrics, spans};
use crate::pipeline::{Committed, Input, Pipeline};

const OVERLOOKED_LETTERS_PERIOD: Duration = Duration::from_secs(60);

pub(super) async fn run(context: &Context) -> Result<()> {
    let mut writer = Writer::new(context.db.clone());
    let mut pipeline = Pipeline::new(&mut writer, &context.intake);
    context.stop.run_until_cancelled(context.mirror_end.subscribe().wait_for(Option::is_some)).await;
    let mut overlooked = interval(OVERLOOKED_LETTERS_PERIOD);
    loop {
        let mut steps = tokio::select! {
            biased;
            () = context.stop.cancelled() => break,
            _ = overlooked.tick() => Vec::new(),
            Some(steps) = context.intake.take() => steps,
        };
        let attempt = async || {
            pipeline.writer.mirror_end = context.mirror_end.borrow().unwrap_or_default();
            if steps.is_empty() {
                tell(context, &Committed::woken(pipeline.writer.wake_overlooked().await?));
            } else {
                pipeline.post(&mut steps, |committed| tell(context, committed)).await?;
            }
            Ok(())
        };
        context.health.retry("posting", attempt).await?;
    }
    pipeline.finish_logging().await;
    Ok(())
}

fn tell(context: &Context, committed: &Committed<Step<Delivery>>) {
    committed.inputs.iter().for_each(Step::acknowledge);
    context.posted.notify_one();
    metrics::posted(committed.delivered().map(|(_, delivery)| delivery), &committed.posted);
    if context.worker.exports_spans {
        spans::export(committed.delivered().map(|(step, delivery)| (delivery, step.received_at)), &committed.posted);
    }
}

impl Input for Step<Delivery> {
    fn delivery(&self) -> Option<&Delivery> {
        self.decoded.as_ref()
    }

    async fn claim(tx: &mut Locked, steps: &[Self]) -> Result<Vec<bool>, StoreError> {
        advance_bookmarks(tx, steps, |it| [it.message.key.as_deref(), it.message.value.as_deref()]).await
    }
}
