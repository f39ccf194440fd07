//! A batch of messages in one transaction. It gives what they would give one at a time, in their order.

use std::collections::{HashMap, HashSet};

use kernel_store::{Locked, Result, Snapshot};
use rewards_domain::{
    Change, Notice, Refusal,
    accrual::Parties,
    deal::{Deal, Settings},
    incoming::{Bond, CompletedDeal, Incoming},
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use rewards_messages::{Delivery, traceparent_or_new};
use rewards_storage::{
    deals, replicas, settings,
    unpriced::{self, UnpricedDeal},
    wallet,
};
use uuid::Uuid;

use crate::{Author, Service, Work, letters, work::announce};

/// The actor of all that messages cause.
pub const CONSUMER: &str = "rewards";

/// What a batch has done, which may be told once it is committed.
#[derive(Debug, Default)]
pub struct Consumed {
    /// For each message, its refusal.
    pub refusals: Vec<Option<Refusal>>,
    /// For each message, its letter if that is open, and whether it was opened just now.
    pub letters: Vec<Option<(i64, bool)>>,
    pub accruals: usize,
    pub referrals: usize,
    notices: Vec<(Notice, Uuid)>,
}

impl Consumed {
    pub fn announce(&self) {
        announce(&self.notices);
    }
}

impl Service {
    /// `actor` is who has asked for it, if a person has.
    pub async fn consume(&self, tx: &mut Locked, batch: &[&Delivery], actor: Option<&str>) -> Result<Consumed> {
        let by = Author { actor: actor.unwrap_or(CONSUMER).into(), traceparent: None };
        let news: Vec<_> = batch.iter().filter_map(|it| it.incoming.as_ref().ok()).collect();
        let mut prices = Prices::read(tx, &news).await?;
        save_replicas(tx, &news).await?;

        let mut held = deals::hold(tx, news.iter().filter_map(|it| it.deal_id())).await?;
        let count = |held: &deals::Held, of: fn(&Deal) -> usize| held.deals.by_id.values().map(of).sum::<usize>();
        let counts = |held: &_| (count(held, |deal| deal.accruals.len()), count(held, |deal| deal.referrals.len()));
        let before = counts(&held);
        let mut work = Work::begin(tx, &by).await?;
        let apply = |Delivery { message, incoming }: &&Delivery| {
            let incoming = incoming.as_ref().map_err(Refusal::clone)?;
            work.change.traceparent = traceparent_or_new(message.traceparent.as_deref());
            prices.apply(incoming, incoming.deal_id().and_then(|id| held.deals.by_id.get_mut(&id)), &mut work.change)
        };
        let refusals: Vec<_> = batch.iter().map(apply).map(rewards_domain::Result::err).collect();
        work.save_deals(&held).await?;
        unpriced::save(work.tx, without_a_rule(&news, &work.change).values()).await?;
        let (after, notices) = (counts(&held), work.finish(self.currency_id).await?);
        let letters = letters::follow(tx, batch, &refusals, &by.actor).await?;
        Ok(Consumed { refusals, letters, accruals: after.0 - before.0, referrals: after.1 - before.1, notices })
    }
}

/// What the batch's deals are priced by, under the party that each is for. `None` stands for any.
struct Prices {
    rules: HashMap<Uuid, Vec<Rule>>,
    terms: HashMap<Option<Uuid>, Vec<Terms>>,
    rates: HashMap<Option<Uuid>, Vec<ReferralRate>>,
    bonds: HashMap<Uuid, Bond>,
    /// The ids of the bonds that have named each investor.
    of_investor: HashMap<Uuid, Vec<Uuid>>,
}

fn grouped<K: Eq + std::hash::Hash, T>(all: Vec<T>, key: fn(&T) -> K) -> HashMap<K, Vec<T>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|it| groups.entry(key(&it)).or_default().push(it));
    groups
}

/// Those of a kind of message.
macro_rules! only {
    ($kind:ident in $news:expr) => {
        $news.iter().filter_map(|it| if let Incoming::$kind(it) = it { Some(it) } else { None })
    };
}

