//! What a compensation is. The shares that it takes from keep it.

use std::ops::{Add, Sub};

use uuid::Uuid;

use self::CompensationStatus::Settled;
use crate::{Kopecks, Meta, Timestamp, ids};

names! {
    CompensationStatus { Open = "Open", Settled = "Settled", Cancelled = "Cancelled", Reversed = "Reversed" }
    /// PIN paid it back, the developer kept it out of a later payment, or the money never came.
    Method { Refund = "Refund", Offset = "Offset", Void = "Void" }
    Recipient { Platform = "Platform", Agency = "Agency", Agent = "Agent" }
}

/// A gross, with PIN's part of it and the agent's. The rest is the agency's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shares {
    pub amount: Kopecks,
    pub fee: Kopecks,
    pub agent: Kopecks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compensation {
    pub meta: Meta,
    pub deal_id: Uuid,
    pub developer_id: Uuid,
    /// The accrual or the referral.
    pub share_id: Uuid,
    /// `None` for a referral.
    pub agency_id: Option<Uuid>,
    /// The agent, or the partner.
    pub recipient_id: Uuid,
    pub status: CompensationStatus,
    pub taken_back: Shares,
    pub owed_again: bool,
    pub reason: String,
    pub settlement: Option<Settlement>,
    /// The receipt, draft or registered, that nets it. It is looked up, and is no part of its versions.
    pub receipt_id: Option<Uuid>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settlement {
    /// What the wallet knows it by. It follows from the share, and from how many have been settled before.
    pub wallet_id: Uuid,
    /// `None` for a referral.
    pub method: Option<Method>,
    pub settled_at: Timestamp,
    pub payment_reference: Option<String>,
    /// It is then PIN's answer to the cancellation.
    pub deal_was_cancelled: bool,
}

impl Recipient {
    /// Of its row of an accrual, in every event.
    pub fn row_id(self, accrual_id: Uuid) -> Uuid {
        ids::derived(accrual_id, "row", self)
    }
}

impl Shares {
    pub fn pool(self) -> Kopecks {
        Kopecks(self.amount.0 - self.fee.0)
    }

    pub fn rows(self) -> [(Recipient, Kopecks); 3] {
        let kept = Kopecks(self.pool().0 - self.agent.0);
        [(Recipient::Platform, self.fee), (Recipient::Agency, kept), (Recipient::Agent, self.agent)]
    }

    /// So much of the gross, from each in proportion. All of it is exactly these shares.
    pub(super) fn part(self, amount: Kopecks) -> Self {
        let fee = in_proportion(amount, self.fee, self.amount);
        Self { amount, fee, agent: in_proportion(Kopecks(amount.0 - fee.0), self.agent, self.pool()) }
    }
}

/// `sum` × `part` ÷ `whole`, half a kopeck up.
fn in_proportion(sum: Kopecks, part: Kopecks, whole: Kopecks) -> Kopecks {
    let [sum, part, whole] = [sum, part, whole].map(|it| i128::from(it.0));
    let rounded = (2 * sum * part + whole).checked_div(2 * whole).unwrap_or(0);
    Kopecks(rounded.try_into().expect("a part is no larger than the whole"))
}

impl Add for Shares {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |of: fn(Self) -> Kopecks| Kopecks(of(self).0 + of(other).0);
        Self { amount: sum(|it| it.amount), fee: sum(|it| it.fee), agent: sum(|it| it.agent) }
    }
}

impl Sub for Shares {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let rest = |of: fn(Self) -> Kopecks| Kopecks(of(self).0 - of(other).0);
        Self { amount: rest(|it| it.amount), fee: rest(|it| it.fee), agent: rest(|it| it.agent) }
    }
}

impl Compensation {
    pub fn is_of_a_referral(&self) -> bool {
        self.agency_id.is_none()
    }

    pub fn method(&self) -> Option<Method> {
        self.settlement.as_ref()?.method
    }

    /// The accrual that is owed in its own accrual's place.
    pub fn successor_id(&self) -> Option<Uuid> {
        self.settlement.as_ref().filter(|_| self.owed_again).map(|it| ids::derived(it.wallet_id, "commission", 1))
    }

    pub(crate) fn releases_the_rest(&self) -> bool {
        self.status == Settled && self.settlement.as_ref().is_some_and(|it| it.deal_was_cancelled)
    }
}
