//! Which accruals and referrals were earned on each deal. The journal keeps no deal's id.

use std::collections::BTreeSet;

use kernel_store::{Locked, ReadTx, Result, Rows, values};
use uuid::Uuid;

/// Each is a deal's id, and its share's.
pub(crate) async fn offer(tx: &mut Locked, shares: impl Iterator<Item = (Uuid, Uuid)>) -> Result<()> {
    let rows = BTreeSet::from_iter(shares).into_iter().map(|(deal, share)| values![deal, share]);
    tx.upsert("deal_shares", &Rows::of("deal_id, share_id", rows), "ON CONFLICT (deal_id, share_id) DO NOTHING").await
}

pub async fn shares_of(tx: &mut ReadTx, deal: Uuid) -> Result<Vec<Uuid>> {
    tx.fetch("SELECT share_id FROM deal_shares WHERE deal_id = $1", &values![deal], |row| row.get(0)).await
}
