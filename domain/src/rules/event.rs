use uuid::Uuid;

use super::{Currency, commission::Commission, payout::Order, referral::Referral, resplit::Resplit};
use crate::{Concerns, Item, Timestamp};

/// What one message of the rewards service says.
#[derive(Clone, Debug)]
pub enum Event {
    Commission(Commission),
    Payout(Order),
    Referral(Referral),
    Resplit(Resplit),
}

impl Event {
    /// One, or one for each item of a paid order.
    pub fn items(&self, currency: Currency) -> Vec<Item> {
        match self {
            Self::Commission(commission) => vec![commission.item(currency)],
            Self::Payout(order) => order.items(currency),
            Self::Referral(referral) => vec![referral.item(currency)],
            Self::Resplit(resplit) => vec![resplit.item(currency)],
        }
    }

    pub fn id(&self) -> Option<Uuid> {
        match self {
            Self::Commission(Commission { id, .. }) | Self::Referral(Referral { id, .. }) => id.clone().ok(),
            Self::Payout(order) => order.id,
            Self::Resplit(resplit) => resplit.source_id(),
        }
    }

    pub fn occurred_at(&self) -> Option<Timestamp> {
        let (Self::Commission(Commission { received_at: time, .. })
        | Self::Payout(Order { paid_at: time, .. })
        | Self::Referral(Referral { changed_at: time, .. })
        | Self::Resplit(Resplit { adjusted_at: time, .. })) = self;
        time.as_ref().ok().copied()
    }

    /// The agency, receipt or payout order that it names, however broken it is otherwise.
    pub fn concerns(&self) -> Concerns {
        let none = Concerns::default();
        match self {
            Self::Commission(it) => Concerns { agency: it.agency.clone().ok(), receipt: it.receipt, ..none },
            Self::Payout(it) => Concerns { agency: it.agency, payout_order: it.id, ..none },
            Self::Referral(_) => none,
            Self::Resplit(it) => Concerns { agency: it.agency.clone().ok(), ..none },
        }
    }
}
