//! A payout order has been paid.
//!
//! Each item is an operation of its own: debit its recipient, credit `PlatformSettlement`.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Currency, Intent, Money, Transfer};
use crate::{
    Account, Code, Concerns, Draft, Item, Key, Operation, OperationKind, Refusal, Stated, Timestamp, Transaction,
    directory::Particulars, named_enum,
};

named_enum! {
    pub enum Status {
        PendingPayment = "PendingPayment",
        Paid = "Paid",
        Rejected = "Rejected",
    }
}

named_enum! {
    pub enum Kind {
        AgencyCommission = "AgencyCommission",
        ReferralReward = "ReferralReward",
    }
}

#[derive(Clone, Debug)]
pub struct Order {
    pub id: Option<Uuid>,
    pub agency: Option<Uuid>,
    pub status: Stated<Status>,
    pub kind: Stated<Kind>,
    pub paid_at: Stated<Timestamp>,
    pub items: Stated<Vec<Stated<OrderItem>>>,
    pub particulars: Particulars,
}

#[derive(Clone, Debug)]
pub struct OrderItem {
    pub id: Stated<Uuid>,
    pub recipient: Stated<Uuid>,
    pub amount: Stated<Money>,
    /// The accrual or the referral that it pays.
    pub share: Option<Uuid>,
}

impl OrderItem {
    /// Those of its recipient that it may be about.
    pub(super) fn accounts(&self, kind: &Stated<Kind>) -> Vec<Account> {
        let kinds = Kind::ALL.into_iter().filter(|it| kind.as_ref().ok().is_none_or(|kind| kind == it));
        kinds.filter_map(|kind| Some(kind.account_of(self.recipient.clone().ok()?))).collect()
    }
}

fn key(item: Uuid) -> Key {
    Key::new(OperationKind::PayoutDebit, item)
}

impl Kind {
    /// Of the order that this payout, or the one that it returns, is an item of.
    pub fn of(key: Key, transaction: &Transaction) -> Option<Self> {
        let is_an_item = matches!(key.kind, OperationKind::PayoutDebit | OperationKind::PayoutReturn);
        let holder = transaction.entries().iter().find_map(|entry| entry.account.holder()).filter(|_| is_an_item)?;
        Self::ALL.into_iter().find(|kind| transaction.change_of(kind.account_of(holder)).0 != 0)
    }

    pub(super) fn account_of(self, recipient: Uuid) -> Account {
        match self {
            // The agency pays its agents, so it is their balance that goes down.
            Self::AgencyCommission => Account::Agent(recipient),
            Self::ReferralReward => Account::Referral(recipient),
        }
    }
}

impl Order {
    /// A fault in what the items share refuses the whole order, once.
    pub(super) fn items(&self, currency: Currency) -> Vec<Item> {
        self.paid_items(currency).unwrap_or_else(|refusal| {
            let recipients = self.items.iter().flatten().flatten().filter_map(|item| item.recipient.clone().ok());
            vec![Item::new(self.id, None, Err(refusal), || recipients.chain(self.agency).collect())]
        })
    }

    pub(super) fn concerns(&self) -> Concerns {
        Concerns { agency: self.agency, payout_order: self.id, ..Concerns::default() }
    }

    /// The item at this place, or else every item.
    pub(super) fn listed(&self, only: Option<i64>) -> impl Iterator<Item = (i64, &Stated<OrderItem>)> {
        let (first, count) = only.map_or((0, usize::MAX), |place| (place, 1));
        let items = self.items.as_deref().ok().and_then(|items| items.get(usize::try_from(first).ok()?..));
        (first..).zip(items.unwrap_or_default()).take(count)
    }

