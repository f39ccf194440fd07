//! Money that goes back: a part of a commission that has been received, or a referral that has been paid.
//!
//! `Open` → `Settled` or `Cancelled`, and `Settled` → `Reversed`. Only settling and reversing move money.

pub(crate) mod record;

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::CompensationStatus::{Cancelled, Open, Reversed, Settled};
use crate::{
    CancelReason, Change, Code, Event, Kopecks, Result, Timestamp,
    accrual::{Accrual, AccrualStatus},
    deal::{Deal, Deals},
    given::{self, Because, Number, Time, invalid, require},
    ids, not_found,
    referral::{Referral, ReferralStatus},
    refusal::require_status_of,
};

pub use self::record::{Compensation, CompensationStatus, Method, Settlement, Shares};

/// It names either an accrual or a referral.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenCompensation {
    pub accrual_id: Option<Uuid>,
    pub referral_id: Option<Uuid>,
    /// The gross to take back. By default, all that other compensations have left.
    pub amount: Option<Number>,
    /// The deal is good, but was not paid for. It takes the whole gross.
    pub owed_again: Option<bool>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refund {
    pub paid_at: Time,
    pub payment_reference: Option<String>,
}

impl GivenCompensation {
    pub fn share_id(&self) -> Result<Uuid> {
        match (self.accrual_id, self.referral_id) {
            (Some(id), None) | (None, Some(id)) => Ok(id),
            (None, None) => Err(Code::Malformed.because(phrase!("missing-field-accrualid"))),
            (Some(_), Some(_)) => Err(invalid("referralId", phrase!("cannot-be-given-with-accrualid"))),
        }
    }
}

impl Compensation {
    fn of_accrual(id: Uuid, accrual: &Accrual, given: &GivenCompensation, change: &mut Change) -> Result<Self> {
        accrual.require(&[AccrualStatus::MoneyReceived, AccrualStatus::Paid], "compensated")?;
        let left = accrual.uncompensated();
        let amount = given.amount.map_or(Ok(left.amount), |amount| amount.kopecks("amount"))?;
        let owed_again = given.owed_again.unwrap_or(false);
        require(left.amount > Kopecks::ZERO, "accrualId", phrase!("has-nothing-left-to-take"))?;
        require(amount > Kopecks::ZERO, "amount", phrase!("must-be-above-zero"))?;
        require(amount <= left.amount, "amount", phrase!("is-more-than-other-compensations"))?;
        require(!owed_again || amount == accrual.amount, "owedAgain", phrase!("takes-whole-gross"))?;
        let reason = given::reason(given.reason.as_deref())?;
        Ok(Self {
            meta: change.create(id, Some(reason.clone())),
            deal_id: accrual.parties.deal_id,
            developer_id: accrual.parties.developer_id,
            share_id: accrual.meta.id,
            agency_id: Some(accrual.parties.agency_id),
            recipient_id: accrual.parties.agent_id,
            status: Open,
            taken_back: left.part(amount),
            owed_again,
            reason,
            settlement: None,
            receipt_id: None,
        })
    }

    fn of_referral(id: Uuid, referral: &Referral, given: &GivenCompensation, change: &mut Change) -> Result<Self> {
        referral.require(&[ReferralStatus::Paid], "taken back")?;
        referral.require_not_taken_back()?;
        let amount = referral.amount;
        require(given.amount.is_none_or(|given| given == amount.into()), "amount", phrase!("must-be-whole-referral"))?;
        require(given.owed_again != Some(true), "owedAgain", phrase!("is-only-for-accrual"))?;
        let reason = given::reason(given.reason.as_deref())?;
        Ok(Self {
            meta: change.create(id, Some(reason.clone())),
            deal_id: referral.basis.deal_id,
            developer_id: referral.basis.developer_id,
            share_id: referral.meta.id,
            agency_id: None,
            recipient_id: referral.basis.partner_id,
            status: Open,
            taken_back: Shares { amount, ..Shares::default() },
            owed_again: false,
            reason,
            settlement: None,
            receipt_id: None,
        })
    }

