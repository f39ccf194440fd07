//! A batch of messages in one transaction. It gives what they would give one at a time, in their order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use kernel_store::{Database, Halves, Locked, Result};
use kernel_values::Phrase;
use rewards_domain::{
    Change, Code, Notice, Refusal,
    deal::{Contradiction, Deal, Deals},
    incoming::{Bond, Incoming},
};
use rewards_messages::{Delivery, traceparent_or_new};
use rewards_storage::{deals, replicas, wallet};
use uuid::Uuid;

use crate::{
    Author, Service, Work,
    letters::{self, Left},
    prices::{BONDS, Prices},
    work::announce,
};

/// The actor of all that messages cause.
pub const CONSUMER: &str = "rewards";

/// What a batch has done, which may be told once it is committed.
#[derive(Debug, Default)]
pub struct Consumed {
    /// For each message, its refusal.
    pub refusals: Vec<Option<Refusal>>,
    /// The open letters of its messages, and of the deals that they are about.
    pub letters: Vec<Left>,
    pub accruals: usize,
    pub referrals: usize,
    notices: Vec<(Notice, Uuid)>,
}

impl Consumed {
    pub fn announce(&self) {
        announce(&self.notices);
    }
}

/// Those of a kind of message.
macro_rules! only {
    ($kind:ident in $news:expr) => {
        $news.iter().filter_map(|it| if let Incoming::$kind(it) = it { Some(it) } else { None })
    };
}

impl Service {
    /// As a rule in one transaction. A message whose rows the store refuses becomes a letter.
    ///
    /// `take` says, under the lock, which inputs are to be consumed. `done` hears of each commit.
    /// `actor` is who has asked for it, if a person has.
    pub async fn consume_all<'a, I>(
        &self,
        mut inputs: &'a [I],
        actor: Option<&str>,
        take: impl AsyncFn(&mut Locked, &'a [I]) -> Result<Vec<(&'a I, &'a Delivery)>>,
        mut done: impl FnMut(Vec<(&'a I, &'a Delivery)>, Consumed),
    ) -> Result<()> {
        let mut parts = Halves::of(inputs.len());
        while let Some(part) = parts.take() {
            let (half, later) = inputs.split_at(part.len);
            let commit = async || {
                let mut tx = self.db.lock().await?;
                let taken = take(&mut tx, half).await?;
                let refuse = |why| {
                    let (message, refusal) =
                        (taken.first()?.1.message.clone(), Code::NotStored.because(Phrase::verbatim(why)));
                    Some(Delivery { message, incoming: Err(refusal) })
                };
                let refused = part.not_stored.as_ref().and_then(refuse);
                let batch: Vec<_> = taken.iter().map(|(_, delivery)| refused.as_ref().unwrap_or(delivery)).collect();
                let consumed = self.consume(&mut tx, &batch, actor).await?;
                tx.commit().await.map(|()| (taken, consumed))
            };
            match commit().await {
                Ok((taken, consumed)) => {
                    done(taken, consumed);
                    inputs = later;
                }
                Err(error) => parts.failed(part, error)?,
            }
        }
        Ok(())
    }

    pub async fn consume(&self, tx: &mut Locked, batch: &[&Delivery], actor: Option<&str>) -> Result<Consumed> {
        let by = Author { actor: actor.unwrap_or(CONSUMER).into(), traceparent: None };
        let letters = letters::OfBatch::read(tx, batch).await?;
        let heeded = batch.iter().enumerate().filter(|(at, _)| !letters.is_dismissed(*at));
        let news: Vec<_> = heeded.filter_map(|(_, it)| it.incoming.as_ref().ok()).collect();
        let bonds: Vec<Bond> = only!(Bond in news).copied().collect();
        let referred = deals_of_bonds(tx, &bonds).await?;
        let mut held = deals::hold(tx, news.iter().filter_map(|it| it.deal_id()).chain(referred)).await?;
        let known_sales = held.deals.by_id.values().filter_map(|deal| deal.sale.as_ref());
        let sales: Vec<_> = news.iter().filter_map(|it| it.sale()).chain(known_sales).collect();
        let prices = Prices::read(tx, &sales, &bonds).await?;
        let dismissed = letters::dismissed_deals(tx, &held.deals).await?;
        save_replicas(tx, &news).await?;

        let before = count_shares(&held.deals);
        let mut work = Work::begin(tx, &by, self.currency_id).await?;
        let mut state = State::new(&mut held.deals, prices, dismissed);
        let apply = |(at, Delivery { message, incoming }): (usize, &&Delivery)| {
            let incoming = incoming.as_ref().map_err(Refusal::clone)?;
            work.change.traceparent = traceparent_or_new(message.traceparent.as_deref());
            if letters.is_dismissed(at) { Ok(()) } else { state.apply(at, incoming, &mut work.change) }
        };
        let refusals: Vec<_> = batch.iter().enumerate().map(apply).map(rewards_domain::Result::err).collect();
        let State { found, prices, .. } = state;
        let found = found.into_values().flatten().map(|(at, it)| (&batch[at].message, it)).collect();
        work.save_deals(&mut held).await?;
        let notices = work.finish().await?;
        let mut left = letters.follow(tx, batch, &refusals, &by.actor).await?;
        left.extend(letters::follow_deals(tx, &held.deals, &prices, found, &by.actor).await?);
        let after = count_shares(&held.deals);
        Ok(Consumed { refusals, letters: left, accruals: after.0 - before.0, referrals: after.1 - before.1, notices })
    }
}

