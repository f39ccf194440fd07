//! A holder's *net* is their balance less their debt. Every operation states a change of the net, on the holder's own
//! account. The wallet alone decides what of it is debt, by two transfers in the same commit:
//!
//! | Transfer | When | Debit | Credit |
//! |---|---|---|---|
//! | `DebtIncurred` | before a debit that the balance does not cover | the debt | the holder's account |
//! | `DebtRepaid` | after a credit to a holder who has a debt | the holder's account | the debt |
//!
//! So the account never goes below zero, the debt never above, and one of them is zero after every operation.

use std::ops::AddAssign;

use crate::{
    Account, Amount, Concerns, Direction, Draft, Entry, Fact, Key, Kopecks, Ledger, OperationKind, Timestamp,
    Transaction,
};

/// What an account's balance does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrears {
    pub debt: Kopecks,
    /// All that compensations have taken from it, and not given back.
    pub compensated: Kopecks,
}

/// How much a debit may take from an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// A person's: never more than the net.
    Balance,
    /// A person's reversal: the balance, and the debt that its adjustment repaid.
    BalanceAnd(Kopecks),
    /// An event's. Rewards allowed it before it knew of the compensations that have overtaken it.
    Uncompensated,
    /// Anything, from an account that can have a debt.
    Debt,
    /// The same, and from `PlatformRevenue`.
    Compensation,
}

impl Arrears {
    /// What an entry of a fact adds to those of its account.
    pub fn change(fact: &Fact, entry: Entry) -> Option<Self> {
        let kind = fact.counts_as().kind;
        let change = if kind.is_debt_transfer() {
            Self { debt: entry.change(), ..Self::default() }
        } else if matches!(kind, OperationKind::Compensation | OperationKind::CompensationReversal) {
            Self { compensated: Kopecks(-entry.change().0), ..Self::default() }
        } else {
            return None;
        };
        entry.account.debt().map(|_| change)
    }
}

impl AddAssign for Arrears {
    fn add_assign(&mut self, other: Self) {
        self.debt.0 += other.debt.0;
        self.compensated.0 += other.compensated.0;
    }
}

impl Cover {
    pub(crate) fn reaches(self, ledger: &Ledger, account: Account, debit: Kopecks) -> bool {
        let is_held = ledger.available(account) >= debit;
        match self {
            Self::Balance => is_held,
            Self::BalanceAnd(repaid) => ledger.available(account).0 + repaid.0 >= debit.0,
            Self::Uncompensated => ledger.uncompensated(account) >= debit,
            Self::Debt => is_held || account.debt().is_some(),
            Self::Compensation => account == Account::PlatformRevenue || Self::Debt.reaches(ledger, account, debit),
        }
    }

    /// The ledger must know the adjustment's [`repayment_keys`].
    pub(super) fn of_reversal(ledger: &Ledger, adjustment: &Fact) -> Self {
        let repayment = repayment_keys(adjustment).find_map(|key| ledger.fact(key));
        Self::BalanceAnd(repayment.map_or(Kopecks::ZERO, |fact| fact.transaction.total()))
    }
}

/// The transfers to post before a draft that the rules have allowed.
pub fn incurred_by(ledger: &Ledger, draft: &Draft) -> Vec<Draft> {
    let debits = draft.transaction.entries().iter().filter(|entry| entry.direction == Direction::Debit);
    let transfer = |entry: &Entry| {
        let debt = entry.account.debt()?;
        let shortfall = Kopecks(entry.amount.kopecks().0.saturating_sub(ledger.available(entry.account).0));
        let transaction = Transaction::transfer(debt, entry.account, Amount::new(shortfall).ok()?).ok()?;
        let key = key_of(OperationKind::DebtIncurred, draft.key, entry.account);
        Some(transfer(key, transaction, draft.occurred_at, &draft.concerns))
    };
    debits.filter_map(transfer).collect()
}

/// The transfers to post after a fact that the ledger has taken in.
pub fn repaid_by(ledger: &Ledger, fact: &Fact) -> Vec<Draft> {
    let credits = fact.transaction.entries().iter().filter(|entry| entry.direction == Direction::Credit);
    let transfer = |&Entry { account, .. }: &Entry| {
        let debt = Amount::new(ledger.arrears(account).debt).ok()?;
        let repaid = Amount::new(debt.kopecks().min(ledger.available(account))).ok()?;
        let transaction = Transaction::transfer(account, account.debt()?, repaid).ok()?;
        let key = key_of(OperationKind::DebtRepaid, fact.key, account);
        Some(transfer(key, transaction, fact.occurred_at, &fact.concerns))
    };
    credits.filter_map(transfer).collect()
}

/// Under which the fact has repaid a debt, if it has.
pub fn repayment_keys(fact: &Fact) -> impl Iterator<Item = Key> {
    let accounts = fact.transaction.entries().iter().map(|entry| entry.account);
    accounts.map(|account| key_of(OperationKind::DebtRepaid, fact.key, account))
}

