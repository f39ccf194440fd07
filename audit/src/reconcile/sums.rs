//! What the wallet holds under each sort of id that a register may list.

use foldhash::HashMap;
use kernel_store::Snapshot;
use uuid::Uuid;
use wallet_domain::{Fact, Kopecks, OperationKind, Timestamp};
use wallet_journal::Scan;

use crate::{Period, Result, error::add};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sort {
    Accrual,
    Referral,
    Item,
    Receipt,
    Order,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    /// `None` if none of its facts occurred in the period.
    pub in_period: Option<Kopecks>,
    pub first: (i64, Timestamp),
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Accrual, Self::Referral, Self::Item, Self::Receipt, Self::Order];

    fn of_source(kind: OperationKind) -> Option<Self> {
        match kind {
            OperationKind::CommissionCredit => Some(Self::Accrual),
            OperationKind::ReferralCredit => Some(Self::Referral),
            OperationKind::PayoutDebit => Some(Self::Item),
            OperationKind::Correction | OperationKind::Adjustment => None,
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

pub(super) async fn sums(
    tx: &mut Snapshot,
    period: Period,
    is_wanted: impl Fn(Sort, Uuid, Timestamp) -> bool + Send + Sync,
) -> Result<HashMap<(Sort, Uuid), Sum>> {
    let (mut sums, mut scan) = (HashMap::default(), Scan::up_to(None));
    while let Some(page) = scan.next_page(tx).await? {
        for fact in page.iter().map(|record| &record.fact) {
            let undoes = [Some(fact.key), fact.concerns.settles]
                .iter()
                .flatten()
                .filter(|key| key.kind == OperationKind::Correction)
                .count();
            let amount = Kopecks(fact.transaction.total().0 * if undoes == 1 { -1 } else { 1 });
            for id in ids(fact).filter(|(sort, id)| is_wanted(*sort, *id, fact.occurred_at)) {
                let sum = sums.entry(id).or_insert(Sum { in_period: None, first: (fact.position, fact.occurred_at) });
                if period.contains(fact.occurred_at) {
                    add(sum.in_period.get_or_insert_default(), amount)?;
                }
            }
        }
    }
    Ok(sums)
}
