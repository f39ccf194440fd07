//! Which earlier facts some operations need, if they are to post, wait and be refused in an empty store as they did.

use foldhash::{HashMap, HashSet};
use uuid::Uuid;

use crate::{Account, Fact, Key, Kopecks, Operation, OperationKind};

/// It is shown the facts newest first, since a fact depends only on earlier ones.
#[derive(Debug, Default)]
pub struct Dependencies {
    /// Debits that no credit has been found for yet.
    uncovered: HashMap<Account, i64>,
    /// Those whose balance must come out as it is, because a letter is decided by it.
    whole: HashSet<Account>,
    /// By the ids of their facts, which is how a correction names its original.
    keys: HashSet<Uuid>,
    /// The commissions whose splits matter.
    accruals: HashSet<Uuid>,
}

impl Dependencies {
    /// Of an operation that comes after every fact.
    pub fn add_letter(&mut self, operation: &Operation, holders: &[Uuid]) {
        self.keys.extend(operation.key().into_iter().chain(operation.source()).map(Key::fact_id));
        self.accruals.extend(operation.resplit_of());
        let entries = operation.draft().into_iter().flat_map(|draft| draft.transaction.entries());
        let debited = entries.filter(|entry| entry.change() < Kopecks::ZERO).map(|entry| entry.account);
        self.whole.extend(debited.filter(|account| !account.may_be_negative()));
        if matches!(operation, Operation::Reverse { .. }) {
            self.whole.extend(holders.iter().copied().map(Account::Referral));
        }
    }

    /// Says whether the fact is wanted, for itself or by a later one.
    pub fn take(&mut self, fact: &Fact, is_selected: bool) -> bool {
        if fact.key.kind.is_debt_transfer() {
            // The facts that caused it will cause it again.
            return false;
        }
        let entries = fact.transaction.entries();
        let is_wanted = is_selected
            || entries.iter().any(|entry| {
                let covers =
                    entry.change() > Kopecks::ZERO && self.uncovered.get(&entry.account).is_some_and(|it| *it > 0);
                covers || self.whole.contains(&entry.account)
            })
            || [fact.key, fact.counts_as()].iter().any(|key| self.keys.contains(&key.fact_id()))
            || fact.resplit_of().is_some_and(|accrual| self.accruals.contains(&accrual));
        if is_wanted {
            for entry in entries.iter().filter(|entry| !entry.account.may_be_negative()) {
                let uncovered = self.uncovered.entry(entry.account).or_default();
                *uncovered = uncovered.saturating_sub(entry.change().0).max(0);
            }
            self.keys.extend((fact.key.kind == OperationKind::Correction).then_some(fact.key.source));
            self.keys.extend(fact.concerns.settles.into_iter().chain(fact.draft().source()).map(Key::fact_id));
            if let Some(accrual) = fact.resplit_of() {
                self.accruals.insert(accrual);
                self.keys.insert(Key::new(OperationKind::CommissionCredit, accrual).fact_id());
            }
        }
        is_wanted
    }
}