/// Its source is the entry that causes it.
fn key_of(kind: OperationKind, cause: Key, account: Account) -> Key {
    Key::new(kind, Fact::entry_id(cause.fact_id(), account.id()))
}

fn transfer(key: Key, transaction: Transaction, occurred_at: Timestamp, cause: &Concerns) -> Draft {
    Draft { key, occurred_at, transaction, concerns: Concerns { currency: cause.currency, ..Concerns::default() } }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::{
        Purpose,
        rules::{adjustment::Adjustment, examples::*, reversal},
    };

    const OWN: Account = Account::Agent(AGENT);
    const DEBT: Account = Account::AgentDebt(AGENT);
    const BANK: Account = Account::PlatformSettlement;

    /// The agent was paid 60, and the deal was then taken back.
    fn in_debt() -> Ledger {
        after([Event::from(deal(100, [10, 30, 60])), order(&[60]).into(), compensation([10, 30, 60]).into()])
    }

    #[test]
    fn balance_and_debt_end_the_same_in_any_order() {
        let later = || Event::from(Commission { id: Ok(Uuid::max()), ..deal(50, [5, 5, 40]) });
        let (paid, taken) = (|| Event::from(order(&[60])), || Event::from(compensation([10, 30, 60])));
        for events in [[paid(), taken(), later()], [taken(), paid(), later()], [later(), taken(), paid()]] {
            let ledger = after([deal(100, [10, 30, 60]).into()].into_iter().chain(events));
            assert_eq!(ledger.available(OWN), Kopecks::ZERO);
            assert_eq!(ledger.available(DEBT), Kopecks(-2_000));
            assert_eq!(ledger.arrears(OWN), Arrears { debt: Kopecks(2_000), compensated: Kopecks(6_000) });
        }
    }

    #[test]
    fn a_compensation_covers_the_payout_that_it_overtook_and_no_more() {
        let ledger = after([Event::from(deal(100, [10, 30, 60])), compensation([10, 30, 60]).into()]);
        assert_eq!(outcome(&ledger, order(&[60])), "Dr agent 60, Cr settlement 60");
        assert_eq!(outcome(&ledger, order(&[61])), "waits: WALLET_BALANCE_NEGATIVE_FORBIDDEN");
    }

    #[test]
    fn what_a_person_may_do_with_a_debt() {
        let with = |purpose, adjustment| Adjustment { purpose: Some(purpose), ..adjustment };
        for (adjustment, expected) in [
            (with(Purpose::AgentPayment, adjustment(OWN, BANK, 1)), "WALLET_BALANCE_NEGATIVE_FORBIDDEN"),
            (with(Purpose::DebtRepayment, adjustment(BANK, DEBT, 60)), "Dr settlement 60, Cr agent 60"),
            (with(Purpose::DebtRepayment, adjustment(BANK, OWN, 61)), "Dr settlement 61, Cr agent 61"),
            (with(Purpose::DebtRepayment, adjustment(BANK, DEBT, 61)), "WALLET_INVALID_AMOUNT"),
            (
                with(Purpose::WriteOff, adjustment(Account::PlatformRevenue, DEBT, 1)),
                "WALLET_BALANCE_NEGATIVE_FORBIDDEN",
            ),
            (with(Purpose::OpeningBalance, adjustment(DEBT, BANK, 5)), "Dr agent 5, Cr settlement 5"),
            (adjustment(DEBT, BANK, 5), "WALLET_MALFORMED_MESSAGE"),
            (adjustment(OWN, DEBT, 5), "WALLET_MALFORMED_MESSAGE"),
        ] {
            assert_eq!(manual_outcome(decide_by_hand(&in_debt(), &adjustment, None)), expected, "{adjustment:?}");
        }
    }

    #[test]
    fn an_uncovered_payout_is_settled_against_the_debt_only_by_naming_it() {
        let (mut ledger, letter) = (after([deal(100, [10, 30, 60])]), letter_of(order(&[70])));
        assert!(settle(&mut ledger, &letter, &adjustment(OWN, BANK, 70)).is_err());
        settle(&mut ledger, &letter, &adjustment(DEBT, BANK, 70)).unwrap();
        assert_eq!((ledger.available(OWN), ledger.available(DEBT)), (Kopecks::ZERO, Kopecks(-1_000)));
        assert_eq!(outcome(&ledger, order(&[70])), "duplicate");
    }

    #[test]
    fn reversing_a_repayment_brings_the_debt_back() {
        let (mut ledger, repayment) = (in_debt(), adjustment(BANK, DEBT, 45));
        let decided = decide_by_hand(&ledger, &repayment, None);
        post_by_hand(&mut ledger, decided, &repayment.by);
        assert_eq!(ledger.available(DEBT), Kopecks(-1_500));
        let decided = reversal::by_hand(&ledger, repayment.id, None, noon());
        post_by_hand(&mut ledger, decided, &repayment.by);
        assert_eq!(ledger.available(DEBT), Kopecks(-6_000));
    }
}
