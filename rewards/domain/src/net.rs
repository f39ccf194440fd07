//! A holder's *net* is what PIN owes them in all: their balance in the wallet, less their debt there.
//!
//! As a rule it equals their unpaid shares. A compensation of a paid share, a debit by hand and a payout that a restore
//! has lost each leave it *short* of those, and the next order withholds the shortfall.

use std::collections::{BTreeMap, HashMap};

use kernel_values::{phrase, words};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Code, Event, Kopecks, Result, Timestamp, ids};

/// Of one share's lost compensations, so many are put in order.
const ORDINAL_MAX: usize = 100;

kernel_values::named_enum! {
    /// By the wallet's name for the account.
    #[derive(Serialize, ToSchema)]
    pub enum HolderKind {
        #[serde(rename = "AgentCommission")]
        Agent = "AgentCommission",
        #[serde(rename = "AgencyCommission")]
        Agency = "AgencyCommission",
        #[serde(rename = "ReferralCommission")]
        Partner = "ReferralCommission",
    }
}

names! {
    /// The wallet's names for what the events of rewards post.
    EventKind {
        CommissionCredit = "CommissionCredit", PayoutDebit = "PayoutDebit", ReferralCredit = "ReferralCredit",
        Correction = "Correction", Adjustment = "Adjustment", Compensation = "Compensation",
        CompensationReversal = "CompensationReversal", PayoutReturn = "PayoutReturn"
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
pub struct Holder {
    #[serde(rename = "accountKind")]
    pub kind: HolderKind,
    #[serde(rename = "holderId")]
    pub id: Uuid,
}

/// The wallet posts an event once under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EventKey {
    pub kind: EventKind,
    pub source_id: Uuid,
}

/// A change of a holder's net that the wallet has told of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalletEntry {
    pub id: Uuid,
    pub holder: Holder,
    pub change: Kopecks,
    pub occurred_at: Timestamp,
    /// `None` if it was made by hand, and in no event's place.
    pub event: Option<EventKey>,
    pub share_id: Option<Uuid>,
    pub purpose: Option<String>,
}

names! {
    /// How far a payout that rewards has no record of has been entered again.
    Recovery {
        // An order can still take its share.
        Due = "Due",
        // Its own item is there, and has only to be marked paid.
        SameItem = "SameItem",
        // Another item has its share, and is approved.
        Approved = "Approved",
        // Its share is paid, or nothing is left of that.
        Done = "Done"
    }
}

/// The share that a lost entry names, as rewards has it now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remains {
    /// It tells only of a payout. Any other step is lost until it is sent again under its own key.
    pub recovery: Recovery,
    /// What an order could withhold a lost payout from.
    pub unpaid: Kopecks,
}

/// What the wallet holds under a key that rewards has no record of having sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LostStep {
    #[serde(flatten)]
    pub key: EventKey,
    #[serde(flatten)]
    pub holder: Holder,
    pub share_id: Option<Uuid>,
    pub change: Kopecks,
    pub occurred_at: Timestamp,
    #[serde(skip)]
    pub remains: Remains,
}

/// A holder's figures in the tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    /// Shares whose money has come, less their compensations.
    pub earned: Kopecks,
    /// Those of them that are in no approved or paid order.
    pub unpaid: Kopecks,
    /// What the bank has paid, and what it is to pay under approved orders.
    pub paid: Kopecks,
    pub approved: Kopecks,
    pub by_hand: Kopecks,
}

/// A net that is not what its holder's unpaid shares come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Difference {
    #[serde(flatten)]
    pub holder: Holder,
    /// Once the approved orders are paid.
    pub net: Kopecks,
    /// The shares that are in no approved or paid order.
    pub unpaid: Kopecks,
    /// What the net falls short of those. The next orders withhold it.
    pub debt: Kopecks,
    /// What the net is above them. Finance pays it by hand.
    pub surplus: Kopecks,
}

#[derive(Clone, Debug, Default)]
pub struct Nets {
    pub sums: BTreeMap<Holder, Sums>,
    lost: HashMap<Holder, Vec<LostStep>>,
}

