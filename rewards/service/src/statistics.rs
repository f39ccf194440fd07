//! Checking and correcting what is kept up with every change: agents' figures, and the totals.

use std::collections::BTreeMap;

use kernel_store::{Database, Failure, Lock, ReadTx, Result, StoreError};
use rewards_domain::{statistics::Statistics, totals::Totals};
use rewards_storage::{Db, deals, outbox, statistics, totals};
use uuid::Uuid;

pub(crate) const DEALS_AT_ONCE: i64 = 2_000;
const REBUILD: Lock = Lock { key: 0x5257_0002, name: "rebuild" };

/// For each agent whose stored figures are not those of the events and corrections, what must be added to them.
/// Then the same for the totals.
pub(crate) async fn differences(tx: &mut ReadTx) -> Result<(BTreeMap<Uuid, Statistics>, Totals)> {
    let mut all = BTreeMap::<_, Statistics>::new();
    let (mut of_totals, mut after) = (Totals::default(), Uuid::nil());
    loop {
        let page = deals::after(tx, after, DEALS_AT_ONCE).await?.by_id;
        of_totals.merge(Totals::of(page.values()), 1);
        let published =
            outbox::published(tx, page.values().flat_map(|deal| &deal.accruals).map(|it| it.meta.id)).await?;
        for deal in page.values() {
            let counted = deal.accruals.iter().filter_map(|it| published.get(&it.meta.id)?.counted(it));
            Statistics::of_deal(counted).for_each(|(agent_id, own)| *all.entry(agent_id).or_default() += own);
        }
        let Some((last, _)) = page.last_key_value() else { break };
        after = *last;
    }
    for (agent_id, stored) in statistics::all(tx).await? {
        *all.entry(agent_id).or_default() += stored.negated();
    }
    all.retain(|_, difference| *difference != Statistics::default());
    of_totals.merge(totals::all(tx).await?, -1);
    Ok((all, of_totals))
}

/// Says how many agents' figures were wrong. What writers add meanwhile stays, so they need not stop.
pub async fn rebuild(db: &Db) -> Result<usize> {
    let running = || StoreError::Failed(Failure::LockTimeout, "another rebuild is running".into());
    let mut lock = db.store().try_hold(REBUILD).await?.ok_or_else(running)?;
    let (differences, of_totals) = differences(&mut db.begin_read().await?).await?;
    let mut tx = db.begin().await?;
    statistics::add(&mut tx, &differences).await?;
    totals::add(&mut tx, &of_totals).await?;
    lock.confirm().await?;
    tx.commit().await.map(|()| differences.len())
}
