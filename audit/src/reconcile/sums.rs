//! What the wallet holds under each sort of id that a register may list.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Fact, Kopecks, OperationKind, Purpose, Timestamp};
use wallet_journal::{Scan, Span};
use wallet_projections::with_tied_facts;

use crate::{Period, Result, error::add};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sort {
    Accrual,
    Referral,
    Item,
    Receipt,
    Order,
    Resplit,
    Compensation,
    /// Each purpose is a sort of its own: a list of agency payments is not expected to have bank fees.
    Manual(Option<Purpose>),
    /// A manual adjustment that settles a letter.
    Settling,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    /// `None` if none of its facts occurred in the period.
    pub in_period: Option<Kopecks>,
    pub first_at: Timestamp,
}

impl Sort {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [
            Self::Accrual,
            Self::Referral,
            Self::Item,
            Self::Receipt,
            Self::Order,
            Self::Resplit,
            Self::Compensation,
            Self::Settling,
        ];
        others.into_iter().chain(Purpose::ALL.map(Some).into_iter().chain([None]).map(Self::Manual))
    }

    fn of_adjustment(fact: &Fact) -> Self {
        match fact.concerns.settles {
            _ if !fact.is_manual() => Self::Resplit,
            Some(_) => Self::Settling,
            None => Self::Manual(fact.concerns.purpose),
        }
    }

    fn of_source(kind: OperationKind) -> Option<Self> {
        match kind {
            OperationKind::CommissionCredit => Some(Self::Accrual),
            OperationKind::ReferralCredit => Some(Self::Referral),
            OperationKind::PayoutDebit | OperationKind::PayoutReturn => Some(Self::Item),
            OperationKind::Compensation | OperationKind::CompensationReversal => Some(Self::Compensation),
            OperationKind::Correction | OperationKind::Adjustment => None,
            OperationKind::DebtIncurred | OperationKind::DebtRepaid => None,
        }
    }
}

/// A correction counts against what it undoes, and a manual adjustment for the key that it settles.
fn ids(fact: &Fact) -> impl Iterator<Item = (Sort, Uuid)> {
    let (concerns, key) = (&fact.concerns, fact.counts_as());
    let own = Sort::of_source(key.kind).map(|sort| (sort, key.source));
    let own =
        own.or(concerns.referral.filter(|_| key.kind == OperationKind::Correction).map(|id| (Sort::Referral, id)));
    let groups = [concerns.receipt.map(|id| (Sort::Receipt, id)), concerns.payout_order.map(|id| (Sort::Order, id))];
    own.into_iter().chain(groups.into_iter().flatten())
}

/// Of the wanted ids. A hash map would need twice the memory as it grew.
pub(super) async fn sums(
    tx: &mut ReadTx,
    (period, spans): (Period, Vec<Span>),
    is_wanted: impl Fn(Uuid) -> bool + Send + Sync,
) -> Result<BTreeMap<(Sort, Uuid), Sum>> {
    let mut sums = BTreeMap::new();
    let take = |fact: &Fact, sort, id, amount| {
        if is_wanted(id) {
            let sum = sums.entry((sort, id)).or_insert(Sum { in_period: None, first_at: fact.occurred_at });
            if period.contains(fact.occurred_at) {
                add(sum.in_period.get_or_insert_default(), amount)?;
            }
        }
        Ok(())
    };
    each_amount(tx, spans, take).await.map(|()| sums)
}

/// What each fact of the `spans`, and each manual fact tied to them, adds under each of its ids. In the journal's order.
pub(super) async fn each_amount(
    tx: &mut ReadTx,
    spans: Vec<Span>,
    mut each: impl FnMut(&Fact, Sort, Uuid, Kopecks) -> Result<()> + Send,
) -> Result<()> {
    let mut scan = Scan::over(with_tied_facts(tx, spans).await?);
    // The ids of manual adjustments, by the fact id that their reversal names.
    let mut adjustments = HashMap::default();
    while let Some(page) = scan.next_page(tx).await? {
        for fact in page.iter().map(|record| &record.fact) {
            let undoes = [Some(fact.key), fact.concerns.settles]
                .iter()
                .flatten()
                .filter(|key| key.kind == OperationKind::Correction || key.kind.undoes().is_some())
                .count();
            let signed = |undoes: bool| Kopecks(fact.transaction.total().0 * if undoes { -1 } else { 1 });
            let own = if fact.key.kind == OperationKind::Adjustment {
                adjustments.extend(fact.is_manual().then(|| (fact.id(), fact.key.source)));
                Some((fact.key.source, signed(false)))
            } else {
                adjustments.get(&fact.key.source).filter(|_| fact.is_manual()).map(|id| (*id, signed(true)))
            };
            let own = own.map(|(id, amount)| ((Sort::of_adjustment(fact), id), amount));
            // A compensation lessens the receipt that it is netted in.
            let is_netted =
                |sort| sort == Sort::Receipt && Sort::of_source(fact.counts_as().kind) == Some(Sort::Compensation);
            let mut amounts =
                ids(fact).map(|(sort, id)| ((sort, id), signed((undoes == 1) != is_netted(sort)))).chain(own);
            amounts.try_for_each(|((sort, id), amount)| each(fact, sort, id, amount))?;
        }
    }
    Ok(())
}
