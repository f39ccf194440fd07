use wallet_journal::mirror::{self, Fault, Stream};
use wallet_projections::{Progress, WalletDb};

use super::{Imported, error::Result, refill::Refill};

/// Brings an empty or older store up to a position of its mirror, or else to its end. The mirror holds only facts.
pub async fn import_stream(
    db: &WalletDb,
    stream: &mut Stream,
    up_to: Option<i64>,
    progress: Progress<'_>,
) -> Result<Imported> {
    let end = match up_to {
        Some(position) => position,
        None => stream.last().await?.ok_or_else(|| stream.unsound(Fault::Absent))?.fact.position,
    };
    let mut refill = Refill::begin(db).await?;
    while refill.copy.head.position < end {
        for record in stream.read(refill.copy.head.position, end).await? {
            refill.add(record).await?;
        }
        // A transaction that is silent for long is taken to be frozen.
        refill.write().await?;
        progress(refill.copy.head.position, end);
    }
    mirror::note_reached(&mut refill.tx, stream, end).await?;
    refill.commit().await
}
