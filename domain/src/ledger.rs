use std::sync::Arc;

use foldhash::HashMap;
use kernel_values::phrase;
use uuid::Uuid;

use crate::{
    Account, Awaited, BalanceOverflow, Balances, Booked, Closed, Code, Direction, Draft, Fact, Key, Kopecks, Refusal,
    Settlement, Transaction,
    rules::debts::{Arrears, Cover},
};

/// As much of the ledger's state as some operations need. What it was not told about does not exist.
#[derive(Debug, Default)]
pub struct Ledger {
    pub closed: Closed,
    facts: HashMap<Key, Arc<Fact>>,
    settlements: HashMap<Key, Vec<Arc<Fact>>>,
    /// By the commission's id.
    resplits: HashMap<Uuid, Vec<Arc<Fact>>>,
    balances: Balances,
    /// By how much a damaged balance row exceeds its entries. That money does not exist, so it covers no debit.
    overstated: HashMap<Account, i64>,
    /// Of the few accounts that have any.
    arrears: HashMap<Account, Arrears>,
}

#[must_use]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Post(Draft),
    Duplicate,
    Ignore,
    Refuse(Refusal),
    Wait(Refusal, Awaited),
}

impl Ledger {
    pub fn remember_fact(&mut self, fact: Arc<Fact>) {
        self.facts.insert(fact.key, fact);
    }

    /// An adjustment that settles some key, or its reversal.
    pub fn remember_settling(&mut self, fact: &Arc<Fact>) {
        if let Some(key) = fact.concerns.settles {
            insert_in_order(self.settlements.entry(key).or_default(), fact);
        }
    }

    pub fn remember_resplit(&mut self, fact: &Arc<Fact>) {
        if let Some(accrual) = fact.resplit_of() {
            insert_in_order(self.resplits.entry(accrual).or_default(), fact);
        }
    }

    pub fn remember_balance(&mut self, account: Account, id: Uuid, balance: Kopecks, entry_total: Kopecks) {
        self.balances.set(account, id, balance);
        if balance > entry_total {
            self.overstated.insert(account, balance.0.saturating_sub(entry_total.0));
        }
    }

    pub fn remember_arrears(&mut self, account: Account, arrears: Arrears) {
        let Some(debt) = account.debt().filter(|_| arrears != Arrears::default()) else { return };
        self.balances.set(debt, debt.id(), Kopecks(-arrears.debt.0));
        self.arrears.insert(account, arrears);
    }

    pub fn arrears(&self, account: Account) -> Arrears {
        self.arrears.get(&account).copied().unwrap_or_default()
    }

    pub fn fact(&self, key: Key) -> Option<&Fact> {
        self.facts.get(&key).map(Arc::as_ref)
    }

    pub fn knows_balance(&self, account: Account) -> bool {
        self.balances.get(account).is_some()
    }

    pub fn balances_known(&self) -> usize {
        self.balances.count()
    }

    pub fn forget_facts(&mut self) {
        (self.facts, self.settlements, self.resplits) = Default::default();
    }

    pub fn account_id(&self, account: Account) -> Uuid {
        self.balances.id(account)
    }

    pub fn is_settled(&self, key: Key) -> bool {
        self.settlement(key).stands()
    }

