use std::sync::Arc;

use foldhash::HashMap;
use uuid::Uuid;

use crate::{
    Account, Awaited, BalanceOverflow, Balances, Booked, Claim, Code, Direction, Draft, Fact, Key, Kopecks, Operation,
    Refusal,
};

/// As much of the ledger's state as some operations need. What it was not told about does not exist.
#[derive(Debug, Default)]
pub struct Ledger {
    facts: HashMap<Key, Arc<Fact>>,
    /// How many manual adjustments stand in each key's place.
    settled: HashMap<Key, i64>,
    balances: Balances,
    /// By how much a damaged balance row exceeds its entries. That money does not exist, so it covers no debit.
    overstated: HashMap<Account, i64>,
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

    pub fn remember_settled(&mut self, key: Key, adjustments: i64) {
        self.settled.insert(key, adjustments);
    }

    pub fn remember_balance(&mut self, account: Account, id: Uuid, balance: Kopecks, entry_total: Kopecks) {
        self.balances.set(account, id, balance);
        if balance > entry_total {
            self.overstated.insert(account, balance.0.saturating_sub(entry_total.0));
        }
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

    /// Forgets the facts, and which keys are settled.
    #[must_use]
    pub fn balances_only(self) -> Self {
        Self { balances: self.balances, overstated: self.overstated, ..Self::default() }
    }

    pub fn account_id(&self, account: Account) -> Uuid {
        self.balances.id(account)
    }

    pub fn is_settled(&self, key: Key) -> bool {
        self.settled.get(&key).is_some_and(|adjustments| *adjustments > 0)
    }

    /// The most that a debit may take from the account.
    pub fn available(&self, account: Account) -> Kopecks {
        let balance = self.balances.get(account).unwrap_or_default();
        Kopecks(balance.0.saturating_sub(self.overstated.get(&account).copied().unwrap_or(0)))
    }

    pub fn decide(&self, operation: &Operation) -> Decision {
        if let Some(key) = operation.key() {
            if self.is_settled(key) {
                return Decision::Duplicate;
            }
            if let Some(posted) = self.fact(key) {
                return repeat(posted, operation);
            }
        }
        let source = operation.source().map(|key| self.fact(key).ok_or(key));
        match (operation, source) {
            (Operation::Invalid { refusal, .. }, _) => Decision::Refuse(refusal.clone()),
            (Operation::Post(draft), _) => self.post_if_covered(draft.clone()),
            (Operation::Resplit(..) | Operation::Reverse { .. }, Some(Err(missing))) => {
                let why =
                    if self.is_settled(missing) { "was settled by hand, so this must be too" } else { "is not posted" };
                Decision::Wait(
                    Code::SourceNotPosted.because(format!("it amends {missing}, which {why}")),
                    Awaited::Source(missing),
                )
            }
            (Operation::Resplit(draft, claim), Some(Ok(commission))) => match contradiction(claim, commission) {
                Some(refusal) => Decision::Refuse(refusal),
                None => self.post_if_covered(draft.clone()),
            },
            (Operation::Reverse { occurred_at, .. }, Some(Ok(original))) => self.post_if_covered(Draft {
                key: original.key.correction(),
                occurred_at: *occurred_at,
                transaction: original.transaction.mirrored(),
                concerns: original.concerns,
            }),
            (Operation::ReferralPaid { amount, .. }, Some(Ok(credit))) => match amount {
                Ok(paid) if *paid == credit.transaction.total() => Decision::Ignore,
                Ok(_) => Decision::Refuse(Code::ReferralDrift.at("Amount", "differs from what was credited")),
                Err(refusal) => Decision::Refuse(refusal.clone()),
            },
            (_, None | Some(_)) => Decision::Ignore,
        }
    }

    fn post_if_covered(&self, draft: Draft) -> Decision {
        for entry in draft.transaction.entries() {
            let account = entry.account;
            let needs_cover = entry.direction == Direction::Debit && !account.may_be_negative();
            if needs_cover && self.available(account) < entry.amount.kopecks() {
                let refusal = Code::Uncovered.because(format!("the balance of {account} does not cover the debit"));
                return Decision::Wait(refusal, Awaited::Funds(account, entry.amount));
            }
            if self.balances.get(account).unwrap_or_default().checked_add(entry.change()).is_none() {
                return Decision::Refuse(Code::InvalidAmount.because(BalanceOverflow(account).to_string()));
            }
        }
        Decision::Post(draft)
    }

    /// Takes in a fact that [`decide`](Self::decide) allowed.
    pub fn record(&mut self, fact: Fact) -> Result<Booked, BalanceOverflow> {
        if let Some((key, change)) = fact.settlement() {
            *self.settled.entry(key).or_default() += change;
        }
        let fact = Arc::new(fact);
        self.remember_fact(Arc::clone(&fact));
        self.balances.book(fact)
    }
}

fn repeat(posted: &Fact, operation: &Operation) -> Decision {
    if operation.draft().is_none_or(|draft| draft.transaction == posted.transaction) {
        return Decision::Duplicate;
    }
    let Fact { key, position, .. } = posted;
    let reason = format!("{key} is posted at position {position} with other accounts or amounts");
    Decision::Refuse(Code::DuplicateConflict.because(reason))
}

fn contradiction(claim: &Claim, commission: &Fact) -> Option<Refusal> {
    let (code, field, fault) = if commission.concerns.agent != Some(claim.agent) {
        (Code::UnknownEnum, "Distributions", "names another agent than the posted commission")
    } else if commission.concerns.agency != Some(claim.agency) {
        (Code::UnknownEnum, "TenantId", "is another agency than the posted commission's")
    } else if commission.transaction.total() != claim.total {
        (Code::SumMismatch, "Distributions", "adds up to another total than the posted commission")
    } else if commission.transaction.change_of(Account::Revenue) != claim.platform_share {
        (Code::SumMismatch, "Distributions", "has another Platform row than the posted commission")
    } else {
        return None;
    };
    Some(code.at(field, fault))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Amount, Concerns, OperationKind, Timestamp, Transaction};

