//! What a partner earns for bringing in a deal's investor.
//!
//! `Pending` → `Approved` → `Paid`, and the first two → `Cancelled`. A payout that is returned takes it from `Paid`
//! back to `Approved`.

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::ReferralStatus::{Approved, Cancelled, Paid, Pending};
use crate::{
    Adjustment, AdjustmentKind, CancelReason, Change, Code, Event, Hold, Kopecks, Meta, Notice, Percent, Result, Step,
    Timestamp,
    accrual::{Accrual, NewAmount},
    compensation::record::Compensation,
    given::{self, Because, require},
    ids,
    incoming::Sale,
    refusal::require_status_of,
};

names! {
    ReferralStatus { Pending = "Pending", Approved = "Approved", Paid = "Paid", Cancelled = "Cancelled" }
}

/// Why it was earned, and by which rate. A successor has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReferralBasis {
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
#[schema(as = ReferralFields)]
pub struct Referral {
    #[serde(flatten)]
    pub meta: Meta,
    #[serde(flatten)]
    pub basis: ReferralBasis,
    pub status: ReferralStatus,
    pub amount: Kopecks,
    pub paid_at: Option<Timestamp>,
    pub cancel_reason: Option<CancelReason>,
    /// The deal was cancelled while an order held this.
    pub deal_cancelled: bool,
    pub hold: Option<Hold>,
    /// All of it, once a compensation has taken it back.
    pub taken_back: Kopecks,
    /// The approved referral that this one corrects.
    pub replaces_id: Option<Uuid>,
    /// The live or paid order that holds it.
    #[serde(rename = "payoutOrderId")]
    pub order_id: Option<Uuid>,
    pub adjustments: Vec<Adjustment>,
    #[serde(skip)]
    pub compensations: Vec<Compensation>,
    #[serde(skip)]
    pub is_in_approved_order: bool,
    /// These two are only for a reader.
    #[serde(skip)]
    pub lacks_commission: bool,
    #[serde(skip)]
    pub story: Vec<Step>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cancellation {
    pub reason: Option<String>,
    /// `BondRevoked`, or by default `Manual`.
    pub cancel_reason: Option<CancelReason>,
}

impl ReferralBasis {
    pub(crate) fn are_of(&self, sale: &Sale) -> bool {
        (self.developer_id, self.has_agent, self.completed_at, self.basis_amount)
            == (sale.developer_id, sale.agent_id.is_some(), sale.completed_at, sale.property.final_price)
    }
}

impl Referral {
    pub(crate) fn new(
        id: Uuid,
        basis: ReferralBasis,
        amount: Kopecks,
        replaces_id: Option<Uuid>,
        change: &mut Change,
    ) -> Self {
        let referral = Self {
            meta: change.create(id, None),
            basis,
            status: Pending,
            amount,
            paid_at: None,
            cancel_reason: None,
            deal_cancelled: false,
            hold: None,
            taken_back: Kopecks::ZERO,
            replaces_id,
            order_id: None,
            adjustments: Vec::new(),
            compensations: Vec::new(),
            is_in_approved_order: false,
            lacks_commission: false,
            story: Vec::new(),
        };
        change.publish(Event::ReferralCreated(referral.clone()));
        referral
    }

    pub(crate) fn approve(&mut self, given: &Because, has_commission: bool, change: &mut Change) -> Result<()> {
        self.require(&[Pending], "approved")?;
        Code::InvalidState.unless(!self.basis.has_agent && !has_commission, phrase!("its-deal-has-agent-so-only"))?;
        self.move_to(Approved, Some(given::reason(given.reason.as_deref())?), change);
        Ok(())
    }

    pub fn cancel(&mut self, given: &Cancellation, change: &mut Change) -> Result<()> {
        self.require(&[Pending, Approved], "cancelled")?;
        self.require_no_order(None).and(self.require_not_taken_back())?;
        let why = given.cancel_reason.unwrap_or(CancelReason::Manual);
        require(
            matches!(why, CancelReason::BondRevoked | CancelReason::Manual),
            "cancelReason",
            phrase!("must-be-bondrevoked-or-manual"),
        )?;
        self.cancel_for(why, Some(given::reason(given.reason.as_deref())?), change);
        Ok(())
    }

    /// No event can re-price what the wallet has credited, so an approved one is cancelled, and its successor returned.
    pub fn adjust(&mut self, given: &NewAmount, change: &mut Change) -> Result<Option<Self>> {
        self.require(&[Pending, Approved], "given another amount")?;
        self.require_no_order(None).and(self.require_not_taken_back())?;
        let (amount, reason) = (given.amount.kopecks("amount")?, given::reason(given.reason.as_deref())?);
        require(amount > Kopecks::ZERO, "amount", phrase!("must-be-above-zero"))?;
        let amounts = [self.amount, amount];
        if self.amount == amount {
            return Ok(None);
        }
        if self.status == Pending {
            self.amount = amount;
            change.adjust(&mut self.meta, AdjustmentKind::Referral, amounts, reason);
            return Ok(None);
        }
        let hold = self.hold;
        self.cancel_for(CancelReason::Manual, Some(reason.clone()), change);
        let id = ids::derived(self.meta.id, "referral", 1);
        let mut successor = Self { hold, ..Self::new(id, self.basis, amount, Some(self.meta.id), change) };
        change.adjust(&mut successor.meta, AdjustmentKind::Referral, amounts, reason);
        successor.move_to(Approved, None, change);
        Ok(Some(successor))
    }