    pub(super) fn intents(&self, only: Option<i64>, made_up: Uuid) -> Vec<Intent> {
        let intent = |index: i64, item: Option<&OrderItem>| {
            let recipient = item.and_then(|item| item.recipient.clone().ok());
            let transfer =
                item.map(|item| Transfer::new(item.accounts(&self.kind), [Account::PlatformSettlement], &item.amount));
            let agent = recipient.filter(|_| self.kind == Ok(Kind::AgencyCommission));
            Intent::new(
                item.and_then(|item| item.id.clone().ok()).map(key),
                key(Uuid::new_v5(&made_up, &index.to_be_bytes())),
                Concerns { agent, accrual: item.and_then(|item| item.share), ..self.concerns() },
                transfer.into_iter().collect(),
            )
        };
        let intents: Vec<_> = self.listed(only).map(|(index, item)| intent(index, item.as_ref().ok())).collect();
        if intents.is_empty() { vec![intent(0, None)] } else { intents }
    }

    fn paid_items(&self, currency: Currency) -> Result<Vec<Item>, Refusal> {
        if self.status.clone()? != Status::Paid {
            return Ok(vec![Item::new(self.id, None, Ok(Operation::Ignore), Vec::new)]);
        }
        let (kind, listed) = (self.kind.clone()?, self.items.as_ref()?);
        if listed.is_empty() {
            return Err(Code::UnknownEnum.at(&"Items", phrase!("is-empty-or-missing-in-paid")));
        }
        let paid_at = self.paid_at.clone()?;
        let item = |listed: &Stated<OrderItem>| match listed {
            Err(refusal) => Item::new(self.id, None, Err(refusal.clone()), Vec::new),
            Ok(item) => {
                let (id, named) =
                    (item.id.clone().ok(), || item.recipient.iter().copied().chain(self.agency).collect());
                Item::new(id.or(self.id), id.map(key), self.debit(item, kind, paid_at, currency), named)
            }
        };
        Ok((0..).zip(listed).map(|(index, listed)| Item { index: Some(index), ..item(listed) }).collect())
    }

    fn debit(
        &self,
        item: &OrderItem,
        kind: Kind,
        paid_at: Timestamp,
        currency: Currency,
    ) -> Result<Operation, Refusal> {
        let money = item.amount.as_ref()?;
        let (currency, amount, recipient) = (currency.of(money, [])?, money.amount()?, item.recipient.clone()?);
        Ok(Operation::Post(Draft {
            key: key(item.id.clone()?),
            occurred_at: paid_at,
            transaction: Transaction::transfer(kind.account_of(recipient), Account::PlatformSettlement, amount)?,
            concerns: Concerns {
                currency: Some(currency),
                agency: self.agency,
                agent: (kind == Kind::AgencyCommission).then_some(recipient),
                accrual: item.share,
                payout_order: self.id,
                ..Concerns::default()
            },
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{
        examples::*,
        referral::Status::{Approved, Pending},
    };

    #[test]
    fn what_a_payout_order_posts() {
        let ledger = after([deal(1000, [100, 300, 600]).into(), Event::from(referral(50, Some(Pending), Approved))]);
        for (order, expected) in [
            (order(&[600]), "Dr agent 600, Cr settlement 600"),
            (Order { kind: Ok(Kind::ReferralReward), ..order(&[50]) }, "Dr partner 50, Cr settlement 50"),
            (order(&[601]), "waits: WALLET_BALANCE_NEGATIVE_FORBIDDEN"),
            (order(&[0, 5]), "WALLET_INVALID_AMOUNT; Dr agent 5, Cr settlement 5"),
            (order(&[]), "WALLET_UNKNOWN_ENUM"),
            (Order { paid_at: unreadable(), ..order(&[1, 2]) }, "WALLET_MALFORMED_MESSAGE"),
            (Order { status: Ok(Status::Rejected), paid_at: unreadable(), ..order(&[1, 2]) }, "ignored"),
            (Order { status: Ok(Status::PendingPayment), ..order(&[1]) }, "ignored"),
        ] {
            assert_eq!(outcome(&ledger, order), expected);
        }
    }
}
