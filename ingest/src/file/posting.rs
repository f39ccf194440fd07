//! From files to the writer.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use foldhash::HashSet;
use kernel_kafka::Intake;
use kernel_store::StoreError;
use wallet_events::{Message, Topic};
use wallet_posting::{BATCH_WEIGHT_MAX, Delivery, Outcome, Posted, Writer, letters, weight};

use super::{FileError, Format, Input, Skipped};

/// The start of each batch is left for the writer to parse. That is little of a full batch, and most of a small one,
/// so a writer that has time to spare shares the work.
const UNPARSED_WEIGHT_MAX: usize = BATCH_WEIGHT_MAX / 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub messages: u64,
    /// Facts appended, with those that earlier waiting letters became.
    pub posted: u64,
    pub duplicates: u64,
    pub ignored: u64,
    /// Operations that a dismissed letter stands for.
    pub dismissed: u64,
    /// The letters of these files' operations that are open at the end.
    pub open_letters: i64,
    pub skipped_lines: u64,
}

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
    let mut tally = Tally::default();
    tally.add(writer.wake_overlooked().await?);
    while let Some(batch) = intake.0.take().await {
        let parse = |queued| match queued {
            Queued::Parsed(delivery) => delivery,
            Queued::Unparsed(message) => reader.read(message),
        };
        let batch: Vec<_> = batch.into_iter().map(parse).collect();
        tally.summary.messages += batch.len() as u64;
        tally.add(post_patiently(writer, &batch).await?);
        give_back.send(batch).ok();
    }
    let skipped_lines = reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    let open_letters = letters::count_open(&mut writer.books().snapshot().await?, tally.letters).await?;
    Ok(Summary { skipped_lines, open_letters, ..tally.summary })
}

/// Rides out a dropped connection or a quick restart. A longer outage is the caller's to hear of.
async fn post_patiently(writer: &mut Writer, batch: &[Delivery]) -> Result<Posted, StoreError> {
    let mut pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(4).build();
    loop {
        match (writer.post(batch).await, pauses.next()) {
            (Err(error), Some(pause)) if error.is_outage() => {
                tracing::warn!("{error}; trying again");
                tokio::time::sleep(pause).await;
            }
            (result, _) => return result,
        }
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

#[derive(Default)]
struct Tally {
    summary: Summary,
    letters: HashSet<i64>,
}

impl Tally {
    fn add(&mut self, posted: Posted) {
        self.summary.posted += posted.facts.len() as u64;
        for outcome in posted.outcomes {
            match outcome {
                Outcome::Posted { .. } => {}
                Outcome::Duplicate => self.summary.duplicates += 1,
                Outcome::Ignored => self.summary.ignored += 1,
                Outcome::Suppressed { .. } => self.summary.dismissed += 1,
                Outcome::Refused { letter, .. } => _ = self.letters.insert(letter),
            }
        }
        posted.closed_letters.iter().for_each(|letter| _ = self.letters.remove(letter));
    }
}
