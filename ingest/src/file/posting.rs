//! From files to the writer.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use kernel_kafka::Intake;
use wallet_events::{Message, Topic};
use wallet_posting::{BATCH_WEIGHT_MAX, Delivery, Writer, letters, weight};

use super::{FileError, Format, Input, Skipped, Summary, committing::Committer, tally::Tally};

/// The start of each batch is left for the writer to parse. That is little of a full batch, and most of a small one,
/// so a writer that has time to spare shares the work.
const UNPARSED_WEIGHT_MAX: usize = BATCH_WEIGHT_MAX / 40;

/// Posts everything in the files. When it returns, all that it counted is durable.
pub async fn ingest(
    writer: &mut Writer,
    inputs: impl Iterator<Item = Result<Input, FileError>> + Send + 'static,
    format: Format,
    mut on_skip: impl FnMut(Skipped) + Send + 'static,
) -> Result<Summary, FileError> {
    let (intake, reader) = (Arc::new(Intake::new(BATCH_WEIGHT_MAX)), format.reader);
    let queue = ClosesOnDrop(Arc::clone(&intake));
    // The reader frees what it made: the store would stand idle while the writer did.
    let (give_back, spent) = mpsc::channel();
    // Its own thread, so that parsing overlaps the commit before it.
    let reading = tokio::task::spawn_blocking(move || {
        let (queue, mut skipped_lines) = (queue, 0);
        for input in inputs {
            format.messages(input?, |record| {
                spent.try_iter().for_each(drop);
                match record {
                    // Only parsing tells how many operations a payout order is.
                    Ok(message) if message.topic != Topic::Payouts && queue.0.weight() < UNPARSED_WEIGHT_MAX => {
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
    let woken = writer.wake_overlooked().await?;
    let (mut committer, mut messages) = (Committer::new(writer, reader), 0);
    committer.tally.add(woken);
    while let Some(batch) = intake.0.take().await {
        let parse = |queued| match queued {
            Queued::Parsed(delivery) => delivery,
            Queued::Unparsed(message) => reader.read(message),
        };
        let batch: Vec<_> = batch.into_iter().map(parse).collect();
        messages += batch.len() as u64;
        committer.post(&batch, || intake.0.weight() >= BATCH_WEIGHT_MAX / 4).await?;
        give_back.send(batch).ok();
    }
    let skipped_lines = reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    let Tally { summary, letters: refused } = std::mem::take(&mut committer.tally);
    let mut tx = writer.books().snapshot().await?;
    let open_letters = letters::count_open(&mut tx, refused.into_iter().map(u64::cast_signed)).await?;
    Ok(Summary { messages, skipped_lines, open_letters, ..summary })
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