    pub fn settlement(&self, key: Key) -> Settlement<'_> {
        Settlement(self.settlements.get(&key).map_or(&[], Vec::as_slice))
    }

    /// What has moved under the key: by its fact, or else by hand in its place.
    pub(crate) fn money_of(&self, key: Key) -> Option<Transaction> {
        self.fact(key).map(|fact| fact.transaction.clone()).or_else(|| self.settlement(key).net())
    }

    /// What has changed the split of the commission with this id.
    pub(crate) fn resplits(&self, accrual: Uuid) -> impl Iterator<Item = &Fact> {
        self.resplits.get(&accrual).into_iter().flatten().map(Arc::as_ref)
    }

    /// What the account really holds.
    pub fn available(&self, account: Account) -> Kopecks {
        let balance = self.balances.get(account).unwrap_or_default();
        Kopecks(balance.0.saturating_sub(self.overstated.get(&account).copied().unwrap_or(0)))
    }

    /// The most that an event may take from the account: its net, had nothing been compensated.
    pub fn uncompensated(&self, account: Account) -> Kopecks {
        let Arrears { debt, compensated } = self.arrears(account);
        Kopecks(self.available(account).0.saturating_add(compensated.0 - debt.0))
    }

    /// An amendment is decided against the fact that it amends, and waits until that is posted.
    pub(crate) fn with_source(&self, key: Key, decide: impl FnOnce(&Fact) -> Decision) -> Decision {
        self.fact(key).map(decide).unwrap_or_else(|| {
            let reason = match self.is_settled(key) {
                true => phrase!("amends-settled", key),
                false => phrase!("amends-unposted", key),
            };
            Decision::Wait(Code::SourceNotPosted.because(reason), Awaited::Source(key))
        })
    }

    /// A debit that is not covered waits for a credit.
    pub(crate) fn post_if_covered(&self, draft: Draft, cover: Cover) -> Decision {
        for entry in draft.transaction.entries() {
            let account = entry.account;
            let needs_cover = entry.direction == Direction::Debit && !account.may_be_negative();
            if needs_cover && !cover.reaches(self, account, entry.amount.kopecks()) {
                let refusal = Code::Uncovered.because(phrase!("balance-of-does-not-cover", account));
                return Decision::Wait(refusal, Awaited::Funds(account, entry.amount));
            }
            if self.balances.get(account).unwrap_or_default().checked_add(entry.change()).is_none() {
                return Decision::Refuse(Code::InvalidAmount.because(phrase!("balance-overflows", account)));
            }
        }
        Decision::Post(draft)
    }

    /// Takes in a fact that [`decide`](crate::rules::decide) allowed.
    pub fn record(&mut self, fact: Fact) -> Result<Booked, BalanceOverflow> {
        let fact = Arc::new(fact);
        self.remember_settling(&fact);
        self.remember_resplit(&fact);
        self.remember_fact(Arc::clone(&fact));
        for entry in fact.transaction.entries() {
            if let Some(change) = Arrears::change(&fact, *entry) {
                *self.arrears.entry(entry.account).or_default() += change;
            }
        }
        self.balances.book(fact)
    }
}

fn insert_in_order(facts: &mut Vec<Arc<Fact>>, fact: &Arc<Fact>) {
    if let Err(place) = facts.binary_search_by_key(&fact.position, |known| known.position) {
        facts.insert(place, Arc::clone(fact));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Amount, Concerns, OperationKind, Timestamp, Transaction};

    const AGENT: Account = Account::Agent(Uuid::from_u128(1));

    fn transfer(debit: Account, credit: Account, rubles: &str) -> Draft {
        Draft {
            key: Key::new(OperationKind::Adjustment, Uuid::max()),
            occurred_at: Timestamp::EPOCH,
            transaction: Transaction::transfer(debit, credit, rubles.parse().unwrap()).unwrap(),
            concerns: Concerns::default(),
        }
    }

    #[test]
    fn a_balance_that_would_overflow_refuses_the_operation() {
        let mut ledger = Ledger::default();
        let nearly_full = Kopecks(i64::MAX - 100);
        ledger.remember_balance(AGENT, AGENT.id(), nearly_full, nearly_full);
        assert!(matches!(
            ledger.post_if_covered(transfer(Account::PlatformSettlement, AGENT, "1.00"), Cover::Balance),
            Decision::Post(_)
        ));
        let refused = ledger.post_if_covered(transfer(Account::PlatformSettlement, AGENT, "1.01"), Cover::Balance);
        assert!(matches!(refused, Decision::Refuse(Refusal { code: Code::InvalidAmount, .. })));
    }

    #[test]
    fn an_overstated_balance_covers_only_what_its_entries_do() {
        let mut ledger = Ledger::default();
        ledger.remember_balance(AGENT, AGENT.id(), Kopecks(900), Kopecks(100));
        assert!(matches!(
            ledger.post_if_covered(transfer(AGENT, Account::PlatformSettlement, "1.00"), Cover::Balance),
            Decision::Post(_)
        ));
        let Decision::Wait(_, awaited) =
            ledger.post_if_covered(transfer(AGENT, Account::PlatformSettlement, "1.01"), Cover::Balance)
        else {
            panic!()
        };
        assert_eq!(awaited, Awaited::Funds(AGENT, Amount::new(Kopecks(101)).unwrap()));
    }
}
