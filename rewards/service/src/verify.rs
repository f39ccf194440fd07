//! Holds every stored entity to the money rules, its life cycle and its history.

use std::collections::{BTreeMap, HashMap};

use kernel_store::{ReadTx, Result};
use rewards_domain::{
    Meta,
    deal::Deal,
    faults::{self, Faults},
    order::Order,
    payout_return::PayoutReturn,
    policy::Policy,
    receipt::Receipt,
    rule::Rule,
    terms::{ReferralRate, Scoped, Terms},
    totals::Totals,
};
use rewards_storage::{self as storage, Entity, Filter, audit, deals, outbox};
use uuid::Uuid;

use crate::statistics::{self, DEALS_AT_ONCE};

const LISTED_AT_ONCE: i64 = 200;
const FAULTS_KEPT_MAX: usize = 1_000;

#[derive(Debug, Default)]
pub struct Verification {
    /// How many of each table's were checked.
    pub checked: BTreeMap<&'static str, u64>,
    pub fault_count: usize,
    /// The first so many.
    pub faults: Vec<Fault>,
}

#[derive(Debug, serde::Serialize)]
pub struct Fault {
    pub entity: &'static str,
    pub id: Uuid,
    pub fault: &'static str,
}

impl Verification {
    pub async fn of(tx: &mut ReadTx) -> Result<Self> {
        let mut found = Self::default();
        found.each(tx, async |_, rule: &Rule| Ok(faults::of_rule(rule))).await?;
        let rules = storage::all(tx, &Filter::all()).await?;
        let (terms, rates) = (found.scoped::<Terms>(tx).await?, found.scoped::<ReferralRate>(tx).await?);
        found.each(tx, async |_, _: &Policy| Ok(Faults::new())).await?;
        found.shares(tx, &by_id(rules), &by_id(terms), &by_id(rates)).await?;
        let of_receipt = async |tx: &mut ReadTx, it: &Receipt| {
            Ok(faults::of_receipt(it, &mut deals::of_shares(tx, it.parts()).await?))
        };
        found.each(tx, of_receipt).await?;
        let of_order = async |tx: &mut ReadTx, it: &Order| {
            let published = outbox::published(tx, [it.meta.id]).await?.remove(&it.meta.id).unwrap_or_default();
            let mut deals = deals::of_shares(tx, it.items.iter().map(|item| item.share_id)).await?;
            Ok([faults::of_order(it, &mut deals), faults::of_published_order(it, &published)].concat())
        };
        found.each(tx, of_order).await?;
        found.each(tx, async |_, _: &PayoutReturn| Ok(Faults::new())).await?;
        let (of_agents, of_totals) = statistics::differences(tx).await?;
        let stale =
            (of_totals != Totals::default()).then_some("they are not the sums of the deals; run `rewards rebuild`");
        found.note("totals", Uuid::nil(), stale);
        for agent_id in of_agents.into_keys() {
            found.note("agent", agent_id, ["its statistics are not those of the events; run `rewards rebuild`"]);
        }
        Ok(found)
    }

    fn note(&mut self, entity: &'static str, id: Uuid, faults: impl IntoIterator<Item = &'static str>) {
        for fault in faults {
            self.fault_count += 1;
            self.faults.extend((self.fault_count <= FAULTS_KEPT_MAX).then_some(Fault { entity, id, fault }));
        }
    }

    async fn each<T: Entity>(
        &mut self,
        tx: &mut ReadTx,
        check: impl AsyncFn(&mut ReadTx, &T) -> Result<Faults>,
    ) -> Result<()> {
        let mut before = None;
        loop {
            let (mut page, whole) = storage::list::<T>(tx, &Filter::all(), before, LISTED_AT_ONCE).await?;
            page.truncate(whole);
            self.histories(tx, page.iter().map(|(_, it)| it)).await?;
            for (_, entity) in &page {
                self.note(T::NOUN, entity.meta().id, check(tx, entity).await?);
            }
            let Some((last, _)) = page.last() else { return Ok(()) };
            before = Some(*last);
        }
    }

    async fn scoped<T: Entity + Scoped>(&mut self, tx: &mut ReadTx) -> Result<Vec<T>> {
        let mut all: Vec<T> = storage::all(tx, &Filter::all()).await?;
        all.sort_by_key(T::scope);
        self.histories(tx, all.iter()).await?;
        for rivals in all.chunk_by(|one, other| one.scope() == other.scope()) {
            rivals.iter().for_each(|it| self.note(T::NOUN, it.meta().id, faults::of_scoped(it, rivals)));
        }
        Ok(all)
    }

    async fn shares(
        &mut self,
        tx: &mut ReadTx,
        rules: &HashMap<Uuid, Rule>,
        terms: &HashMap<Uuid, Terms>,
        rates: &HashMap<Uuid, ReferralRate>,
    ) -> Result<()> {
        let mut after = Uuid::nil();
        loop {
            let page = deals::after(tx, after, DEALS_AT_ONCE).await?.by_id;
            self.histories(tx, page.values().flat_map(|deal| &deal.accruals)).await?;
            self.histories(tx, page.values().flat_map(|deal| &deal.referrals)).await?;
            self.histories(tx, page.values().flat_map(Deal::compensations)).await?;
            let shares = page.values().flat_map(Deal::metas);
            let mut all_told = outbox::published(tx, shares.map(|meta| meta.id)).await?;
            let mut published = |meta: &Meta| all_told.remove(&meta.id).unwrap_or_default();
            for deal in page.values() {
                self.note("deal", deal.id, faults::of_deal(deal));
                for it in &deal.accruals {
                    let rule = it.pricing.rule.as_ref().and_then(|applied| rules.get(&applied.id));
                    let points = it.pricing.terms_id.and_then(|id| terms.get(&id)).map(|terms| terms.points);
                    self.note("accrual", it.meta.id, faults::of_accrual(it, deal, rule, points.unwrap_or_default()));
                    self.note("accrual", it.meta.id, faults::of_published_accrual(it, &published(&it.meta)));
                }
                for it in deal.compensations() {
                    self.note("compensation", it.meta.id, faults::of_compensation(it, deal));
                }
                for it in &deal.referrals {
                    self.note("referral", it.meta.id, faults::of_referral(it, deal, rates.get(&it.basis.rate_id)));
                    self.note("referral", it.meta.id, faults::of_published_referral(it, &published(&it.meta)));
                }
            }
            let Some((last, _)) = page.last_key_value() else { return Ok(()) };
            after = *last;
        }
    }

    /// Each version has its row.
    async fn histories<'a, T: Entity + 'a>(
        &mut self,
        tx: &mut ReadTx,
        entities: impl Iterator<Item = &'a T>,
    ) -> Result<()> {
        let (metas, mut last): (Vec<&Meta>, _) = (entities.map(T::meta).collect(), HashMap::new());
        for step in audit::history(tx, metas.iter().map(|meta| meta.id)).await? {
            let (count, at) = last.entry(step.entity_id).or_insert((0, step.at));
            (*count, *at) = (*count + 1, step.at);
        }
        *self.checked.entry(T::TABLE).or_default() += metas.len() as u64;
        for meta in metas.into_iter().filter(|meta| last.get(&meta.id) != Some(&(meta.version, meta.updated_at))) {
            self.note(T::NOUN, meta.id, ["its version is not the last in its history"]);
        }
        Ok(())
    }
}

fn by_id<T: Entity>(all: Vec<T>) -> HashMap<Uuid, T> {
    all.into_iter().map(|it| (it.meta().id, it)).collect()
}
