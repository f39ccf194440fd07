//! From files to the writer.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use kernel_kafka::Intake;
use kernel_messages::dump::{FileError, Input};
use kernel_store::{Dialect, Store, StoreError};
use wallet_events::{Message, Topic};
use wallet_posting::{BATCH_WEIGHT_MAX, Delivery, Writer, letters, logs_operations, weight};

use super::{Format, Skipped, Summary, committing::Committer, tally::Tally};

/// Unless the writer is behind, the start of each batch is left for it to parse. That is most of a small batch, so a
/// writer that has time to spare shares the work.
const UNPARSED_WEIGHT_MAX: usize = BATCH_WEIGHT_MAX / 40;
/// Of a batch that may share its transaction.
const LARGE_WEIGHT_MIN: usize = BATCH_WEIGHT_MAX / 8;
const SQLITE_CACHE_MEBIBYTES: u32 = 136;

/// Posts everything in the files. When it returns, all that it counted is durable.
pub async fn ingest(
    writer: &mut Writer,
    inputs: impl Iterator<Item = Result<Input, FileError>> + Send + 'static,
    format: Format,
    mut on_skip: impl FnMut(Skipped) + Send + 'static,
) -> Result<Summary, FileError> {
    let capacity = divide_memory(&writer.db().store).await?;
    let (intake, reader) = (Arc::new(Intake::new(capacity)), format.reader);
    let queue = ClosesOnDrop(Arc::clone(&intake));
    // The reader frees what it made: the store would stand idle while the writer did.
    let (give_back, spent) = mpsc::channel();
    let is_writer_behind = Arc::new(AtomicBool::new(false));
    let is_behind = Arc::clone(&is_writer_behind);
    // Its own thread, so that parsing overlaps the commit before it.
    let reading = tokio::task::spawn_blocking(move || {
        let (queue, mut skipped_lines) = (queue, 0);
        for input in inputs {
            format.messages(input?, |record| {
                spent.try_iter().for_each(drop);
                match record {
                    // Only parsing tells how many operations a payout order is.
                    Ok(message)
                        if message.topic != Topic::Payouts
                            && !is_behind.load(Relaxed)
                            && queue.0.weight() < UNPARSED_WEIGHT_MAX =>
                    {
                        queue.0.push(weight(&message, 1), Queued::Unparsed(message));
                    }
                    Ok(message) => {
                        let delivery = reader.read(message);
                        queue.0.push(delivery.weight(), Queued::Parsed(delivery));
                    }
                    Err(skipped) => {
                        skipped_lines += 1;
                        on_skip(skipped);
                    }
                }
                queue.0.wait_for_room(Duration::MAX)
            })?;
        }
        Ok::<_, FileError>(skipped_lines)
    });

    let intake = ClosesOnDrop(intake);
    let mut tally = Tally::default();
    tally.add(writer.wake_overlooked().await?);
    let (mut committer, mut messages) = (Committer::new(writer, reader, tally), 0);
    while let Some(batch) = intake.0.take().await {
        let parse = |queued| match queued {
            Queued::Parsed(delivery) => delivery,
            Queued::Unparsed(message) => reader.read(message),
        };
        let batch: Vec<_> = batch.into_iter().map(parse).collect();
        messages += batch.len() as u64;
        let weight: usize = batch.iter().map(Delivery::weight).sum();
        is_writer_behind.store(weight >= capacity, Relaxed);
        committer.post(&batch, weight >= LARGE_WEIGHT_MIN, || intake.0.weight() >= LARGE_WEIGHT_MIN).await?;
        give_back.send(batch).ok();
    }
    let Tally { summary, letters: refused } = committer.finish().await?;
    let skipped_lines = reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    let mut tx = writer.db().begin_read().await?;
    let open_letters = letters::count_open(&mut tx, refused.into_iter().map(u64::cast_signed)).await?;
    Ok(Summary { messages, skipped_lines, open_letters, ..summary })
}

/// Returns the weight of a full batch. Since batches share a transaction, SQLite has more use for memory as its cache,
/// which then holds the pages that they all change. PostgreSQL gains from larger batches.
async fn divide_memory(store: &Store) -> Result<usize, StoreError> {
    match store.dialect() {
        _ if logs_operations() => Ok(BATCH_WEIGHT_MAX),
        Dialect::Postgres => Ok(BATCH_WEIGHT_MAX / 3 * 4),
        Dialect::Sqlite => store.set_cache_size(SQLITE_CACHE_MEBIBYTES).await.map(|()| BATCH_WEIGHT_MAX / 4),
    }
}

enum Queued {
    Unparsed(Message),
    Parsed(Delivery),
}

/// Whichever side stops, for whatever reason, the other does not wait for it.
struct ClosesOnDrop(Arc<Intake<Queued>>);

impl Drop for ClosesOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}
