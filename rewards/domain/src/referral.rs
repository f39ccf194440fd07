//! What a partner earns for bringing in a deal's investor.
//!
//! `Pending` → `Approved` → `Paid`, and the first two → `Cancelled`.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::ReferralStatus::{Approved, Cancelled, Paid, Pending};
use crate::{
    Adjustment, AdjustmentKind, CancelReason, Change, Code, Event, Kopecks, Meta, Notice, Percent, Result, Timestamp,
    accrual::NewAmount,
    given::{self, Because, require},
    refusal::require_status,
};

names! {
    ReferralStatus { Pending = "Pending", Approved = "Approved", Paid = "Paid", Cancelled = "Cancelled" }
}

/// Why it was earned, and by which rate. A successor has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Grounds {
    pub deal_id: Uuid,
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Uuid,
    #[serde(rename = "partnerUserId")]
    pub partner_id: Uuid,
    #[serde(skip)]
    pub bond_id: Uuid,
    pub has_agent: bool,
    pub completed_at: Timestamp,
    pub rate_id: Uuid,
    pub percent: Percent,
    /// The final price.
    pub basis_amount: Kopecks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Referral {
    #[serde(flatten)]
    pub meta: Meta,
    #[serde(flatten)]
    pub grounds: Grounds,
    pub status: ReferralStatus,
    pub amount: Kopecks,
    pub paid_at: Option<Timestamp>,
    pub cancel_reason: Option<CancelReason>,
    /// The deal was cancelled while an order held this.
    pub deal_cancelled: bool,
    /// The approved referral that this one corrects.
    pub replaces_id: Option<Uuid>,
    /// The live or paid order that holds it.
    #[serde(rename = "payoutOrderId")]
    pub order_id: Option<Uuid>,
    pub adjustments: Vec<Adjustment>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cancellation {
    pub reason: Option<String>,
    /// `BondRevoked`, or by default `Manual`.
    pub cancel_reason: Option<CancelReason>,
}

impl Referral {
    pub(crate) fn new(grounds: Grounds, amount: Kopecks, replaces_id: Option<Uuid>, change: &mut Change) -> Self {
        let (id, (paid_at, cancel_reason, deal_cancelled, order_id, adjustments)) =
            (change.new_id(), Default::default());
        let meta = change.create(id, None);
        let referral = Self {
            meta,
            grounds,
            status: Pending,
            amount,
            paid_at,
            cancel_reason,
            deal_cancelled,
            replaces_id,
            order_id,
            adjustments,
        };
        change.publish(Event::ReferralCreated(referral.clone()));
        referral
    }

    pub(crate) fn approve(&mut self, given: &Because, has_commission: bool, change: &mut Change) -> Result<()> {
        self.require(&[Pending], "approved")?;
        Code::InvalidState.unless(
            !self.grounds.has_agent && !has_commission,
            "its deal has an agent, so only the deal's receipt approves it",
        )?;
        self.move_to(Approved, Some(given::reason(given.reason.as_deref())?), change);
        Ok(())
    }

    pub fn cancel(&mut self, given: &Cancellation, change: &mut Change) -> Result<()> {
        self.require(&[Pending, Approved], "cancelled")?;
        self.require_no_order(None)?;
        let why = given.cancel_reason.unwrap_or(CancelReason::Manual);
        require(
            matches!(why, CancelReason::BondRevoked | CancelReason::Manual),
            "cancelReason",
            "must be BondRevoked or Manual",
        )?;
        self.cancel_for(why, Some(given::reason(given.reason.as_deref())?), change);
        Ok(())
    }

    /// No event can re-price what the wallet has credited, so an approved one is cancelled, and its successor returned.
    pub fn adjust(&mut self, given: &NewAmount, change: &mut Change) -> Result<Option<Self>> {
        self.require(&[Pending, Approved], "given another amount")?;
        self.require_no_order(None)?;
        let (amount, reason) = (given.amount.kopecks("amount")?, given::reason(given.reason.as_deref())?);
        require(amount > Kopecks::ZERO, "amount", "must be above zero")?;
        let amounts = [self.amount, amount];
        if self.amount == amount {
            return Ok(None);
        }
        if self.status == Pending {
            self.amount = amount;
            change.adjust(&mut self.meta, AdjustmentKind::Referral, amounts, reason);
            return Ok(None);
        }
        self.cancel_for(CancelReason::Manual, Some(reason.clone()), change);
        let mut successor = Self::new(self.grounds, amount, Some(self.meta.id), change);
        change.adjust(&mut successor.meta, AdjustmentKind::Referral, amounts, reason);
        successor.move_to(Approved, None, change);
        Ok(Some(successor))
    }

    pub(crate) fn follow_money(&mut self, change: &mut Change) {
        if self.status == Pending {
            self.move_to(Approved, None, change);
        }
    }

    pub(crate) fn follow_cancelled_deal(&mut self, change: &mut Change) {
        match (self.status, self.order_id) {
            (Cancelled, _) => {}
            (Pending | Approved, None) => self.cancel_for(CancelReason::DealCancelled, None, change),
            (Paid, _) | (_, Some(_)) => {
                self.deal_cancelled = true;
                change.record(&mut self.meta, CancelReason::DealCancelled.name(), None);
                change.notices.push((Notice::CancelledAfterMoney, self.grounds.deal_id));
            }
        }
    }

    /// Its order has let go of it unpaid.
    pub(crate) fn release(&mut self, change: &mut Change) {
        if self.deal_cancelled {
            self.cancel_for(CancelReason::DealCancelled, None, change);
        }
    }

    pub(crate) fn pay(&mut self, at: Timestamp, change: &mut Change) {
        self.paid_at = Some(at);
        self.move_to(Paid, None, change);
    }

    fn cancel_for(&mut self, why: CancelReason, reason: Option<String>, change: &mut Change) {
        self.cancel_reason = Some(why);
        self.move_to(Cancelled, reason, change);
    }

    fn move_to(&mut self, status: ReferralStatus, reason: Option<String>, change: &mut Change) {
        let from = std::mem::replace(&mut self.status, status);
        change.record(&mut self.meta, status.name(), reason);
        change.publish(Event::ReferralMoved { referral: self.clone(), from });
    }

    pub(crate) fn require(&self, allowed: &[ReferralStatus], action: &str) -> Result<()> {
        require_status(format_args!("referral {}", self.meta.id), self.status, allowed, action)
    }

    pub(crate) fn require_no_order(&self, but: Option<Uuid>) -> Result<()> {
        let Some(order) = self.order_id.filter(|order| Some(*order) != but) else { return Ok(()) };
        Err(Code::Conflict.because(format_args!("the referral {} is in the payout order {order}", self.meta.id)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::examples::*;

    #[test]
    fn only_the_listed_moves_are_made() {
        for (status, has_agent, order_id, expected) in [
            (Pending, false, None, "Approved Cancelled Pending"),
            (Pending, true, None, "- Cancelled Pending"),
            (Approved, true, None, "- Cancelled Cancelled"),
            (Approved, true, Some(id(1)), "- REWARDS_CONFLICT REWARDS_CONFLICT"),
            (Paid, false, Some(id(1)), "- - -"),
            (Cancelled, false, None, "- - -"),
        ] {
            let moves: [Move<Referral>; 3] = [
                |it, change| it.approve(&given(json!({"reason": "Due"})), false, change),
                |it, change| it.cancel(&given(json!({"reason": "Fraud"})), change),
                |it, change| it.adjust(&given(json!({"amount": "1", "reason": "Agreed"})), change).map(drop),
            ];
            let made = confirmed().referrals.remove(0);
            let referral = Referral { status, order_id, grounds: Grounds { has_agent, ..made.grounds }, ..made };
            assert_eq!(outcomes(&referral, &moves, |it| it.status), expected);
        }
    }
}
