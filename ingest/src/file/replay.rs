//! Replaying a dump in a scratch store, with the manual facts that an extract has between its messages.

use kernel_messages::dump::{FileError, Input};
use serde::Deserialize;
use tokio::sync::mpsc::{Sender, channel};
use wallet_domain::{Fact, Place};
use wallet_journal::{PortableFact, Record};
use wallet_posting::{Writer, step::StepError};

use super::{Format, Skipped, posting::Queue};

#[derive(Deserialize)]
struct ManualRecord {
    payload: PortableFact,
}

/// Each is posted in full before the next.
enum Stretch {
    Messages(Queue),
    Manual(Place, Box<Fact>),
}

/// Returns how many lines were skipped.
pub async fn replay(writer: &mut Writer, input: Input, format: &Format, tell: fn(Skipped)) -> Result<u64, FileError> {
    let (sender, mut stretches) = channel(1);
    let format = format.clone();
    let reading = tokio::task::spawn_blocking(move || read(input, &format, &sender, tell));
    let mut refused = 0;
    while let Some(stretch) = stretches.recv().await {
        match stretch {
            Stretch::Messages(queue) => queue.post(writer, |_| {}).await?,
            Stretch::Manual(place, fact) => match writer.repeat_manual(&fact).await {
                Ok(()) => {}
                Err(StepError::Store(error)) => return Err(error.into()),
                Err(refusal) => {
                    refused += 1;
                    tell(Skipped { place, cause: refusal.to_string() });
                }
            },
        }
    }
    Ok(refused + reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?)
}

fn read(input: Input, format: &Format, stretches: &Sender<Stretch>, tell: fn(Skipped)) -> Result<u64, FileError> {
    let (mut open, mut skipped) = (None::<Queue>, 0);
    super::records(input, |place, record| {
        if let Some(Record { fact, .. }) = record.as_ref().ok().and_then(|record| manual_fact(record)) {
            open = None;
            return stretches.blocking_send(Stretch::Manual(place, Box::new(fact))).is_ok();
        }
        match format.delivery(place, record) {
            Ok(delivery) => {
                let queue = open.get_or_insert_with(|| {
                    let (ours, theirs) = Queue::pair();
                    // If nobody takes it, it closes.
                    stretches.blocking_send(Stretch::Messages(theirs)).ok();
                    ours
                });
                queue.push(delivery)
            }
            Err(line) => {
                skipped += 1;
                tell(line);
                true
            }
        }
    })?;
    Ok(skipped)
}

fn manual_fact(record: &[u8]) -> Option<Record> {
    let record: Record = serde_json::from_slice::<ManualRecord>(record).ok()?.payload.try_into().ok()?;
    record.fact.is_manual().then_some(record)
}