    pub(crate) fn require(&self, allowed: &[CompensationStatus], action: &str) -> Result<()> {
        require_status_of(("compensation", self.meta.id), self.status, allowed, action)
    }

    pub(crate) fn require_no_receipt(&self, but: Option<Uuid>) -> Result<()> {
        let Some(receipt) = self.receipt_id.filter(|receipt| Some(*receipt) != but) else { return Ok(()) };
        Err(Code::Conflict.because(phrase!("compensation-is-in-receipt", id = self.meta.id, receipt)))
    }
}

/// That of a referral is settled at once.
pub fn open(id: Uuid, given: &GivenCompensation, deals: &mut Deals, change: &mut Change) -> Result<()> {
    let share_id = given.share_id()?;
    if given.accrual_id.is_some() {
        let accrual = deals.accrual(share_id, |_| true)?;
        let compensation = Compensation::of_accrual(id, accrual, given, change)?;
        accrual.compensations.push(compensation);
        return deals.follow_holds(share_id, change);
    }
    let referral = deals.referral(share_id)?;
    let compensation = Compensation::of_referral(id, referral, given, change)?;
    referral.compensations.push(compensation);
    deals.change_deal(share_id, change, |deal, change| settle(deal, id, None, (change.at, None), change))
}

pub fn cancel(id: Uuid, deals: &mut Deals, change: &mut Change) -> Result<()> {
    deals.compensation(id)?.require(&[Open], "cancelled")?;
    deals.change_deal(id, change, |deal, change| move_to(deal, id, Cancelled, None, change))
}

pub fn refund(id: Uuid, given: &Refund, deals: &mut Deals, change: &mut Change) -> Result<()> {
    let accrual = accrual_to_settle(id, "refunded", None, deals)?;
    let paid_at = given.paid_at.past("paidAt", change.at)?;
    require_after_its_money(accrual, "paidAt", paid_at)?;
    let reference = given::reference(given.payment_reference.as_deref())?;
    deals.change_deal(id, change, |deal, change| settle(deal, id, Some(Method::Refund), (paid_at, reference), change))
}

/// `in_the_bank` is the amount of the accrual's own receipt, less what has been voided of it.
pub fn void(id: Uuid, in_the_bank: Kopecks, deals: &mut Deals, change: &mut Change) -> Result<()> {
    let received_at = accrual_to_settle(id, "voided", None, deals)?.received_at.unwrap_or(change.at);
    let amount = deals.compensation(id)?.taken_back.amount;
    Code::Conflict.unless(amount <= in_the_bank, phrase!("it-would-take-its-receipt"))?;
    deals.change_deal(id, change, |deal, change| settle(deal, id, Some(Method::Void), (received_at, None), change))
}

/// Its receipt is being registered.
pub(crate) fn offset(id: Uuid, receipt_id: Uuid, at: Timestamp, deals: &mut Deals, change: &mut Change) -> Result<()> {
    require_after_its_money(accrual_to_settle(id, "netted", Some(receipt_id), deals)?, "receivedAt", at)?;
    deals.change_deal(id, change, |deal, change| {
        find(deal, id)?.receipt_id = Some(receipt_id);
        settle(deal, id, Some(Method::Offset), (at, None), change)
    })
}

/// Undoes one that was settled by mistake, on its own day.
pub fn reverse(id: Uuid, given: &Because, deals: &mut Deals, change: &mut Change) -> Result<()> {
    let compensation = deals.compensation(id)?;
    compensation.require(&[Settled], "reversed")?;
    compensation.require_no_receipt(None)?;
    let (successor_id, is_of_a_referral) = (compensation.successor_id(), compensation.is_of_a_referral());
    deals.change_deal(id, change, |deal, change| {
        let successor = deal.accruals.iter_mut().find(|it| Some(it.meta.id) == successor_id);
        let is_received = successor.as_ref().is_some_and(|it| it.has_money());
        Code::Conflict.unless(!is_received, phrase!("accrual-that-replaces-its-own"))?;
        let is_replaced = is_of_a_referral && deal.referrals.iter().any(Referral::stands);
        Code::Conflict.unless(!is_replaced, phrase!("its-deal-has-another-referral"))?;
        let reason = Some(given::reason(given.reason.as_deref())?);
        if let Some(successor) = successor.filter(|it| it.status != AccrualStatus::Cancelled) {
            successor.cancel(CancelReason::Manual, reason.clone(), change);
        }
        move_to(deal, id, Reversed, reason, change)
    })
}

