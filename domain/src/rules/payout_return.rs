//! The bank has sent a payout back, or its order was marked paid by mistake.
//!
//! Debit `PlatformSettlement`, credit the recipient. A mistake is undone on the payout's own day, and is no cash.

use super::{
    Currency, Intent, Transfer,
    payout::{Kind, OrderItem},
};
use crate::{
    Account, Concerns, Draft, Item, Key, Kopecks, Operation, OperationKind, Purpose, Refusal, Stated, Timestamp,
    Transaction,
};
use uuid::Uuid;

#[derive(Clone, Debug)]
pub struct PayoutReturn {
    pub item: OrderItem,
    pub order: Option<Uuid>,
    pub agency: Option<Uuid>,
    pub kind: Stated<Kind>,
    pub paid_at: Stated<Timestamp>,
    /// `None` for a mistake.
    pub returned_at: Option<Stated<Timestamp>>,
}

fn key(item: Uuid) -> Key {
    Key::new(OperationKind::PayoutReturn, item)
}

impl PayoutReturn {
    pub(super) fn item(&self, currency: Currency) -> Item {
        let id = self.item.id.clone().ok();
        let named = || self.item.recipient.iter().copied().chain(self.agency).collect();
        Item::new(id, id.map(key), self.operation(currency), named)
    }

    pub(super) fn occurred_at(&self) -> &Stated<Timestamp> {
        self.returned_at.as_ref().unwrap_or(&self.paid_at)
    }

    pub(super) fn concerns(&self) -> Concerns {
        Concerns {
            agency: self.agency,
            agent: self.item.recipient.clone().ok().filter(|_| self.kind == Ok(Kind::AgencyCommission)),
            accrual: self.item.share,
            payout_order: self.order,
            purpose: self.returned_at.is_none().then_some(Purpose::Correction),
            ..Concerns::default()
        }
    }

    pub(super) fn intent(&self, made_up: Uuid) -> Intent {
        let credit = self.item.accounts(&self.kind);
        let transfer = Transfer::new([Account::PlatformSettlement], credit, &self.item.amount);
        Intent::new(self.item.id.clone().ok().map(key), key(made_up), self.concerns(), vec![transfer])
    }

    fn operation(&self, currency: Currency) -> Result<Operation, Refusal> {
        let (money, key) = (self.item.amount.as_ref()?, key(self.item.id.clone()?));
        // All of the item was withheld, so nothing was paid.
        if money.value.clone()? == Kopecks::ZERO {
            return Ok(Operation::Zero(key));
        }
        let recipient = self.kind.clone()?.account_of(self.item.recipient.clone()?);
        let draft = Draft {
            key,
            occurred_at: self.occurred_at().clone()?,
            transaction: Transaction::transfer(Account::PlatformSettlement, recipient, money.amount()?)?,
            concerns: Concerns { currency: Some(currency.of(money, [])?), ..self.concerns() },
        };
        Ok(Operation::Undo(draft, self.paid_at.clone()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::examples::*;

    #[test]
    fn what_a_return_posts() {
        let paid = after([Event::from(deal(100, [10, 30, 60])), order(&[60]).into()]);
        for (event, expected) in [
            (payout_return(60), "Dr settlement 60, Cr agent 60"),
            (payout_return(0), "ignored"),
            (payout_return(59), "WALLET_DUPLICATE_CONFLICT"),
            (PayoutReturn { returned_at: Some(unreadable()), ..payout_return(60) }, "WALLET_MALFORMED_MESSAGE"),
            (PayoutReturn { paid_at: unreadable(), ..payout_return(60) }, "WALLET_MALFORMED_MESSAGE"),
        ] {
            assert_eq!(outcome(&paid, event), expected);
        }
    }

    #[test]
    fn one_that_comes_first_brings_its_payout() {
        let ledger = after([payout_return(60)]);
        assert_eq!(ledger.available(Account::Agent(AGENT)), Kopecks::ZERO);
        assert_eq!(outcome(&ledger, order(&[60])), "duplicate");
        assert_eq!(outcome(&ledger, payout_return(60)), "duplicate");
    }
}