/// One for each key and holder. A payout that was lost together with its return comes to nothing, and is left out.
pub fn lost_steps(entries: impl IntoIterator<Item = (WalletEntry, Remains)>) -> Vec<LostStep> {
    let mut steps = BTreeMap::<_, LostStep>::new();
    for (WalletEntry { holder, change, occurred_at, event, share_id, .. }, remains) in entries {
        let Some(key) = event else { continue };
        let step = LostStep { key, holder, share_id, change: Kopecks::ZERO, occurred_at, remains };
        steps.entry((key, holder)).or_insert(step).change.0 += change.0;
    }
    steps.retain(|_, step| step.change != Kopecks::ZERO);
    let has = |kind, step: &LostStep| steps.contains_key(&(EventKey { kind, ..step.key }, step.holder));
    let is_returned = |step: &LostStep| has(EventKind::PayoutDebit, step) && has(EventKind::PayoutReturn, step);
    steps.values().filter(|step| !is_returned(step) || step.remains.recovery == Recovery::SameItem).copied().collect()
}

/// Oldest first. A share's compensations go by the order of their keys, since a void is dated back.
pub fn to_enter_again(mut steps: Vec<LostStep>) -> Vec<LostStep> {
    steps.retain(|step| !step.is_entered_again());
    let mut last = HashMap::new();
    for step in steps.iter().filter(|step| step.ordinal().is_some()) {
        last.entry(step.share_id).and_modify(|at| *at = step.occurred_at.max(*at)).or_insert(step.occurred_at);
    }
    steps.sort_by_cached_key(|step| match step.ordinal() {
        Some(ordinal) => (last[&step.share_id], ordinal, step.key.kind),
        None => (step.occurred_at, 0, step.key.kind),
    });
    steps
}

/// The wallet would refuse a lost step that is entered again with other amounts, and the two would then differ for good.
pub fn require_as_lost<'e>(events: impl Iterator<Item = &'e Event>, lost: &[LostStep]) -> Result<()> {
    let mut posted = HashMap::<_, BTreeMap<_, _>>::new();
    for step in lost {
        posted.entry(step.key).or_default().insert(step.holder, step.change);
    }
    for (key, changes) in events.filter_map(Event::changes_of_nets) {
        let changes: BTreeMap<_, _> = changes.into_iter().filter(|(_, change)| *change != Kopecks::ZERO).collect();
        let fault = phrase!("wallet-has-this-step-with-other", source_id = key.source_id);
        Code::Conflict.unless(posted.get(&key).is_none_or(|posted| *posted == changes), fault)?;
    }
    Ok(())
}

impl LostStep {
    fn ordinal(&self) -> Option<usize> {
        let is_keyed_so = matches!(self.key.kind, EventKind::Compensation | EventKind::CompensationReversal);
        let share_id = self.share_id.filter(|_| is_keyed_so)?;
        (1..=ORDINAL_MAX).find(|ordinal| ids::of_compensation(share_id, ordinal) == self.key.source_id)
    }

    /// It has been put right.
    fn is_entered_again(&self) -> bool {
        self.key.kind == EventKind::PayoutDebit && self.remains.recovery == Recovery::Done
    }
}

impl Nets {
    pub fn new(sums: BTreeMap<Holder, Sums>, lost_steps: Vec<LostStep>) -> Self {
        let mut lost = HashMap::<_, Vec<_>>::new();
        lost_steps.into_iter().for_each(|step| lost.entry(step.holder).or_default().push(step));
        Self { sums, lost }
    }

    pub fn sums_of(&self, holder: Holder) -> Sums {
        self.sums.get(&holder).copied().unwrap_or_default()
    }

    pub fn lost_payouts(&self, holder: Holder) -> impl Iterator<Item = &LostStep> {
        self.lost.get(&holder).into_iter().flatten().filter(|step| step.key.kind == EventKind::PayoutDebit)
    }

    pub(crate) fn has_lost(&self, holder: Holder, source_id: Uuid, change: Kopecks) -> bool {
        self.lost
            .get(&holder)
            .into_iter()
            .flatten()
            .any(|step| (step.key.source_id, step.change) == (source_id, change))
    }

    /// What each share's lost steps have taken, beyond the payouts that can be withheld from it, and then those.
    /// Lost credits count only against debits of the same share.
    fn taken_by_lost_steps(&self, holder: Holder) -> [i64; 2] {
        let mut by_share = HashMap::<_, [i64; 3]>::new();
        for step in self.lost.get(&holder).into_iter().flatten() {
            let [other, paid, unpaid] = by_share.entry(step.share_id).or_default();
            *unpaid = step.remains.unpaid.0;
            match (step.key.kind == EventKind::PayoutDebit, step.remains.recovery) {
                (false, _) => *other += step.change.0,
                (true, Recovery::Due) => *paid -= step.change.0,
                (true, _) => {}
            }
        }
        by_share.into_values().fold([0, 0], |[beyond, within], [other, paid, unpaid]| {
            [beyond + ((paid - unpaid).max(0) - other).max(0), within + paid.min(unpaid)]
        })
    }

