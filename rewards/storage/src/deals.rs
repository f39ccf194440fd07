//! Deals, each with all its accruals and referrals.

use std::collections::{BTreeMap, HashMap};

use kernel_store::{ReadTx, Result, Row, Rows, Tx, values};
use rewards_domain::{
    Timestamp,
    accrual::{Accrual, AccrualStatus},
    compensation::CompensationStatus,
    deal::{Deal, Deals, Unpriced},
    incoming::Sale,
    referral::Referral,
    statistics::{Counted, Statistics},
    totals::Totals,
};
use uuid::Uuid;

use crate::{
    Entity, Filter,
    columns::{self, by, from_row, selected},
};

/// A deal that is not stored yet has no row to lock, so those who store one take turns.
const NEW_DEALS: &str = "rewards new deals";

type OwnRow = (Option<Timestamp>, Option<Sale>, Option<Unpriced>);

/// Deals that no other transaction can change until this one ends.
pub struct Held {
    pub deals: Deals,
    /// As they were read: the version of each part, each deal's own row, and what they counted for.
    versions: HashMap<Uuid, i64>,
    rows: HashMap<Uuid, OwnRow>,
    statistics: Vec<(Uuid, Statistics)>,
    totals: Totals,
}

/// Also those that are not known yet. They are locked in the order of their ids, as everyone locks them.
pub async fn hold(tx: &mut Tx, ids: impl IntoIterator<Item = Uuid>) -> Result<Held> {
    let wanted = Vec::from_iter(ids);
    let ids = columns::ids(wanted.iter().copied());
    let is_new = "SELECT 1 FROM given WHERE NOT EXISTS (SELECT 1 FROM deals WHERE id = wanted)";
    if !tx.fetch_given(&ids, is_new, |_| Ok(())).await?.is_empty() {
        tx.wait_for(NEW_DEALS).await?;
    }
    let mut held = lock(tx, &ids).await?;
    for id in wanted {
        held.deals.by_id.entry(id).or_insert_with(|| Deal { id, ..Deal::default() });
    }
    Ok(held)
}

/// Only those that are stored.
pub async fn hold_known(tx: &mut Tx, ids: impl IntoIterator<Item = Uuid>) -> Result<Held> {
    lock(tx, &columns::ids(ids)).await
}

/// The deals of these accruals, referrals and compensations.
pub async fn hold_shares(tx: &mut Tx, shares: impl IntoIterator<Item = Uuid>) -> Result<Held> {
    let ids = deal_ids(tx, shares).await?;
    lock(tx, &ids).await
}

pub async fn of_shares(tx: &mut ReadTx, shares: impl IntoIterator<Item = Uuid>) -> Result<Deals> {
    let ids = deal_ids(tx, shares).await?;
    let bare = by(tx, ("deals", "id"), &ids, "").await?;
    fill(tx, bare).await
}

/// The next so many, in the order of their ids.
pub async fn after(tx: &mut ReadTx, id: Uuid, limit: i64) -> Result<Deals> {
    let sql = format!("SELECT {} FROM deals WHERE id > $1 ORDER BY id LIMIT $2", selected::<Deal>("deals"));
    let bare = tx.fetch(&sql, &values![id, limit], from_row).await?;
    fill(tx, bare).await
}

pub async fn find(tx: &mut ReadTx, id: Uuid) -> Result<Option<Deal>> {
    Ok(some(tx, [id]).await?.by_id.remove(&id))
}