/// Those of the investors whom the bonds name, or have named.
async fn deals_of_bonds(tx: &mut Locked, bonds: &[Bond]) -> Result<Vec<Uuid>> {
    if bonds.is_empty() {
        return Ok(Vec::new());
    }
    tx.wait_for(BONDS).await?;
    let known: Vec<Bond> = replicas::find(tx, bonds.iter().map(|bond| bond.id)).await?;
    deals::of_investors(tx, known.iter().chain(bonds).filter_map(|bond| bond.investor_id())).await
}

fn count_shares(deals: &Deals) -> (usize, usize) {
    let count = |of: fn(&Deal) -> usize| deals.by_id.values().map(of).sum();
    (count(|deal| deal.accruals.len()), count(|deal| deal.referrals.len()))
}

/// The deals as the batch's messages so far have left them.
struct State<'d> {
    deals: &'d mut Deals,
    prices: Prices,
    /// The deals that no message prices, however it is spelled.
    dismissed: HashSet<Uuid>,
    of_investor: HashMap<Uuid, BTreeSet<Uuid>>,
    /// By deal, each with the first message that showed it.
    found: BTreeMap<Uuid, Vec<(usize, Contradiction)>>,
}

impl<'d> State<'d> {
    fn new(deals: &'d mut Deals, prices: Prices, dismissed: HashSet<Uuid>) -> Self {
        let mut of_investor = HashMap::<_, BTreeSet<_>>::new();
        for (id, sale) in deals.by_id.values().filter_map(|deal| Some((deal.id, deal.sale.as_ref()?))) {
            of_investor.entry(sale.investor_id).or_default().insert(id);
        }
        Self { deals, prices, dismissed, of_investor, found: BTreeMap::new() }
    }

    fn apply(&mut self, at: usize, incoming: &Incoming, change: &mut Change) -> rewards_domain::Result<()> {
        let mut done = Ok(());
        let mut ids = Vec::from_iter(incoming.deal_id());
        if let Incoming::Bond(bond) = incoming {
            let investors = self.prices.learn(*bond);
            ids.extend(investors.iter().filter_map(|id| self.of_investor.get(id)).flatten());
        }
        for id in ids {
            let Some(deal) = self.deals.by_id.get_mut(&id) else { continue };
            match incoming {
                Incoming::DealCompleted { sale, .. } if self.dismissed.contains(&id) => {
                    done = deal.require_agreement(sale)
                }
                Incoming::DealCompleted { sale, .. } => {
                    done = self.prices.of(sale, |settings| deal.complete(sale, settings, change));
                    deal.sale.iter().for_each(|it| _ = self.of_investor.entry(it.investor_id).or_default().insert(id));
                }
                Incoming::DealCancelled { at, .. } => done = deal.cancel(*at, change),
                Incoming::Bond(_) => {
                    _ = self.prices.of_deal(deal, |deal, settings| deal.make_referral(settings, change))
                }
                Incoming::Fixation(_)
                | Incoming::Membership(_)
                | Incoming::Layout(_)
                | Incoming::WalletEntry(_)
                | Incoming::Tombstone => {}
            }
            let earlier = self.found.remove(&id).unwrap_or_default();
            let first_shown = |it| (earlier.iter().find(|(_, old)| *old == it).map_or(at, |(first, _)| *first), it);
            self.found.insert(id, self.prices.contradictions(deal).into_iter().map(first_shown).collect());
        }
        done
    }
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
