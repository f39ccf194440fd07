//! Agents' figures, and the sums that agents and agencies see.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use kernel_store::{Database, Failure, Lock, ReadTx, Result, StoreError};
use rewards_domain::{
    accrual::AccrualStatus,
    policy::Retention,
    statistics::{Statistics, Summary},
};
use rewards_storage::{Db, Filter, deals, outbox, settings, statistics, summaries};
use uuid::Uuid;

pub(crate) const DEALS_AT_ONCE: i64 = 2_000;
const REBUILD: Lock = Lock { key: 0x5257_0002, name: "rebuild" };

/// For each agent whose stored figures are not those of the events and corrections, what must be added to them.
pub(crate) async fn differences(tx: &mut ReadTx) -> Result<BTreeMap<Uuid, Statistics>> {
    let mut all = BTreeMap::<_, Statistics>::new();
    let mut after = Uuid::nil();
    loop {
        let page = deals::after(tx, after, DEALS_AT_ONCE).await?.by_id;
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
    Ok(all)
}

/// Says how many agents' figures were wrong. What writers add meanwhile stays, so they need not stop.
pub async fn rebuild(db: &Db) -> Result<usize> {
    let running = || StoreError::Failed(Failure::LockTimeout, "another rebuild is running".into());
    let mut lock = db.store().try_hold(REBUILD).await?.ok_or_else(running)?;
    let differences = differences(&mut db.begin_read().await?).await?;
    let mut tx = db.begin().await?;
    statistics::add(&mut tx, &differences).await?;
    lock.confirm().await?;
    tx.commit().await.map(|()| differences.len())
}

/// Of pools, by agent, with the number of accruals.
pub async fn pools(tx: &mut ReadTx, accruals: &Filter) -> Result<BTreeMap<Uuid, (i64, Summary)>> {
    let mut agents = BTreeMap::<_, (i64, Summary)>::new();
    for sum in summaries::of_accruals(tx, accruals).await? {
        let (count, summary) = agents.entry(sum.agent_id).or_default();
        *count += sum.count;
        summary.add(sum.status, sum.pools);
    }
    Ok(agents)
}

/// Of one agent's shares. One that is not confirmed is estimated by today's policy.
pub async fn shares(tx: &mut ReadTx, agent_id: Uuid, accruals: Filter) -> Result<Summary> {
    let (own, mut summary, mut retentions) = (accruals.and("agent_id", agent_id), Summary::default(), HashMap::new());
    summaries::of_accruals(tx, &own).await?.iter().for_each(|sum| summary.add(sum.status, sum.shares));
    for (agency_id, pool) in summaries::unconfirmed(tx, &own).await? {
        if let Entry::Vacant(unknown) = retentions.entry(agency_id) {
            unknown.insert(settings::active_policy(tx, agency_id).await?.map(|policy| policy.retention_for(agent_id)));
        }
        summary.add(AccrualStatus::PendingConfirmation, Retention::agents_share(retentions[&agency_id], pool));
    }
    Ok(summary)
}