    fn lost_in(&self, holder: Holder, recovery: Recovery) -> i64 {
        self.lost_payouts(holder).filter(|it| it.remains.recovery == recovery).map(|it| -it.change.0).sum()
    }

    /// What the events of rewards leave in the wallet.
    pub fn by_events(&self, holder: Holder) -> Kopecks {
        let Sums { earned, paid, .. } = self.sums_of(holder);
        Kopecks(earned.0 - paid.0 - self.lost_in(holder, Recovery::Done))
    }

    /// As the wallet has it, which counts every step that rewards has lost, and no order before it is paid.
    pub fn now(&self, holder: Holder) -> Kopecks {
        let Sums { earned, paid, by_hand, .. } = self.sums_of(holder);
        let lost: i64 = self.lost.get(&holder).into_iter().flatten().map(|step| step.change.0).sum();
        Kopecks(earned.0 - paid.0 + by_hand.0 + lost)
    }

    /// Once the approved orders are paid.
    pub fn net(&self, holder: Holder) -> Kopecks {
        let Sums { approved, by_hand, .. } = self.sums_of(holder);
        let [lost, _] = self.taken_by_lost_steps(holder);
        Kopecks(self.by_events(holder).0 + by_hand.0 - approved.0 - self.lost_in(holder, Recovery::Approved) - lost)
    }

    /// What the net falls short of the unpaid shares. Below zero, it is a surplus that no order will pay.
    fn shortfall(&self, holder: Holder) -> Kopecks {
        Kopecks(self.sums_of(holder).unpaid.0 - self.net(holder).0)
    }

    /// No order pays an agency, so all that it is owed is paid by hand, and only a debt is a difference.
    pub fn difference(&self, holder: Holder) -> Option<Difference> {
        let Kopecks(short) = self.shortfall(holder);
        let surplus = if holder.kind == HolderKind::Agency { 0 } else { (-short).max(0) };
        let (net, unpaid) = (self.net(holder), self.sums_of(holder).unpaid);
        let difference = Difference { holder, net, unpaid, debt: Kopecks(short.max(0)), surplus: Kopecks(surplus) };
        (short > 0 || surplus > 0).then_some(difference)
    }

    pub(crate) fn require_cover(&self, holder: Holder, amount: Kopecks) -> Result<()> {
        let fault = if holder.kind == HolderKind::Agency {
            words!("not-held-for-agency")
        } else {
            words!("not-held-for-agent")
        };
        let [_, paid_already] = self.taken_by_lost_steps(holder);
        let is_covered = self.net(holder).0 - paid_already >= amount.0;
        Code::Conflict.unless(is_covered, fault)
    }

