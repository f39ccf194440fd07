use std::{collections::BTreeMap, sync::Arc};

use crate::{Account, Entry, Fact, Kopecks, OperationKind, Transaction};

/// The manual adjustments that have taken one key's place, and their reversals, in the journal's order.
#[derive(Clone, Copy, Debug)]
pub struct Settlement<'a>(pub(crate) &'a [Arc<Fact>]);

impl<'a> Settlement<'a> {
    /// Also if it has since been reversed.
    pub fn was_made(self) -> bool {
        !self.0.is_empty()
    }

    /// Every adjustment, reversed or not.
    pub fn adjustments(self) -> impl DoubleEndedIterator<Item = &'a Fact> {
        self.0.iter().map(Arc::as_ref).filter(|fact| fact.key.kind == OperationKind::Adjustment)
    }

    fn standing(self) -> impl Iterator<Item = &'a Fact> {
        self.adjustments().filter(move |fact| {
            let correction = fact.key.correction();
            self.0.iter().all(|other| other.key != correction)
        })
    }

    /// Some adjustment is not reversed.
    pub fn stands(self) -> bool {
        self.adjustments().count() * 2 > self.0.len()
    }

    /// A person has said that it is complete, and nothing of it has been reversed since.
    pub fn is_accepted(self) -> bool {
        let mut since_last_reversal = self.0.iter().rev().take_while(|fact| fact.key.kind == OperationKind::Adjustment);
        since_last_reversal.any(|fact| fact.concerns.accepts_difference)
    }

    /// What it has moved from one of `debits` to one of `credits`.
    pub fn moved(self, debits: &[Account], credits: &[Account]) -> Kopecks {
        let is_among = |entry: &Entry| if entry.change().0 < 0 { debits } else { credits }.contains(&entry.account);
        let matching = self.standing().filter(|fact| fact.transaction.entries().iter().all(is_among));
        Kopecks(matching.map(|fact| fact.transaction.total().0).sum())
    }

    /// All that it has moved.
    pub fn total(self) -> Kopecks {
        Kopecks(self.standing().map(|fact| fact.transaction.total().0).sum())
    }

    /// What it comes to, as one transaction, unless that is nothing.
    pub fn net(self) -> Option<Transaction> {
        let mut changes = BTreeMap::new();
        self.0.iter().for_each(|fact| add(&mut changes, &fact.transaction, 1));
        let entries = changes.into_iter().filter_map(|(account, net)| Entry::changing(account, Kopecks(net)).ok());
        Transaction::new(entries.collect()).ok()
    }

    /// Whether it changes every account by as much as the transaction would.
    pub fn equals(self, transaction: &Transaction) -> bool {
        self.agreements(transaction).last() == Some(true)
    }

    /// The same, now or after any of its earlier facts.
    pub fn has_equalled(self, transaction: &Transaction) -> bool {
        self.agreements(transaction).any(|agrees| agrees)
    }

    fn agreements(self, transaction: &Transaction) -> impl Iterator<Item = bool> {
        let mut excess = BTreeMap::new();
        add(&mut excess, transaction, -1);
        self.0.iter().map(move |fact| {
            add(&mut excess, &fact.transaction, 1);
            excess.values().all(|excess| *excess == 0)
        })
    }
}

fn add(changes: &mut BTreeMap<Account, i64>, transaction: &Transaction, sign: i64) {
    transaction.entries().iter().for_each(|it| *changes.entry(it.account).or_default() += sign * it.change().0);
}
