//! The platform has received a deal's commission.
//!
//! Debit `PlatformSettlement` with the whole. Credit the platform, the agency and the agent with their shares.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Currency, Distribution, Intent, Money};
use crate::{
    Code, Concerns, Draft, Item, Key, Kopecks, Operation, OperationKind, Refusal, Stated, Timestamp,
    directory::Particulars,
};

#[derive(Clone, Debug)]
pub struct Commission {
    /// Of the accrual.
    pub id: Stated<Uuid>,
    pub deal: Option<Uuid>,
    pub agency: Stated<Uuid>,
    pub receipt: Option<Uuid>,
    /// Of the receipt.
    pub particulars: Particulars,
    pub received_at: Stated<Timestamp>,
    pub amount: Stated<Money>,
    pub distribution: Distribution,
}

fn key(accrual: Uuid) -> Key {
    Key::new(OperationKind::CommissionCredit, accrual)
}

impl Commission {
    pub(super) fn item(&self, currency: Currency) -> Item {
        let id = self.id.clone().ok();
        Item::new(id, id.map(key), self.operation(currency), || self.distribution.holders(&self.agency))
    }

    pub(super) fn concerns(&self) -> Concerns {
        let (agency, agent) = (self.agency.clone().ok(), self.distribution.agent_row().0);
        Concerns { agency, agent, accrual: self.id.clone().ok(), receipt: self.receipt, ..Concerns::default() }
    }

    pub(super) fn intent(&self, made_up: Uuid) -> Intent {
        let transfers = self.distribution.credits(&self.agency, &self.amount);
        let intent = Intent::new(self.id.clone().ok().map(key), key(made_up), self.concerns(), transfers);
        Intent { total: Money::stated(&self.amount), ..intent }
    }

    fn operation(&self, currency: Currency) -> Result<Operation, Refusal> {
        let shares = self.distribution.shares()?;
        let money = self.amount.as_ref()?;
        let total = money.value.clone()?;
        if shares.total() != total {
            return Err(Code::SumMismatch.at(self.distribution.at, phrase!("does-not-add-up-to-commissionamount")));
        }
        if total == Kopecks::ZERO {
            return Ok(self.id.clone().map(key).map_or(Operation::Ignore, Operation::Zero));
        }
        let currency = currency.of(money, shares.money)?;
        let (accrual, agency) = (self.id.clone()?, self.agency.clone()?);
        Ok(Operation::Post(Draft {
            key: key(accrual),
            occurred_at: self.received_at.clone()?,
            transaction: shares.credited(agency)?,
            concerns: Concerns {
                currency: Some(currency),
                agency: Some(agency),
                agent: Some(shares.agent_id),
                accrual: Some(accrual),
                receipt: self.receipt,
                ..Concerns::default()
            },
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Ledger, rules::examples::*};

    #[test]
    fn what_a_commission_posts() {
        let usual = || deal(1000, [100, 300, 600]);
        let without_a_row = |mut deal: Commission| {
            deal.distribution.rows.as_mut().unwrap().pop();
            deal
        };
        for (commission, expected) in [
            (usual(), "Dr settlement 1000, Cr revenue 100, Cr agency 300, Cr agent 600"),
            (deal(1000, [100, 900, 0]), "Dr settlement 1000, Cr revenue 100, Cr agency 900"),
            (deal(0, [0, 0, 0]), "ignored"),
            (Commission { received_at: unreadable(), ..deal(0, [0, 0, 0]) }, "ignored"),
            (deal(1001, [100, 300, 600]), "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (without_a_row(deal(400, [100, 300, 0])), "WALLET_UNKNOWN_ENUM"),
            (Commission { amount: Ok(dollars(1000)), ..usual() }, "WALLET_CURRENCY_MISMATCH"),
            (Commission { amount: Ok(dollars(999)), ..usual() }, "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (Commission { agency: unreadable(), ..deal(700, [100, 0, 600]) }, "WALLET_MALFORMED_MESSAGE"),
        ] {
            assert_eq!(outcome(&Ledger::default(), commission), expected);
        }
    }
}
