//! A commission goes back, wholly or in part, or a referral that has been paid does.
//!
//! Debit each share, and credit `PlatformSettlement`. It waits for what it takes back, and never for a balance: a
//! holder gets [a debt](super::debts), and `PlatformRevenue` goes below zero.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Currency, Distribution, Intent, Money, Transfer, debts::Cover};
use crate::{
    Account, Code, Concerns, Decision, Draft, Fact, Item, Key, Ledger, Operation, OperationKind, Purpose, Refusal,
    Stated, Timestamp, Transaction, named_enum,
};

named_enum! {
    pub enum Status {
        Settled = "Settled",
        Reversed = "Reversed",
    }
}

named_enum! {
    /// How a commission goes back: paid to the developer, kept out of a later receipt, or struck from its own.
    pub enum Method {
        Refund = "Refund",
        Offset = "Offset",
        Void = "Void",
    }
}

impl Method {
    /// Of a posted compensation of a commission.
    pub fn of(concerns: &Concerns) -> Self {
        match (concerns.receipt, concerns.purpose) {
            (None, _) => Self::Refund,
            (Some(_), None) => Self::Offset,
            (Some(_), Some(_)) => Self::Void,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Compensation {
    pub id: Stated<Uuid>,
    pub status: Stated<Status>,
    /// Its reversal has the same.
    pub settled_at: Stated<Timestamp>,
    pub amount: Stated<Money>,
    pub of: Compensated,
}

#[derive(Clone, Debug)]
pub enum Compensated {
    Commission {
        accrual: Stated<Uuid>,
        agency: Stated<Uuid>,
        method: Stated<Method>,
        /// The receipt whose amount it lessens, unless it is a refund.
        receipt: Stated<Uuid>,
        distribution: Distribution,
    },
    Referral {
        id: Stated<Uuid>,
        partner: Stated<Uuid>,
    },
}

impl Compensation {
    fn key(&self, id: Uuid) -> Key {
        let is_reversal = self.status == Ok(Status::Reversed);
        Key::new(if is_reversal { OperationKind::CompensationReversal } else { OperationKind::Compensation }, id)
    }

    pub(super) fn item(&self, currency: Currency) -> Item {
        let id = self.id.clone().ok();
        let key = id.filter(|_| self.status.is_ok()).map(|id| self.key(id));
        let named = || match &self.of {
            Compensated::Commission { agency, distribution, .. } => distribution.holders(agency),
            Compensated::Referral { partner, .. } => partner.iter().copied().collect(),
        };
        Item::new(id, key, self.operation(currency), named)
    }

    pub(super) fn concerns(&self) -> Concerns {
        match &self.of {
            Compensated::Commission { accrual, agency, method, receipt, distribution } => Concerns {
                agency: agency.clone().ok(),
                agent: distribution.agent_row().0,
                accrual: accrual.clone().ok(),
                receipt: receipt.clone().ok().filter(|_| *method != Ok(Method::Refund)),
                purpose: (*method == Ok(Method::Void)).then_some(Purpose::Correction),
                ..Concerns::default()
            },
            Compensated::Referral { id, .. } => Concerns { referral: id.clone().ok(), ..Concerns::default() },
        }
    }

    pub(super) fn intent(&self, made_up: Uuid) -> Intent {
        let mut transfers = match &self.of {
            Compensated::Commission { agency, distribution, .. } => distribution.credits(agency, &self.amount),
            Compensated::Referral { partner, .. } => {
                let partner = partner.clone().ok().map(Account::Referral);
                vec![Transfer::new([Account::PlatformSettlement], partner, &self.amount)]
            }
        };
        if self.status != Ok(Status::Reversed) {
            transfers.iter_mut().for_each(|it| std::mem::swap(&mut it.debit, &mut it.credit));
        }
        let key = self.id.clone().ok().map(|id| self.key(id));
        Intent { total: Money::stated(&self.amount), ..Intent::new(key, self.key(made_up), self.concerns(), transfers) }
    }

    fn operation(&self, currency: Currency) -> Result<Operation, Refusal> {
        let (status, money) = (self.status.clone()?, self.amount.as_ref()?);
        let (credit, currency) = self.credit(money, currency)?;
        let occurred_at = self.settled_at.clone()?;
        let concerns = Concerns { currency: Some(currency), ..self.concerns() };
        let draft = Draft { key: self.key(self.id.clone()?), occurred_at, transaction: credit, concerns };
        Ok(match status {
            Status::Settled => Operation::Compensate(Draft { transaction: draft.transaction.mirrored(), ..draft }),
            Status::Reversed => Operation::Undo(draft, occurred_at),
        })
    }

    /// The entries that it takes back, and their currency.
    fn credit(&self, money: &Money, currency: Currency) -> Result<(Transaction, Uuid), Refusal> {
        let amount = money.amount()?;
        match &self.of {
            Compensated::Commission { accrual, agency, method, receipt, distribution } => {
                let shares = distribution.shares()?;
                if shares.total() != amount.kopecks() {
                    return Err(Code::SumMismatch.at(distribution.at, phrase!("does-not-add-up-to-amount")));
                }
                accrual.as_ref()?;
                if method.clone()? != Method::Refund {
                    receipt.as_ref()?;
                }
                Ok((shares.credited(agency.clone()?)?, currency.of(money, shares.money)?))
            }
            Compensated::Referral { id, partner } => {
                id.as_ref()?;
                let partner = Account::Referral(partner.clone()?);
                Ok((Transaction::transfer(Account::PlatformSettlement, partner, amount)?, currency.of(money, [])?))
            }
        }
    }
}

pub(super) fn decide(ledger: &Ledger, draft: &Draft) -> Decision {
    let post = || ledger.post_if_covered(draft.clone(), Cover::Compensation);
    match draft.source().filter(|source| !ledger.is_settled(*source)) {
        Some(source) => ledger.with_source(source, |it| contradiction(draft, it).map_or_else(post, Decision::Refuse)),
        None => post(),
    }
}

/// The shares are not compared, since a re-split that moved them may still be on its way.
fn contradiction(draft: &Draft, credit: &Fact) -> Option<Refusal> {
    let parties = |concerns: &Concerns| (concerns.agency, concerns.agent);
    let is_a_stranger =
        |account| matches!(account, Account::Referral(_)) && credit.transaction.change_of(account).0 == 0;
    if parties(&draft.concerns) != parties(&credit.concerns)
        || draft.transaction.entries().iter().any(|entry| is_a_stranger(entry.account))
    {
        return Some(Code::UnknownEnum.because(phrase!("it-names-another-holder-than", key = credit.key)));
    }
    let is_more = draft.transaction.total() > credit.transaction.total();
    is_more.then(|| Code::SumMismatch.because(phrase!("it-takes-back-more-than-credited", key = credit.key)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Kopecks,
        rules::{examples::*, referral::Status::Approved},
    };

    fn of_referral(partner: Uuid) -> Compensation {
        let of = Compensated::Referral { id: referral(5, None, Approved).id, partner: Ok(partner) };
        Compensation { of, ..compensation([0, 0, 5]) }
    }

    #[test]
    fn what_a_compensation_posts() {
        let ledger = after([Event::from(deal(100, [10, 30, 60])), referral(5, None, Approved).into()]);
        for (event, expected) in [
            (compensation([5, 0, 20]), "Dr agent 20, Dr revenue 5, Cr settlement 25"),
            (compensation([0, 0, 100]), "Dr agent 100, Cr settlement 100"),
            (compensation([10, 30, 61]), "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (compensation([0, 0, 0]), "WALLET_INVALID_AMOUNT"),
            (Compensation { amount: Ok(rubles(9)), ..compensation([1, 3, 6]) }, "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (Compensation { amount: Ok(dollars(10)), ..compensation([1, 3, 6]) }, "WALLET_CURRENCY_MISMATCH"),
            (of_referral(AGENT), "Dr partner 5, Cr settlement 5"),
            (of_referral(AGENCY), "WALLET_UNKNOWN_ENUM"),
        ] {
            assert_eq!(outcome(&ledger, event), expected);
        }
        assert_eq!(outcome(&Ledger::default(), compensation([1, 3, 6])), "waits: WALLET_SOURCE_NOT_POSTED");
    }

    #[test]
    fn it_takes_revenue_below_zero() {
        let mut ledger = after([deal(100, [10, 30, 60])]);
        let withdrawal = adjustment(Account::PlatformRevenue, Account::PlatformSettlement, 10);
        let decided = decide_by_hand(&ledger, &withdrawal, None);
        post_by_hand(&mut ledger, decided, &withdrawal.by);
        post(&mut ledger, compensation([10, 30, 60]));
        assert_eq!(ledger.available(Account::PlatformRevenue), Kopecks(-1_000));
    }

    #[test]
    fn a_reversal_comes_to_nothing_with_it_in_either_order() {
        let settled = || compensation([10, 30, 60]);
        let reversed = || Compensation { status: Ok(Status::Reversed), ..settled() };
        for events in [vec![settled(), reversed()], vec![reversed()]] {
            let ledger = after([deal(100, [10, 30, 60]).into()].into_iter().chain(events.into_iter().map(Event::from)));
            assert_eq!(ledger.uncompensated(Account::Agent(AGENT)), Kopecks(6_000));
            assert_eq!(ledger.available(Account::Agent(AGENT)), Kopecks(6_000));
            assert_eq!(outcome(&ledger, settled()), "duplicate");
        }
    }
}
