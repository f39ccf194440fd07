//! A dump is read on a thread of its own, and looked up in the store a part at a time.

use anyhow::Result;
use kernel_messages::dump::{FileError, Input};
use kernel_store::ReadTx;
use wallet_audit::{Period, reconcile::Dump};
use wallet_ingest::file::Format;
use wallet_posting::PART_WEIGHT_MAX;

use crate::output::note;

/// Compared at a time, so that a dump of any size takes little memory.
const PART_WEIGHT: usize = PART_WEIGHT_MAX / 4;

/// Also returns the number of lines that are no record.
pub async fn read(tx: &mut ReadTx, input: Input, format: Format, period: Period) -> Result<(Dump, u64)> {
    let (send, mut parts) = tokio::sync::mpsc::channel(1);
    let reading = tokio::task::spawn_blocking(move || {
        let (mut part, mut weight, mut skipped) = (Vec::new(), 0, 0);
        format.read(input, |record| {
            match record {
                Ok(delivery) => {
                    weight += delivery.weight();
                    part.push(delivery);
                }
                Err(line) => {
                    skipped += 1;
                    note(line);
                }
            }
            if weight < PART_WEIGHT {
                return true;
            }
            weight = 0;
            send.blocking_send(std::mem::take(&mut part)).is_ok()
        })?;
        Ok::<_, FileError>((part, skipped))
    });
    let mut dump = Dump::new(period)?;
    while let Some(part) = parts.recv().await {
        dump.add(tx, &part).await?;
    }
    let (last, skipped) = reading.await??;
    dump.add(tx, &last).await?;
    Ok((dump, skipped))
}