pub async fn some(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Deals> {
    let bare = without_shares(tx, ids).await?;
    fill(tx, bare).await
}

pub async fn without_shares(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Deal>> {
    by(tx, ("deals", "id"), &columns::ids(ids), "").await
}

/// Each of these deals with each of its parties. An accrual by hand of another developer than its own makes none.
pub async fn parties(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<(Uuid, Uuid)>> {
    let select = |(table, party)| {
        format!(
            "SELECT wanted, share.{party} FROM given CROSS JOIN deals CROSS JOIN {table} share
             WHERE deals.id = wanted AND deal_id = wanted AND share.developer_id = coalesce(deals.developer_id, share.developer_id)"
        )
    };
    let all = [
        ("accruals", "developer_id"),
        ("accruals", "agency_id"),
        ("accruals", "agent_id"),
        ("referrals", "partner_id"),
    ];
    tx.fetch_given(&columns::ids(ids), &all.map(select).join(" UNION ALL "), columns::keyed).await
}

/// Those that have an agent and no standing commission, latest first, and without their shares.
pub async fn unpriced(
    tx: &mut ReadTx,
    filter: &Filter,
    before: Option<(Timestamp, Uuid)>,
    limit: i64,
) -> Result<Vec<Deal>> {
    let mut filter = filter.clone().also("unpriced IS NOT NULL");
    if let Some((completed_at, id)) = before {
        let condition = format!("(completed_at, id) < ({}, {})", filter.bind(completed_at), filter.bind(id));
        filter = filter.also(&condition);
    }
    let (columns, condition) = (selected::<Deal>("deals"), &filter.sql);
    let sql =
        format!("SELECT {columns} FROM deals WHERE {condition} ORDER BY completed_at DESC, id DESC LIMIT {limit}");
    tx.fetch(&sql, &filter.values(), from_row).await
}

/// Their ids.
pub async fn of_investors(tx: &mut ReadTx, investors: impl IntoIterator<Item = Uuid>) -> Result<Vec<Uuid>> {
    let sql = "SELECT id FROM given CROSS JOIN deals WHERE investor_id = wanted";
    tx.fetch_given(&columns::ids(investors), sql, from_row).await
}

/// The ids of the deals of the accruals or referrals that pass, and whose money has not come.
pub async fn awaiting_money<T: Entity>(tx: &mut ReadTx, filter: Filter) -> Result<Vec<Uuid>> {
    let filter = filter.also("status IN ('PendingConfirmation', 'Confirmed', 'Pending')");
    tx.fetch(&format!("SELECT deal_id FROM {} WHERE {}", T::TABLE, filter.sql), &filter.values(), from_row).await
}

/// The ids of those that pass, and have a bond and no referral.
pub async fn without_referrals(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<Uuid>> {
    let sql = format!(
        "SELECT id FROM deals WHERE {} AND cancelled_at IS NULL
             AND EXISTS (SELECT 1 FROM bonds WHERE bonds.investor_id = deals.investor_id)
             AND NOT EXISTS (SELECT 1 FROM referrals WHERE deal_id = deals.id AND status <> 'Cancelled')",
        filter.sql
    );
    tx.fetch(&sql, &filter.values(), from_row).await
}

async fn deal_ids(tx: &mut ReadTx, shares: impl IntoIterator<Item = Uuid>) -> Result<Rows<'static>> {
    let sql = "SELECT coalesce((SELECT deal_id FROM accruals WHERE id = wanted), (SELECT deal_id FROM referrals WHERE id = wanted),
                               (SELECT deal_id FROM compensations WHERE id = wanted)) FROM given";
    let found = tx.fetch_given(&columns::ids(shares), sql, |row: Row| row.get::<Option<Uuid>>(0)).await?;
    Ok(columns::ids(found.into_iter().flatten()))
}

async fn lock(tx: &mut Tx, ids: &Rows<'_>) -> Result<Held> {
    let for_update = tx.for_update();
    let bare = by(tx, ("deals", "id"), ids, for_update).await?;
    let deals = fill(tx, bare).await?;
    let all = || deals.by_id.values();
    let versions = all().flat_map(Deal::metas).map(|meta| (meta.id, meta.version)).collect();
    let rows = all().map(|deal| (deal.id, row(deal))).collect();
    let statistics = statistics(&deals).collect();
    Ok(Held { totals: Totals::of(all()), deals, versions, rows, statistics })
}

fn row(deal: &Deal) -> OwnRow {
    (deal.cancelled_at, deal.sale.clone(), deal.unpriced)
}

fn statistics(deals: &Deals) -> impl Iterator<Item = (Uuid, Statistics)> {
    deals.by_id.values().flat_map(|deal| Statistics::of_deal(deal.accruals.iter().map(Counted::from)))
}

async fn fill(tx: &mut ReadTx, bare: Vec<Deal>) -> Result<Deals> {
    async fn shares<T: Entity>(tx: &mut ReadTx, ids: &Rows<'_>) -> Result<Vec<T>> {
        let mut found = columns::oldest_first_by(tx, (T::TABLE, "deal_id"), ids).await?;
        T::load_parts(tx, &mut found).await.map(|_| found)
    }
    let mut deals: BTreeMap<_, _> = bare.into_iter().map(|deal| (deal.id, deal)).collect();
    let ids = columns::ids(deals.keys().copied());
    for accrual in shares::<Accrual>(tx, &ids).await? {
        deals.entry(accrual.parties.deal_id).or_default().accruals.push(accrual);
    }
    for referral in shares::<Referral>(tx, &ids).await? {
        deals.entry(referral.basis.deal_id).or_default().referrals.push(referral);
    }
    Ok(deals.into_values().collect())
}

impl Held {
    fn is_changed(&self, entity: &impl Entity) -> bool {
        self.versions.get(&entity.meta().id) != Some(&entity.meta().version)
    }

    /// The accruals and compensations that have just been cancelled, each after the receipt that it is in.
    pub fn cancelled_in_receipts(&self) -> Vec<(Uuid, Uuid)> {
        let all = || self.deals.by_id.values();
        let accruals = all().flat_map(|deal| &deal.accruals).filter(|it| it.status == AccrualStatus::Cancelled);
        let accruals = accruals.filter(|it| self.is_changed(*it)).map(|it| (it.receipt_id, it.meta.id));
        let others = all().flat_map(Deal::compensations).filter(|it| it.status == CompensationStatus::Cancelled);
        let others = others.filter(|it| self.is_changed(*it)).map(|it| (it.receipt_id, it.meta.id));
        accruals.chain(others).filter_map(|(receipt_id, id)| Some((receipt_id?, id))).collect()
    }

    /// What is to be added to each agent's, in parts.
    pub fn changes_of_statistics(&self) -> impl Iterator<Item = (Uuid, Statistics)> {
        self.statistics.iter().map(|(agent_id, before)| (*agent_id, before.negated())).chain(statistics(&self.deals))
    }

    pub fn changes_of_totals(&self) -> Totals {
        let mut changes = Totals::of(self.deals.by_id.values());
        changes.merge(self.totals.clone(), -1);
        changes
    }

    /// `order` is that in which the new ones were made, which lists keep.
    pub async fn save(&self, tx: &mut Tx, order: &HashMap<Uuid, usize>) -> Result<()> {
        let all = || self.deals.by_id.values();
        let changed = all().filter(|deal| self.rows.get(&deal.id).is_some_and(|stored| *stored != row(deal)));
        let new = all().filter(|deal| !self.rows.contains_key(&deal.id));
        columns::save(tx, ("deals", "id"), changed, new).await?;
        self.save_shares(tx, all().flat_map(|deal| &deal.accruals), order).await?;
        self.save_shares(tx, all().flat_map(|deal| &deal.referrals), order).await?;
        self.save_shares(tx, all().flat_map(Deal::compensations), order).await
    }

    async fn save_shares<'a, T: Entity + 'a>(
        &self,
        tx: &mut Tx,
        all: impl Iterator<Item = &'a T>,
        order: &HashMap<Uuid, usize>,
    ) -> Result<()> {
        let touched = all.filter(|it| self.is_changed(*it));
        let (changed, mut new): (Vec<_>, Vec<_>) = touched.partition(|it| self.versions.contains_key(&it.meta().id));
        new.sort_by_key(|it| order.get(&it.meta().id));
        columns::save(tx, (T::TABLE, "id"), changed, new).await
    }
}
