//! Balances at an earlier time, without adding up the history.
//!
//! Every entry has the balance after it, in the journal's order. That is nearly the order of time. So the balances at
//! the position where a time would fall need only be corrected by the facts that lie on the wrong side of it.

use std::collections::{BTreeMap, BTreeSet};

use kernel_store::{ReadTx, Result, Rows, StoreError, values};
use uuid::Uuid;
use wallet_domain::{Fact, Kopecks};
use wallet_journal::Scan;

use crate::{
    AccountBalance, BalanceFilter, spans_of_days,
    tables::{balances::balances_at, days, entries::of_one_entry},
};

/// Which facts count. Times are in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cutoff {
    pub before: i64,
    /// Otherwise by when they occurred.
    pub by_booking: bool,
    pub up_to_position: i64,
}

impl Cutoff {
    fn counts(self, fact: &Fact) -> bool {
        let time = if self.by_booking { fact.booked_at() } else { fact.occurred_at };
        time.micros() < self.before && fact.position <= self.up_to_position
    }

    /// Those of the accounts that have an entry that counts.
    async fn open_among(self, tx: &mut ReadTx, accounts: impl Iterator<Item = &AccountBalance>) -> Result<Vec<Uuid>> {
        let Self { before, by_booking, up_to_position } = self;
        let time = if by_booking { "coalesce(booked_at, occurred_at)" } else { "occurred_at" };
        let found = of_one_entry("1", "id", &format!("position <= {up_to_position} AND {time} < {before}"));
        let given = Rows::of("id, account_kind", accounts.map(|it| values![it.id, it.account.kind().name()]));
        tx.fetch_given(&given, &format!("SELECT id FROM given WHERE {found} = 1"), |row| row.get(0)).await
    }
}

/// Ordered by account. One with no entry that counts is left out.
pub async fn past_balances(tx: &mut ReadTx, filter: BalanceFilter, cutoff: Cutoff) -> Result<Vec<AccountBalance>> {
    let Cutoff { before, up_to_position, .. } = cutoff;
    let pivot = days::facts_before(tx, before).await?.min(up_to_position);
    let at_pivot = balances_at(tx, filter, pivot).await?;
    let mut found: BTreeMap<_, _> = at_pivot.into_iter().map(|it| (it.account, it)).collect();

    let too_early = spans_of_days(tx, (before, i64::MAX), 1..=pivot).await?;
    let too_late = spans_of_days(tx, (i64::MIN, before), pivot + 1..=up_to_position).await?;
    let (mut scan, mut lessened) = (Scan::over([too_early, too_late].concat()), BTreeSet::new());
    while let Some(page) = scan.next_page(tx).await? {
        for fact in page.iter().map(|record| &record.fact) {
            let sign = i64::from(cutoff.counts(fact)) - i64::from(fact.position <= pivot);
            for entry in fact.transaction.entries().iter().filter(|entry| sign != 0 && filter.picks(entry.account)) {
                let account = entry.account;
                let unopened = || AccountBalance { id: account.id(), account, balance: Kopecks::ZERO };
                let balance = &mut found.entry(account).or_insert_with(unopened).balance;
                *balance = balance.checked_add(Kopecks(sign * entry.change().0)).ok_or_else(unsound)?;
                lessened.extend((sign < 0).then_some(account));
            }
        }
    }

    let is_in_doubt = |it: &AccountBalance| it.balance == Kopecks::ZERO && lessened.contains(&it.account);
    let in_doubt: Vec<_> = found.values().filter(|it| is_in_doubt(it)).collect();
    let open = BTreeSet::from_iter(cutoff.open_among(tx, in_doubt.into_iter()).await?);
    found.retain(|_, it| !is_in_doubt(it) || open.contains(&it.id));
    let sum: i128 = found.values().map(|it| i128::from(it.balance.0)).sum();
    if filter == BalanceFilter::default() && sum != 0 { Err(unsound()) } else { Ok(found.into_values().collect()) }
}

fn unsound() -> StoreError {
    StoreError::Unreadable("balances that do not add up to zero".into())
}