    const AGENT: Account = Account::Agent(Uuid::from_u128(1));

    fn transfer(debit: Account, credit: Account, rubles: &str) -> Operation {
        Operation::Post(Draft {
            key: Key::new(OperationKind::Adjustment, Uuid::max()),
            occurred_at: Timestamp::EPOCH,
            transaction: Transaction::transfer(debit, credit, rubles.parse().unwrap()).unwrap(),
            concerns: Concerns::default(),
        })
    }

    #[test]
    fn a_balance_that_would_overflow_refuses_the_operation() {
        let mut ledger = Ledger::default();
        let nearly_full = Kopecks(i64::MAX - 100);
        ledger.remember_balance(AGENT, AGENT.id(), nearly_full, nearly_full);
        assert!(matches!(ledger.decide(&transfer(Account::Settlement, AGENT, "1.00")), Decision::Post(_)));
        let refused = ledger.decide(&transfer(Account::Settlement, AGENT, "1.01"));
        assert!(matches!(refused, Decision::Refuse(Refusal { code: Code::InvalidAmount, .. })));
    }

    #[test]
    fn an_overstated_balance_covers_only_what_its_entries_do() {
        let mut ledger = Ledger::default();
        ledger.remember_balance(AGENT, AGENT.id(), Kopecks(900), Kopecks(100));
        assert!(matches!(ledger.decide(&transfer(AGENT, Account::Settlement, "1.00")), Decision::Post(_)));
        let Decision::Wait(_, awaited) = ledger.decide(&transfer(AGENT, Account::Settlement, "1.01")) else { panic!() };
        assert_eq!(awaited, Awaited::Funds(AGENT, Amount::new(Kopecks(101)).unwrap()));
    }
}