    /// What an order withholds from each of these shares, given with its recipient, its id and its amount.
    ///
    /// A lost payout is withheld from the share that it names. The shortfall then goes by the order's own order.
    pub fn withheld(&self, shares: &[(Holder, Uuid, Kopecks)]) -> Vec<Kopecks> {
        let mut short = HashMap::new();
        let mut withheld = Vec::with_capacity(shares.len());
        for &(holder, id, Kopecks(amount)) in shares {
            let of_share =
                self.lost_payouts(holder).filter(|it| it.share_id == Some(id) && it.remains.recovery == Recovery::Due);
            let lost: i64 = of_share.map(|it| -it.change.0).sum();
            withheld.push(Kopecks(lost.min(amount)));
        }
        for (withheld, (holder, _, amount)) in withheld.iter_mut().zip(shares) {
            let short = short.entry(*holder).or_insert_with(|| self.shortfall(*holder).0);
            let more = (*short).clamp(0, amount.0 - withheld.0);
            withheld.0 += more;
            *short -= more;
        }
        withheld
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AGENT: Holder = Holder { kind: HolderKind::Agent, id: Uuid::from_u128(1) };
    const FIRST: Uuid = Uuid::from_u128(0x51);
    const SECOND: Uuid = Uuid::from_u128(0x52);

    fn entry(kind: EventKind, change: i64, recovery: Recovery) -> (WalletEntry, Remains) {
        let remains = Remains { recovery, unpaid: Kopecks(150) };
        let event = Some(EventKey { kind, source_id: Uuid::from_u128(0x17) });
        let (id, change, occurred_at) = (Uuid::nil(), Kopecks(change), Timestamp::EPOCH);
        (WalletEntry { id, holder: AGENT, change, occurred_at, event, share_id: Some(SECOND), purpose: None }, remains)
    }

    #[test]
    fn what_an_order_of_two_shares_withholds() {
        let lost = |change, recovery| vec![entry(EventKind::PayoutDebit, change, recovery)];
        let other = |kind, change| vec![entry(kind, change, Recovery::Due)];
        // The unpaid shares are 60 and 150.
        for (case, [earned, paid, approved, by_hand], entries, expected) in [
            ("nothing is short", [210, 0, 0, 0], vec![], [0, 0]),
            ("a paid share was taken back", [210, 150, 0, 0], vec![], [60, 90]),
            ("so was one in an approved order", [210, 0, 50, 0], vec![], [50, 0]),
            ("the debt is more than both", [210, 500, 0, 0], vec![], [60, 150]),
            ("finance took some by hand", [210, 0, 0, -1], vec![], [1, 0]),
            ("the debt was repaid", [210, 150, 0, 150], vec![], [0, 0]),
            ("a surplus is not paid by an order", [210, 0, 0, 40], vec![], [0, 0]),
            ("the second was paid, and that was lost", [210, 0, 0, 0], lost(-150, Recovery::Due), [0, 150]),
            ("and it has shrunk since", [210, 0, 0, 0], lost(-170, Recovery::Due), [20, 150]),
            ("a compensation was lost", [210, 0, 0, 0], other(EventKind::Compensation, -70), [60, 10]),
            ("a lost credit is no cover", [210, 0, 0, -1], other(EventKind::Adjustment, 70), [1, 0]),
            ("another share was paid twice", [360, 150, 0, 0], lost(-150, Recovery::Done), [60, 90]),
            ("a lost payout is still in its order", [360, 0, 150, 0], lost(-150, Recovery::SameItem), [0, 0]),
        ] {
            let [earned, unpaid, paid, approved, by_hand] = [earned, 210, paid, approved, by_hand].map(Kopecks);
            let nets =
                Nets::new([(AGENT, Sums { earned, unpaid, paid, approved, by_hand })].into(), lost_steps(entries));
            let withheld = nets.withheld(&[(AGENT, FIRST, Kopecks(60)), (AGENT, SECOND, Kopecks(150))]);
            assert_eq!(withheld, expected.map(Kopecks), "{case}");
        }
    }

    #[test]
    fn a_lost_payout_covers_no_change_of_split() {
        let sums = Sums { earned: Kopecks(160), unpaid: Kopecks(160), ..Sums::default() };
        let nets = Nets::new([(AGENT, sums)].into(), lost_steps([entry(EventKind::PayoutDebit, -150, Recovery::Due)]));
        assert_eq!([10, 11].map(|amount| nets.require_cover(AGENT, Kopecks(amount)).is_ok()), [true, false]);
    }

    #[test]
    fn compensations_are_entered_again_in_the_order_of_their_keys() {
        let compensation = |ordinal: i64| {
            let (mut entry, remains) = entry(EventKind::Compensation, -ordinal, Recovery::Due);
            let source_id = ids::derived(SECOND, "compensation", ordinal);
            entry.event = Some(EventKey { kind: EventKind::Compensation, source_id });
            entry.occurred_at = Timestamp::from_micros(10 - ordinal).unwrap();
            (entry, remains)
        };
        let steps = to_enter_again(lost_steps([3, 1, 2].map(compensation)));
        assert_eq!(Vec::from_iter(steps.iter().map(|it| it.change.0)), [-1, -2, -3]);
    }

    #[test]
    fn what_is_lost() {
        use EventKind::{Compensation, CompensationReversal, PayoutDebit, PayoutReturn};
        for (case, entries, expected) in [
            ("a payout", vec![(PayoutDebit, -5)], vec![PayoutDebit]),
            ("the return of a known one", vec![(PayoutReturn, 5)], vec![PayoutReturn]),
            ("both", vec![(PayoutReturn, 5), (PayoutDebit, -5)], vec![]),
            ("a settlement that was reversed", vec![(PayoutDebit, -5), (PayoutDebit, 5)], vec![]),
            // Otherwise the next compensation would take its ordinal, and post nothing.
            (
                "a reversed one",
                vec![(Compensation, -5), (CompensationReversal, 5)],
                vec![Compensation, CompensationReversal],
            ),
        ] {
            let steps = lost_steps(entries.into_iter().map(|(kind, change)| entry(kind, change, Recovery::Due)));
            assert_eq!(Vec::from_iter(steps.iter().map(|it| it.key.kind)), expected, "{case}");
        }
    }
}
