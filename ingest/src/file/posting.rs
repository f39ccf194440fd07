//! From files to the pipeline.

use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use kernel_kafka::Intake;
use kernel_messages::dump::{FileError, Input};
use kernel_store::{Locked, StoreError};
use wallet_posting::{Delivery, Writer, letters};

use super::{Format, Skipped, Summary, tally::Tally};
use crate::pipeline::{self, Committed, Pipeline};

/// Posts everything in the files. When it returns, all that it counted is durable.
pub async fn ingest(
    writer: &mut Writer,
    inputs: impl Iterator<Item = Result<Input, FileError>> + Send + 'static,
    format: Format,
    mut on_skip: impl FnMut(Skipped) + Send + 'static,
) -> Result<Summary, FileError> {
    let (queue, intake) = Queue::pair();
    let reading = tokio::task::spawn_blocking(move || {
        let mut skipped_lines = 0;
        for input in inputs {
            format.read(input?, |record| match record {
                Ok(delivery) => queue.push(delivery),
                Err(skipped) => {
                    skipped_lines += 1;
                    on_skip(skipped);
                    true
                }
            })?;
        }
        Ok::<_, FileError>(skipped_lines)
    });

    let mut tally = Tally::default();
    tally.add(&Committed::woken(writer.wake_overlooked().await?));
    intake.post(writer, |committed| tally.add(committed)).await?;
    let skipped_lines = reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    let mut tx = writer.db().begin_read().await?;
    let open_letters = letters::count_open(&mut tx, tally.letters.into_iter().map(u64::cast_signed)).await?;
    Ok(Summary { skipped_lines, open_letters, ..tally.summary })
}

/// Rides out a dropped connection or a quick restart. A longer outage is the caller's to hear of.
async fn post(
    pipeline: &mut Pipeline<'_, Delivery>,
    mut deliveries: Vec<Delivery>,
    mut done: impl FnMut(&Committed<Delivery>),
) -> Result<(), StoreError> {
    let mut pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(4).build();
    loop {
        match (pipeline.post(&mut deliveries, &mut done).await, pauses.next()) {
            (Err(error), Some(pause)) if error.is_outage() => {
                tracing::warn!("{error}; trying again");
                tokio::time::sleep(pause).await;
            }
            (result, _) => return result,
        }
    }
}

impl pipeline::Input for Delivery {
    fn delivery(&self) -> Option<&Delivery> {
        Some(self)
    }

    async fn claim(_: &mut Locked, deliveries: &[Self]) -> Result<Vec<bool>, StoreError> {
        Ok(vec![true; deliveries.len()])
    }
}

/// One end of an intake. Whichever side stops, for whatever reason, the other does not wait for it.
pub(super) struct Queue(Arc<Intake<Delivery>>);

impl Queue {
    pub fn pair() -> (Self, Self) {
        let intake = Arc::new(pipeline::intake());
        (Self(Arc::clone(&intake)), Self(intake))
    }

    /// Waits while it is full. Says whether the other end is still there.
    pub fn push(&self, delivery: Delivery) -> bool {
        self.0.push(delivery.weight(), delivery);
        self.0.wait_for_room(Duration::MAX)
    }

    /// All that comes, until the other end is dropped.
    pub async fn post(self, writer: &mut Writer, mut done: impl FnMut(&Committed<Delivery>)) -> Result<(), StoreError> {
        let mut pipeline = Pipeline::new(writer, &self.0);
        while let Some(deliveries) = self.0.take().await {
            post(&mut pipeline, deliveries, &mut done).await?;
        }
        pipeline.finish_logging().await;
        Ok(())
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.0.close();
    }
}
