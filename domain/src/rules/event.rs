use kernel_values::phrase;
use uuid::Uuid;

use super::{
    Currency, CurrencyCode, Intent, Money, commission::Commission, compensation::Compensation, payout::Order,
    payout_return::PayoutReturn, referral::Referral, resplit::Resplit,
};
use crate::{Code, Concerns, Item, Kopecks, Stated, Timestamp, directory::Particulars};

/// What one message of the rewards service says.
#[derive(Clone, Debug)]
pub enum Event {
    Commission(Commission),
    Payout(Order),
    Referral(Referral),
    Resplit(Resplit),
    Compensation(Compensation),
    Return(PayoutReturn),
}

impl Event {
    /// One, or one for each item of a paid order.
    pub fn items(&self, currency: Currency) -> Vec<Item> {
        match self {
            Self::Commission(commission) => vec![commission.item(currency)],
            Self::Payout(order) => order.items(currency),
            Self::Referral(referral) => vec![referral.item(currency)],
            Self::Resplit(resplit) => vec![resplit.item(currency)],
            Self::Compensation(compensation) => vec![compensation.item(currency)],
            Self::Return(returned) => vec![returned.item(currency)],
        }
    }

    pub fn id(&self) -> Option<Uuid> {
        match self {
            Self::Commission(Commission { id, .. }) | Self::Referral(Referral { id, .. }) => id.clone().ok(),
            Self::Payout(order) => order.id,
            Self::Resplit(resplit) => resplit.source_id(),
            Self::Compensation(compensation) => compensation.id.clone().ok(),
            Self::Return(returned) => returned.item.id.clone().ok(),
        }
    }

    pub fn occurred_at(&self) -> Option<Timestamp> {
        let time = match self {
            Self::Commission(it) => &it.received_at,
            Self::Payout(it) => &it.paid_at,
            Self::Referral(it) => &it.changed_at,
            Self::Resplit(it) => &it.adjusted_at,
            Self::Compensation(it) => &it.settled_at,
            Self::Return(it) => it.occurred_at(),
        };
        time.as_ref().ok().copied()
    }

    /// Takes a time more than a year ahead for one that cannot be read.
    #[must_use]
    pub fn received_at(mut self, now: Timestamp) -> Self {
        let check = |field: &'static &str, time: &mut Stated<Timestamp>| {
            if time.as_ref().is_ok_and(|time| time.is_far_ahead_of(now)) {
                *time = Err(Code::Malformed.at(field, phrase!("is-more-than-year-ahead")));
            }
        };
        match &mut self {
            Self::Commission(it) => check(&"MoneyReceivedAt", &mut it.received_at),
            Self::Payout(it) => check(&"PaidAt", &mut it.paid_at),
            Self::Referral(it) => check(&"ChangedAt", &mut it.changed_at),
            Self::Resplit(it) => check(&"AdjustedAt", &mut it.adjusted_at),
            Self::Compensation(it) => check(&"SettledAt", &mut it.settled_at),
            Self::Return(it) => {
                check(&"PaidAt", &mut it.paid_at);
                it.returned_at.iter_mut().for_each(|time| check(&"ReturnedAt", time));
            }
        }
        self
    }

    /// What it names, however broken it is otherwise.
    pub fn concerns(&self) -> Concerns {
        match self {
            Self::Commission(it) => it.concerns(),
            Self::Payout(it) => it.concerns(),
            Self::Referral(it) => it.concerns(),
            Self::Resplit(it) => it.concerns(),
            Self::Compensation(it) => it.concerns(),
            Self::Return(it) => it.concerns(),
        }
    }

    pub fn order_kind(&self) -> Option<super::payout::Kind> {
        if let Self::Payout(order) = self { order.kind.clone().ok() } else { None }
    }

    /// The deal that an accrual or a referral was earned on.
    pub fn deal(&self) -> Option<Uuid> {
        match self {
            Self::Commission(Commission { deal, .. }) | Self::Referral(Referral { deal, .. }) => *deal,
            Self::Payout(_) | Self::Resplit(_) | Self::Compensation(_) | Self::Return(_) => None,
        }
    }

    /// With the id of the receipt or order.
    pub fn particulars(&self) -> Option<(Uuid, Particulars)> {
        match self {
            Self::Commission(commission) => Some((commission.receipt?, commission.particulars.clone())),
            Self::Payout(order) => Some((order.id?, order.particulars.clone())),
            Self::Referral(_) | Self::Resplit(_) | Self::Compensation(_) | Self::Return(_) => None,
        }
    }

    /// How much money it or its `item` is about, unless that cannot be read or is said not to be rubles.
    pub fn stated_amount(&self, item: Option<i64>) -> Option<Kopecks> {
        let is_foreign = |money: &Stated<Money>| money.as_ref().is_ok_and(|it| it.code == Ok(CurrencyCode::Other));
        let foreign = match self {
            Self::Commission(Commission { amount, .. }) | Self::Referral(Referral { amount, .. }) => is_foreign(amount),
            Self::Payout(order) => order.listed(item).any(|(_, it)| it.as_ref().is_ok_and(|it| is_foreign(&it.amount))),
            Self::Resplit(it) => it.current.rows.iter().flatten().flatten().any(|row| is_foreign(&row.amount)),
            Self::Compensation(it) => is_foreign(&it.amount),
            Self::Return(it) => is_foreign(&it.item.amount),
        };
        let total = if let Self::Commission(it) = self { Money::stated(&it.amount) } else { None };
        let by_parts = || {
            let intents = self.intents(item, Uuid::nil());
            let mut transfers = intents.iter().flat_map(|intent| &intent.transfers).peekable();
            transfers.peek()?;
            transfers.try_fold(Kopecks::ZERO, |sum, transfer| sum.checked_add(transfer.amount?))
        };
        total.or_else(by_parts).filter(|_| !foreign)
    }

    /// What it would have posted, or only its `item` would. `made_up` stands in for an id that cannot be read.
    pub fn intents(&self, item: Option<i64>, made_up: Uuid) -> Vec<Intent> {
        match self {
            Self::Commission(it) => vec![it.intent(made_up)],
            Self::Payout(it) => it.intents(item, made_up),
            Self::Referral(it) => vec![it.intent(made_up)],
            Self::Resplit(it) => vec![it.intent(made_up)],
            Self::Compensation(it) => vec![it.intent(made_up)],
            Self::Return(it) => vec![it.intent(made_up)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Ledger, rules::examples::*};

    #[test]
    fn an_event_may_be_dated_up_to_a_year_ahead() {
        for (time, expected) in [
            ("2027-03-16T12:00:00+03:00", "Dr settlement 5, Cr agent 5"),
            ("2027-03-18T12:00:00+03:00", "WALLET_MALFORMED_MESSAGE"),
            ("9999-12-31T23:59:59Z", "WALLET_MALFORMED_MESSAGE"),
        ] {
            let event = Event::from(Commission { received_at: Ok(time.parse().unwrap()), ..deal(5, [0, 0, 5]) });
            assert_eq!(outcome(&Ledger::default(), event.received_at(noon())), expected);
        }
    }
}
