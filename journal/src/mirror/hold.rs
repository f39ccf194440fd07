//! While the mirror is ahead, the journal has lost facts. Another fact in their place could never be taken out again.

use kernel_store::{Failure, ReadTx, Store, StoreError, values};

/// A hold that nobody renews lapses, so that naming a wrong stream once does not stop the wallet for good.
const HOLD_MICROS: i64 = 60_000_000;

/// Stops every writer of the store until the journal reaches `end`.
pub(super) async fn hold(store: &Store, end: i64) -> Result<(), StoreError> {
    let mut tx = store.begin().await?;
    let now = tx.now().await?;
    tx.execute("UPDATE ledger SET mirror_ahead_to = $1, mirror_ahead_at = $2", &values![end, now]).await?;
    tx.commit().await
}

/// `known_end` is where the caller itself has seen the mirror end.
pub async fn check_not_ahead(tx: &mut ReadTx, known_end: i64) -> Result<(), StoreError> {
    let row = tx.fetch_one("SELECT head_position, mirror_ahead_to, mirror_ahead_at FROM ledger", &[]).await?;
    let (head, mut end): (i64, _) = (row.get(0)?, known_end);
    if let Some((held_to, seen_at)) = row.get::<Option<i64>>(1)?.zip(row.get::<Option<i64>>(2)?)
        && held_to > head
        && tx.now().await?.micros() - seen_at < HOLD_MICROS
    {
        end = end.max(held_to);
    }
    if head >= end {
        return Ok(());
    }
    let cause = format!(
        "the journal ends at position {head}, and its mirror at {end}; nothing is posted until `wallet journal import` has refilled it"
    );
    Err(StoreError::Failed(Failure::Outage, cause))
}