    /// It is booked with its commission, at the time of the receipt.
    pub(crate) fn follow_money(&mut self, received_at: Timestamp, change: &mut Change) {
        if self.status == Pending {
            self.move_at(Approved, None, Some(received_at), change);
        }
    }

    pub fn stands(&self) -> bool {
        self.status != Cancelled && self.left() > Kopecks::ZERO
    }

    pub fn left(&self) -> Kopecks {
        Kopecks(self.amount.0 - self.taken_back.0)
    }

    pub(crate) fn can_be_cancelled(&self) -> bool {
        matches!(self.status, Pending | Approved) && self.order_id.is_none() && self.taken_back == Kopecks::ZERO
    }

    pub(crate) fn follow_cancelled_deal(&mut self, change: &mut Change) {
        if self.can_be_cancelled() {
            self.cancel_for(CancelReason::DealCancelled, None, change);
        } else if self.status != Cancelled {
            self.deal_cancelled = true;
            change.record(&mut self.meta, CancelReason::DealCancelled.name(), None);
            let is_left = self.left() > Kopecks::ZERO;
            change.notices.extend(is_left.then_some((Notice::CancelledAfterMoney, self.basis.deal_id)));
        }
    }

    /// Its deal's cancellation reaches it as soon as nothing is in the way.
    pub(crate) fn follow_late(&mut self, change: &mut Change) {
        if self.deal_cancelled && self.can_be_cancelled() {
            self.cancel_for(CancelReason::DealCancelled, None, change);
        }
    }

    /// `accruals` are its deal's.
    pub(crate) fn due_hold(&self, accruals: &[Accrual]) -> Option<Hold> {
        let is_received = |it: &&Accrual| it.has_money() && it.parties.developer_id == self.basis.developer_id;
        let most_left = accruals.iter().filter(is_received).map(|it| it.uncompensated().amount).max();
        match self.status {
            Approved if self.left() == Kopecks::ZERO => None,
            Approved if self.deal_cancelled => Some(Hold::DealCancelled),
            Approved => (most_left == Some(Kopecks::ZERO)).then_some(Hold::CommissionTakenBack),
            Pending | Paid | Cancelled => None,
        }
    }

    pub(crate) fn pay(&mut self, at: Timestamp, change: &mut Change) {
        (self.paid_at, self.hold) = (Some(at), None);
        self.move_to(Paid, None, change);
    }

    /// The return's own event tells of it. On the referrals' topic, the wallet takes no move back.
    pub(crate) fn follow_return(&mut self, reason: &str, change: &mut Change) {
        (self.status, self.paid_at, self.order_id) = (Approved, None, None);
        change.record(&mut self.meta, "Returned", Some(reason.into()));
    }

    pub(crate) fn cancel_for(&mut self, why: CancelReason, reason: Option<String>, change: &mut Change) {
        (self.cancel_reason, self.hold) = (Some(why), None);
        self.move_to(Cancelled, reason, change);
    }

    fn move_to(&mut self, status: ReferralStatus, reason: Option<String>, change: &mut Change) {
        self.move_at(status, reason, None, change);
    }

    /// Without `at`, its event has the time of the move.
    fn move_at(&mut self, status: ReferralStatus, reason: Option<String>, at: Option<Timestamp>, change: &mut Change) {
        let from = std::mem::replace(&mut self.status, status);
        change.record(&mut self.meta, status.name(), reason);
        let at = at.unwrap_or(self.meta.updated_at);
        change.publish(Event::ReferralMoved { referral: self.clone(), from, at });
    }

    pub(crate) fn require(&self, allowed: &[ReferralStatus], action: &str) -> Result<()> {
        require_status_of(("referral", self.meta.id), self.status, allowed, action)
    }

    pub(crate) fn require_not_taken_back(&self) -> Result<()> {
        let fault = phrase!("referral-has-been-taken-back", id = self.meta.id);
        Code::InvalidState.unless(self.taken_back == Kopecks::ZERO, fault)
    }

    pub(crate) fn require_no_order(&self, but: Option<Uuid>) -> Result<()> {
        let Some(order) = self.order_id.filter(|order| Some(*order) != but) else { return Ok(()) };
        Err(Code::Conflict.because(phrase!("referral-is-in-payout-order", id = self.meta.id, order)))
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
            let referral = Referral { status, order_id, basis: ReferralBasis { has_agent, ..made.basis }, ..made };
            assert_eq!(outcomes(&referral, &moves, |it| it.status), expected);
        }
    }
}
