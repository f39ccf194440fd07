//! Facts with the balance after each entry: the journal joined to its entries.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use foldhash::HashMap;
use kernel_store::{ReadTx, Result, StoreError};
use uuid::Uuid;
use wallet_domain::{Account, Balances, Booked, Fact, Key, Kopecks, Line, OperationKind};
use wallet_journal::{self as journal, Hash, PAGE_FACTS, Record};

use crate::tables::entries::{self, EntryFilter};

#[derive(Clone, Debug)]
pub struct Listed {
    pub booked: Booked,
    pub hash: Hash,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FactFilter {
    pub kind: Option<OperationKind>,
    pub source: Option<Uuid>,
    pub account: Option<Account>,
}

/// Goes through the facts that a filter picks, in order.
pub struct FactListing {
    filter: FactFilter,
    /// `None` at the end.
    after: Option<i64>,
    /// As they were at `after`, of the accounts that were met since the last gap.
    balances: Balances,
}

impl FactListing {
    pub fn new(filter: FactFilter, after: i64) -> Self {
        Self { filter, after: Some(after), balances: Balances::default() }
    }

    /// Looks at up to `limit` facts. `None` at the end. A page before the end may be empty.
    pub async fn next_page(&mut self, tx: &mut ReadTx, limit: i64) -> Result<Option<Vec<Listed>>> {
        let Some(after) = self.after else { return Ok(None) };
        let (filter, limit) = (self.filter, limit.clamp(1, PAGE_FACTS));
        let mut records = filter.candidates(tx, after, limit).await?;
        records.sort_unstable_by_key(|record| record.fact.position);
        let last = records.last().map_or(after, |record| record.fact.position);
        self.after = (records.len() as i64 == limit).then_some(last);
        records.retain(|record| filter.picks(&record.fact));

        let has_gap = last.saturating_sub(after) > records.len() as i64;
        if has_gap {
            self.balances = Balances::default();
            return with_balances(tx, records, |_| true).await.map(Some);
        }
        let (facts, hashes): (_, Vec<_>) = records.into_iter().map(|record| (record.fact, record.hash)).unzip();
        let booked = book_next(tx, &mut self.balances, facts).await?;
        Ok(Some(booked.into_iter().zip(hashes).map(|(booked, hash)| Listed { booked, hash }).collect()))
    }
}

impl FactFilter {
    /// By the condition that leaves the fewest.
    async fn candidates(self, tx: &mut ReadTx, after: i64, limit: i64) -> Result<Vec<Record>> {
        if let Some(source) = self.source {
            let facts = journal::facts_by_key(tx, &OperationKind::ALL.map(|kind| Key::new(kind, source))).await?;
            let mut positions: Vec<_> = facts.iter().map(|fact| fact.position).filter(|at| *at > after).collect();
            positions.sort_unstable();
            journal::records_at(tx, (0..limit).zip(positions).map(|(_, position)| position)).await
        } else if let Some(account) = self.account {
            let positions = entries::positions_of(tx, account, after, limit).await?;
            journal::records_at(tx, positions).await
        } else if let Some(kind) = self.kind {
            journal::read_of_kind(tx, kind, after, limit).await
        } else {
            Ok(journal::read(tx, after, limit).await?.into_iter().collect::<Result<_, _>>()?)
        }
    }

    fn picks(self, fact: &Fact) -> bool {
        self.kind.is_none_or(|kind| kind == fact.key.kind)
            && self.account.is_none_or(|account| fact.transaction.change_of(account).0 != 0)
    }
}

/// An entry without the other side of its fact.
#[derive(Clone, Debug)]
pub struct OwnEntry {
    /// Its fact's position, and its account's place among those asked for.
    pub place: [i64; 2],
    pub fact: Arc<Fact>,
    pub line: Line,
}

/// At least `limit` of these accounts' entries before a place, if there are so many, newest first.
pub async fn latest_entries(
    tx: &mut ReadTx,
    accounts: &[Account],
    filter: EntryFilter,
    before: Option<[i64; 2]>,
    limit: i64,
) -> Result<Vec<OwnEntry>> {
    let before = before.unwrap_or([i64::MAX; 2]);
    let mut positions = BTreeSet::new();
    for account in accounts {
        positions.extend(entries::positions_up_to(tx, *account, filter, before[0], limit + 1).await?);
    }
    let records =
        journal::records_at(tx, positions.into_iter().rev().zip(0..=limit).map(|(position, _)| position)).await?;
    let mut found = Vec::new();
    for Listed { booked: Booked { fact, lines }, .. } in with_balances(tx, records, |it| accounts.contains(&it)).await?
    {
        for (index, account) in (0..).zip(accounts) {
            let own = |line: &Line| OwnEntry { place: [fact.position, index], fact: Arc::clone(&fact), line: *line };
            found.extend(
                lines.iter().find(|line| line.entry.account == *account).map(own).filter(|it| it.place < before),
            );
        }
    }
    found.sort_unstable_by_key(|entry| Reverse(entry.place));
    Ok(found)
}

/// Gives each record the lines of the accounts that `wanted` picks.
pub async fn with_balances(
    tx: &mut ReadTx,
    records: Vec<Record>,
    wanted: impl Fn(Account) -> bool + Send + Sync,
) -> Result<Vec<Listed>> {
    let mut ids = HashMap::default();
    let mut keys = Vec::new();
    for Record { fact, .. } in &records {
        for entry in fact.transaction.entries().iter().filter(|entry| wanted(entry.account)) {
            let id = *ids.entry(entry.account).or_insert_with(|| entry.account.id());
            keys.push((id, fact.position, entry.account.kind()));
        }
    }
    let balances = entries::balances_after(tx, keys).await?;
    let list = |Record { fact, hash, .. }| {
        let fact = Arc::new(fact);
        let mut lines = Vec::new();
        for &entry in fact.transaction.entries() {
            let Some(&account_id) = ids.get(&entry.account) else { continue };
            let balance_after =
                balances[&(account_id, fact.position)].ok_or_else(|| no_entry(entry.account, fact.position))?;
            lines.push(Line { entry, account_id, balance_after });
        }
        Ok(Listed { booked: Booked { fact, lines }, hash })
    };
    records.into_iter().map(list).collect()
}

/// Folds facts that follow those in `balances` with no gap. The store is asked only about accounts that are new to it.
pub async fn book_next(tx: &mut ReadTx, balances: &mut Balances, facts: Vec<Fact>) -> Result<Vec<Booked>> {
    let mut firsts = HashMap::default();
    for fact in &facts {
        for entry in fact.transaction.entries().iter().filter(|entry| balances.get(entry.account).is_none()) {
            firsts.entry(entry.account).or_insert_with(|| (entry.account.id(), fact.position, entry.change()));
        }
    }
    let keys = firsts.iter().map(|(account, (id, position, _))| (*id, *position, account.kind()));
    let stored = entries::balances_after(tx, keys.collect()).await?;
    for (account, (id, position, change)) in firsts {
        let after = stored[&(id, position)].ok_or_else(|| no_entry(account, position))?;
        balances.set(account, id, Kopecks(after.0.saturating_sub(change.0)));
    }
    let book = |fact| balances.book(Arc::new(fact)).map_err(|overflow| StoreError::Unreadable(overflow.to_string()));
    facts.into_iter().map(book).collect()
}

fn no_entry(account: Account, position: i64) -> StoreError {
    StoreError::Unreadable(format!("no entry of {account} at {position}"))
}