fn accrual_to_settle<'d>(
    id: Uuid,
    action: &str,
    receipt_id: Option<Uuid>,
    deals: &'d mut Deals,
) -> Result<&'d Accrual> {
    let compensation = deals.compensation(id)?;
    compensation.require(&[Open], action)?;
    compensation.require_no_receipt(receipt_id)?;
    Ok(deals.accrual(compensation.share_id, |_| true)?)
}

fn require_after_its_money(accrual: &Accrual, field: &str, at: Timestamp) -> Result<()> {
    let is_after = accrual.received_at.is_none_or(|received_at| received_at.day() <= at.day());
    require(is_after, field, phrase!("is-before-day-on-which-money"))
}

fn find(deal: &mut Deal, id: Uuid) -> Result<&mut Compensation> {
    let of_referrals = deal.referrals.iter_mut().flat_map(|it| &mut it.compensations);
    let mut all = deal.accruals.iter_mut().flat_map(|it| &mut it.compensations).chain(of_referrals);
    all.find(|it| it.meta.id == id).ok_or_else(|| not_found("compensation", id))
}

fn settle(
    deal: &mut Deal,
    id: Uuid,
    method: Option<Method>,
    (settled_at, payment_reference): (Timestamp, Option<String>),
    change: &mut Change,
) -> Result<()> {
    let share_id = find(deal, id)?.share_id;
    let earlier = deal.compensations().filter(|it| it.share_id == share_id && it.settlement.is_some()).count();
    let wallet_id = ids::of_compensation(share_id, earlier + 1);
    let deal_was_cancelled = deal.cancelled_at.is_some();
    let compensation = find(deal, id)?;
    compensation.settlement = Some(Settlement { wallet_id, method, settled_at, payment_reference, deal_was_cancelled });
    let successor_id = compensation.successor_id();
    move_to(deal, id, Settled, None, change)?;
    let replaced = deal.accruals.iter().find(|it| it.meta.id == share_id);
    let successor = replaced.zip(successor_id).map(|(replaced, id)| replaced.successor(id, change));
    deal.accruals.extend(successor);
    Ok(())
}

fn move_to(
    deal: &mut Deal,
    id: Uuid,
    status: CompensationStatus,
    reason: Option<String>,
    change: &mut Change,
) -> Result<()> {
    let compensation = find(deal, id)?;
    compensation.status = status;
    change.record(&mut compensation.meta, status.name(), reason.clone());
    if compensation.settlement.is_none() {
        return Ok(());
    }
    let compensation = compensation.clone();
    let (action, reason) = match status {
        Reversed => ("CompensationReversed", reason),
        Open | Settled | Cancelled => ("Compensated", Some(compensation.reason.clone())),
    };
    let mut receipt_id = compensation.receipt_id;
    if let Some(accrual) = deal.accruals.iter_mut().find(|it| it.meta.id == compensation.share_id) {
        accrual.taken_back = settled(&accrual.compensations);
        receipt_id = receipt_id.or(accrual.receipt_id.filter(|_| compensation.method() == Some(Method::Void)));
        change.record(&mut accrual.meta, action, reason);
    } else if let Some(referral) = deal.referrals.iter_mut().find(|it| it.meta.id == compensation.share_id) {
        referral.taken_back = settled(&referral.compensations).amount;
        change.record(&mut referral.meta, action, reason);
    }
    change.publish(Event::Compensated { compensation, receipt_id });
    Ok(())
}

/// What those that are settled have taken back.
pub(crate) fn settled(all: &[Compensation]) -> Shares {
    all.iter().filter(|it| it.status == Settled).fold(Shares::default(), |sum, it| sum + it.taken_back)
}

#[cfg(test)]
mod tests;