impl Prices {
    /// With the bonds as they were before the batch.
    async fn read(tx: &mut Snapshot, news: &[&Incoming]) -> Result<Self> {
        let deals = || only!(DealCompleted in news);
        let mut known = replicas::bonds_of(tx, deals().map(|deal| deal.investor_id)).await?;
        known.extend(replicas::find::<Bond>(tx, only!(Bond in news).map(|bond| bond.id)).await?);
        let partners = known.iter().chain(only!(Bond in news)).map(|bond| bond.partner_id);
        let mut prices = Self {
            rules: grouped(settings::active_rules(tx, deals().map(|deal| deal.developer_id)).await?, |it| {
                it.developer_id
            }),
            terms: grouped(settings::terms(tx, deals().map(|deal| deal.agency_id)).await?, |it| it.agency_id),
            rates: grouped(settings::rates(tx, partners).await?, |it| it.partner_id),
            bonds: HashMap::new(),
            of_investor: HashMap::new(),
        };
        known.into_iter().for_each(|bond| prices.learn(bond));
        Ok(prices)
    }

    fn learn(&mut self, bond: Bond) {
        let known = self.bonds.entry(bond.id).and_modify(|known| *known = known.merged(bond)).or_insert(bond);
        self.of_investor.entry(known.investor_id).or_default().push(bond.id);
    }

    fn apply(
        &mut self,
        incoming: &Incoming,
        deal: Option<&mut Deal>,
        change: &mut Change,
    ) -> rewards_domain::Result<()> {
        match (incoming, deal) {
            (Incoming::DealCompleted(completed), Some(deal)) => self.complete(completed, deal, change)?,
            (Incoming::DealCancelled { at, .. }, Some(deal)) => deal.cancel(*at, change),
            (Incoming::Bond(bond), _) => self.learn(*bond),
            _ => {}
        }
        Ok(())
    }

    fn complete(&self, completed: &CompletedDeal, deal: &mut Deal, change: &mut Change) -> rewards_domain::Result<()> {
        fn with_general<T: Clone>(all: &HashMap<Option<Uuid>, Vec<T>>, parties: impl Iterator<Item = Uuid>) -> Vec<T> {
            parties.map(Some).chain([None]).filter_map(|party| all.get(&party)).flatten().cloned().collect()
        }
        let named = self.of_investor.get(&completed.investor_id).into_iter().flatten().map(|id| self.bonds[id]);
        let bonds: Vec<_> = named.filter(|bond| bond.investor_id == completed.investor_id).collect();
        let settings = Settings {
            rules: self.rules.get(&completed.developer_id).map_or(&[], Vec::as_slice),
            terms: &with_general(&self.terms, [completed.agency_id].into_iter()),
            rates: &with_general(&self.rates, bonds.iter().map(|bond| bond.partner_id)),
            bonds: &bonds,
        };
        deal.complete(completed, settings, change)
    }
}

fn without_a_rule(news: &[&Incoming], change: &Change) -> HashMap<Uuid, UnpricedDeal> {
    let ids: HashSet<_> =
        change.notices.iter().filter(|(notice, _)| *notice == Notice::NoRule).map(|(_, id)| id).collect();
    let kept = |deal: &CompletedDeal| {
        let CompletedDeal { id: deal_id, developer_id, agency_id, completed_at, ref property, .. } = *deal;
        let parties = Parties { deal_id, developer_id, agency_id, agent_id: deal.agent_id?, completed_at };
        Some((
            deal_id,
            UnpricedDeal { parties, property_type: property.kind.clone(), final_price: property.final_price },
        ))
    };
    only!(DealCompleted in news).filter(|deal| ids.contains(&deal.id)).filter_map(kept).collect()
}

async fn save_replicas(tx: &mut Locked, news: &[&Incoming]) -> Result<()> {
    replicas::merge(tx, &Vec::from_iter(only!(Bond in news).copied()), Bond::merged).await?;
    replicas::merge(tx, &Vec::from_iter(only!(Membership in news).copied()), Ord::max).await?;
    replicas::merge(tx, &Vec::from_iter(only!(Fixation in news).copied()), Ord::min).await?;
    wallet::hear(tx, &Vec::from_iter(only!(WalletEntry in news).flatten())).await?;
    // A layout's message has no time, so the last one holds.
    let layouts: HashMap<_, _> = only!(Layout in news).map(|it| ((it.kind, it.id), it)).collect();
    replicas::save(tx, layouts.into_values()).await
}
