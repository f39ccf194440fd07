//! Replaying a dump in a scratch store, with the manual facts that an extract has between its messages.

use kernel_messages::dump::{FileError, Input};
use serde::Deserialize;
use wallet_domain::Place;
use wallet_journal::{PortableFact, Record};
use wallet_posting::{Delivery, PART_WEIGHT_MAX, Writer, step::StepError};

use super::{Format, Skipped};

#[derive(Deserialize)]
struct ManualRecord {
    payload: PortableFact,
}

/// Returns how many lines were skipped.
pub async fn replay(
    writer: &mut Writer,
    input: Input,
    format: &Format,
    tell: impl Fn(Skipped),
) -> Result<u64, FileError> {
    let (sender, mut records) = tokio::sync::mpsc::channel(1_000);
    let format = format.clone();
    let reading = tokio::task::spawn_blocking(move || {
        super::records(input, |place, record| {
            let manual = record.as_ref().ok().and_then(|record| manual_fact(record));
            let message = record.and_then(|record| super::record::message(record, &format, place.clone()));
            sender.blocking_send((place, manual, message.map(|message| format.reader.read(message)))).is_ok()
        })
    });
    let (mut batch, mut weight, mut skipped) = (Vec::<Delivery>::new(), 0, 0);
    let mut skip = |place: Place, cause| {
        skipped += 1;
        tell(Skipped { place, cause });
    };
    while let Some((place, manual, delivery)) = records.recv().await {
        if !batch.is_empty() && (manual.is_some() || weight >= PART_WEIGHT_MAX) {
            writer.post(&std::mem::take(&mut batch)).await?;
            weight = 0;
        }
        match (manual, delivery) {
            (Some(Record { fact, .. }), _) => match writer.repeat_manual(&fact).await {
                Err(StepError::Store(error)) => return Err(error.into()),
                result => result.unwrap_or_else(|refusal| skip(place, refusal.to_string())),
            },
            (None, Ok(delivery)) => {
                weight += delivery.weight();
                batch.push(delivery);
            }
            (None, Err(cause)) => skip(place, cause),
        }
    }
    reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    writer.post(&batch).await?;
    Ok(skipped)
}

fn manual_fact(record: &[u8]) -> Option<Record> {
    let record: Record = serde_json::from_slice::<ManualRecord>(record).ok()?.payload.try_into().ok()?;
    record.fact.is_manual().then_some(record)
}
