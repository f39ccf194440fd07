//! Reading what a batch will need in a few bulk queries. Whatever is missed here is read when it comes up.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kernel_store::Result;
use uuid::Uuid;
use wallet_domain::{Account, Entry, Key, Operation, OperationKind, letter::Wait, rules::resplit};
use wallet_journal as journal;
use wallet_projections::{load_balances, load_resplits, load_settlements};

use super::Batch;

impl Batch {
    /// Reads all that it takes to decide these operations, and to post them.
    pub(crate) async fn load(&mut self, operations: &[&Operation]) -> Result<()> {
        let keys = operations.iter().flat_map(|operation| [operation.key(), operation.source()]).flatten();
        self.load_keys(keys.collect()).await?;
        let unposted = operations.iter().filter(|it| it.key().is_some_and(|key| self.ledger.fact(key).is_none()));
        self.load_splits(unposted.filter_map(|operation| operation.resplit_of()).collect()).await?;

        let mut accounts = HashSet::default();
        for operation in operations {
            let entries = self.entries_to_post(operation).map(|entry| entry.account);
            accounts.extend(entries.filter(|account| !self.ledger.knows_balance(*account)));
        }
        self.load_accounts(accounts).await
    }

    /// Reads these commissions, and their re-splits.
    pub(super) async fn load_splits(&mut self, mut accruals: Vec<Uuid>) -> Result<()> {
        accruals.retain(|accrual| self.loaded_splits.insert(*accrual));
        self.load_keys(accruals.iter().map(|id| Key::new(OperationKind::CommissionCredit, *id)).collect()).await?;
        load_resplits(&mut self.tx, &mut self.ledger, &accruals).await
    }

    pub(crate) async fn load_accounts(&mut self, mut accounts: HashSet<Account>) -> Result<()> {
        accounts.retain(|account| !self.ledger.knows_balance(*account));
        if accounts.is_empty() { Ok(()) } else { load_balances(&mut self.tx, &mut self.ledger, accounts).await }
    }

    pub(crate) async fn load_keys(&mut self, mut keys: Vec<Key>) -> Result<()> {
        keys.retain(|key| self.loaded_keys.insert(*key));
        if keys.is_empty() {
            return Ok(());
        }
        keys.sort_unstable_by_key(|key| key.source);
        for fact in journal::facts_by_key(&mut self.tx, &keys).await? {
            self.ledger.remember_fact(Arc::new(fact));
        }
        load_settlements(&mut self.tx, &mut self.ledger, &keys).await?;
        self.letters.load(&mut self.tx, keys.iter().map(|key| key.source).collect()).await
    }

    fn entries_to_post<'a>(&'a self, operation: &'a Operation) -> impl Iterator<Item = Entry> + 'a {
        let is_new = operation.key().is_some_and(|key| self.ledger.fact(key).is_none());
        let own = operation.draft().filter(|_| is_new).map(|draft| draft.transaction.entries());
        let undone =
            if let Operation::Reverse { original, .. } = operation { self.ledger.fact(*original) } else { None };
        let mirrored = undone.filter(|_| is_new).map(|fact| fact.transaction.mirrored().entries().to_vec());
        own.into_iter().flatten().copied().chain(mirrored.into_iter().flatten())
    }

    /// Reads the waiting letters that these operations are likely to wake.
    pub(super) async fn load_waiters(&mut self, operations: &[&Operation]) -> Result<()> {
        if self.queues.is_idle() {
            return Ok(());
        }
        let awaited = |operation: &&Operation| {
            let key = operation.key().filter(|key| self.queues.awaits_a_fact() && self.ledger.fact(*key).is_none())?;
            self.queues.source_wait(key).or_else(|| resplit::split_after(operation).map(Into::into))
        };
        let sources: Vec<_> = operations.iter().map(awaited).collect();
        self.queues.load(&mut self.tx, sources.iter().flatten().copied()).await?;
        let mut foresee = |wait: Wait| self.queues.foresee(wait.on, 0, &[0]);
        let amendments: Vec<_> = sources.into_iter().map(|wait| wait.map(&mut foresee).unwrap_or_default()).collect();
        self.load_letters(amendments.iter().flatten().map(|waiter| (waiter.letter, waiter.subject)).collect()).await?;

        let mut changes: HashMap<Account, Vec<i64>> = HashMap::default();
        for (operation, amendments) in operations.iter().zip(&amendments) {
            let woken = amendments.iter().filter_map(|waiter| self.letters.get(waiter.letter)?.operation.as_deref());
            for entry in [*operation].into_iter().chain(woken).flat_map(|operation| self.entries_to_post(operation)) {
                changes.entry(entry.account).or_default().push(entry.change().0);
            }
        }
        changes.retain(|account, changes| !account.may_be_negative() && changes.iter().any(|change| *change > 0));
        let funds = |(account, changes)| (self.funds(account), changes);
        let changes: Vec<(Wait, Vec<i64>)> = changes.into_iter().map(funds).collect();
        let at_most = |(funds, changes): &(Wait, Vec<i64>)| Wait {
            amount: changes.iter().fold(funds.amount, |sum, change| sum.saturating_add(*change.max(&0))),
            ..*funds
        };
        self.queues.load(&mut self.tx, changes.iter().map(at_most).collect::<Vec<_>>()).await?;
        let woken = changes.iter().flat_map(|(funds, changes)| self.queues.foresee(funds.on, funds.amount, changes));
        let woken = woken.map(|waiter| (waiter.letter, waiter.subject)).collect();
        self.load_letters(woken).await
    }

    /// Reads letters, given with their subjects, and what it takes to retry them.
    pub(super) async fn load_letters(&mut self, letters: Vec<(i64, Uuid)>) -> Result<()> {
        self.letters.load(&mut self.tx, letters.iter().map(|(_, subject)| *subject).collect()).await?;
        self.letters.check(&mut self.tx, letters.iter().map(|(id, _)| *id)).await?;
        let operations: Vec<_> =
            letters.iter().filter_map(|(id, _)| self.letters.sound(*id)?.operation.clone()).collect();
        self.letters.load(&mut self.tx, operations.iter().filter_map(|it| it.paid_order()).collect()).await?;
        self.load(&operations.iter().map(AsRef::as_ref).collect::<Vec<_>>()).await
    }

    pub(super) fn funds(&self, account: Account) -> Wait {
        Wait { on: self.ledger.account_id(account), amount: self.ledger.uncompensated(account).0 }
    }
}
