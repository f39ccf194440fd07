//! Dumps of the topics, as JSON Lines or one JSON value.

mod record;
mod split;

use std::{io::Read, sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use foldhash::HashSet;
use wallet_domain::Place;
use wallet_journal::StoreError;

use crate::{Delivery, Outcome, Posted, Topic, TopicNames, Writer, intake::Intake, letters, wire::Reader};

/// A writer that keeps up with the parser would otherwise spend a whole core on batches of a few messages.
const BATCH_PERIOD_MIN: Duration = Duration::from_millis(10);

/// A file, named as its user knows it. One named `*.json` holds JSON values laid out in any way.
pub struct Input {
    pub name: Arc<str>,
    pub bytes: Box<dyn Read + Send>,
}

#[derive(Clone, Debug, Default)]
pub struct Format {
    pub reader: Reader,
    pub names: TopicNames,
    /// Each record is a bare payload of this topic.
    pub topic: Option<Topic>,
}

/// A line that is no record of the four topics. It never quotes the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: skipped: {cause}")]
pub struct Skipped {
    pub place: Place,
    pub cause: String,
}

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

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: Arc<str>, cause: String },
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Format {
    /// Reads a file through, or until `each` returns `false`.
    pub fn read(&self, input: Input, mut each: impl FnMut(Result<Delivery, Skipped>) -> bool) -> Result<(), FileError> {
        let Input { name, bytes } = input;
        let is_one_value = name.to_lowercase().ends_with(".json");
        let mut take = |line, record: Result<&[u8], String>| {
            let place = Place::File { name: Arc::clone(&name), line };
            let message = record.and_then(|record| record::message(record, self, place.clone()));
            each(message.map(|message| self.reader.read(message)).map_err(|cause| Skipped { place, cause }))
        };
        let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let result = if is_one_value { split::values(text, &mut take) } else { split::lines(text, &mut take) };
        result.map_err(|error| FileError::Unreadable { name, cause: error.to_string() })
    }
}

/// Posts everything in the files. When it returns, all that it counted is durable.
pub async fn ingest(
    writer: &mut Writer,
    inputs: impl Iterator<Item = Result<Input, FileError>> + Send + 'static,
    format: Format,
    mut on_skip: impl FnMut(Skipped) + Send + 'static,
) -> Result<Summary, FileError> {
    let intake = Arc::new(Intake::new());
    let queue = ClosesOnDrop(Arc::clone(&intake));
    // Its own thread, so that parsing overlaps the commit before it.
    let reading = tokio::task::spawn_blocking(move || {
        let (queue, mut skipped_lines) = (queue, 0);
        for input in inputs {
            format.read(input?, |record| {
                match record {
                    Ok(delivery) => queue.0.push(delivery.weight(), delivery),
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
        let next_batch = tokio::time::sleep(BATCH_PERIOD_MIN);
        tally.summary.messages += batch.len() as u64;
        tally.add(post_patiently(writer, &batch).await?);
        next_batch.await;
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

/// Whichever side stops, for whatever reason, the other does not wait for it.
struct ClosesOnDrop(Arc<Intake<Delivery>>);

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
