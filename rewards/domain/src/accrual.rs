//! The commission of one deal, and how it is divided.
//!
//! `PendingConfirmation` → `Confirmed` → `MoneyReceived` → `Paid`, and the first two → `Cancelled`. A payout
//! that is returned takes it from `Paid` back to `MoneyReceived`.

use std::sync::Arc;

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::AccrualStatus::{Cancelled, Confirmed, MoneyReceived, Paid, PendingConfirmation};
use crate::{
    Adjustment, AdjustmentKind, CancelReason, Change, Code, Event, Hold, Kopecks, Meta, Notice, Result, Step,
    Timestamp,
    compensation::record::{Compensation, CompensationStatus, Shares},
    given::{self, Because, Number, Time, require},
    ids,
    net::{Holder, HolderKind, Nets},
    policy::{Policy, Retention},
    pricing::Pricing,
    refusal::require_status_of,
};

pub use crate::{compensation::record::Recipient, incoming::Parties};

names! {
    AccrualStatus {
        PendingConfirmation = "PendingConfirmation", Confirmed = "Confirmed", MoneyReceived = "MoneyReceived", Paid = "Paid",
        Cancelled = "Cancelled"
    }
}

impl Parties {
    pub fn agent(&self) -> Holder {
        Holder { kind: HolderKind::Agent, id: self.agent_id }
    }

    pub fn agency(&self) -> Holder {
        Holder { kind: HolderKind::Agency, id: self.agency_id }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accrual {
    pub meta: Meta,
    pub parties: Parties,
    pub status: AccrualStatus,
    /// The gross.
    pub amount: Kopecks,
    pub pricing: Pricing,
    /// Why a manual one was made.
    pub reason: Option<String>,
    pub policy_id: Option<Uuid>,
    pub retention: Option<Retention>,
    /// `None` until it is confirmed.
    pub agent_amount: Option<Kopecks>,
    pub confirmed_at: Option<Timestamp>,
    pub received_at: Option<Timestamp>,
    pub paid_at: Option<Timestamp>,
    pub cancel_reason: Option<CancelReason>,
    /// The deal was cancelled too late for this to be.
    pub deal_cancelled: bool,
    /// It stands although its deal is cancelled.
    pub is_released: bool,
    pub hold: Option<Hold>,
    /// By the compensations that are settled.
    pub taken_back: Shares,
    /// How often it has been split anew since its money came.
    pub resplits: i64,
    /// The accrual that was taken back or priced again, and is owed as this one.
    pub replaces_id: Option<Uuid>,
    /// The receipt that holds it, and the live or paid order. They are looked up, and are no part of its versions.
    pub receipt_id: Option<Uuid>,
    pub order_id: Option<Uuid>,
    pub is_in_approved_order: bool,
    pub adjustments: Vec<Adjustment>,
    pub compensations: Vec<Compensation>,
    /// Only for a reader.
    pub story: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenAccrual {
    pub deal_id: Uuid,
    pub agency_company_id: Uuid,
    pub agent_user_id: Uuid,
    /// The gross.
    pub amount: Number,
    /// The price that the platform's points are of. The standing accruals of a deal must cover its price between them.
    pub basis_amount: Number,
    pub completed_at: Time,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
pub struct Confirmation {
    /// Another gross, which takes a reason.
    pub amount: Option<Number>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
pub struct NewAmount {
    pub amount: Number,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewShare {
    /// From 0 to the pool. After a compensation, both are what that has left.
    pub agent_amount: Number,
    pub reason: Option<String>,
}

impl Accrual {
    pub(crate) fn new(
        id: Uuid,
        parties: Parties,
        (pricing, amount): (Pricing, Kopecks),
        reason: Option<String>,
        replaces_id: Option<Uuid>,
        change: &mut Change,
    ) -> Self {
        let lacks_terms = pricing.terms_id.is_none() && replaces_id.is_none();
        change.notices.extend(lacks_terms.then_some((Notice::NoTerms, parties.deal_id)));
        let accrual = Self {
            meta: change.create(id, reason.clone()),
            parties,
            status: PendingConfirmation,
            amount,
            pricing,
            reason,
            policy_id: None,
            retention: None,
            agent_amount: None,
            confirmed_at: None,
            received_at: None,
            paid_at: None,
            cancel_reason: None,
            deal_cancelled: false,
            is_released: false,
            hold: None,
            taken_back: Shares::default(),
            resplits: 0,
            replaces_id,
            receipt_id: None,
            order_id: None,
            is_in_approved_order: false,
            adjustments: Vec::new(),
            compensations: Vec::new(),
            story: Vec::new(),
        };
        change.publish(Event::AccrualCreated(accrual.clone()));
        accrual
    }

    /// The same commission, confirmed and awaiting its money again.
    pub(crate) fn successor(&self, id: Uuid, change: &mut Change) -> Self {
        let mut successor = self.copy(id, self.pricing.clone(), change);
        successor.move_to(Confirmed, None, change);
        successor
    }

    /// Cancels it, and gives the same gross with another fee. A confirmed pool is split again as the policy then said.
    pub(crate) fn reprice(&mut self, pricing: Pricing, change: &mut Change) -> Self {
        self.cancel(CancelReason::Repriced, None, change);
        let id = ids::derived(self.meta.id, "repriced", 1);
        let mut successor = self.copy(id, pricing, change);
        if self.agent_amount.is_some() {
            successor.agent_amount = Some(Retention::agents_share(self.retention, successor.pool()));
            successor.move_to(Confirmed, None, change);
        }
        successor
    }

    fn copy(&self, id: Uuid, pricing: Pricing, change: &mut Change) -> Self {
        Self {
            policy_id: self.policy_id,
            retention: self.retention,
            agent_amount: self.agent_amount,
            confirmed_at: self.confirmed_at,
            deal_cancelled: self.deal_cancelled,
            is_released: self.is_released,
            ..Self::new(id, self.parties, (pricing, self.amount), self.reason.clone(), Some(self.meta.id), change)
        }
    }

    /// It is neither cancelled nor wholly taken back.
    pub fn stands(&self) -> bool {
        self.status != Cancelled && self.left().amount > Kopecks::ZERO
    }

    /// What settled compensations have left of it.
    pub fn left(&self) -> Shares {
        let agent = self.agent_amount.unwrap_or_default();
        Shares { amount: self.amount, fee: self.pricing.fee, agent } - self.taken_back
    }

    /// What open ones leave of that.
    pub fn uncompensated(&self) -> Shares {
        self.open_compensations().fold(self.left(), |left, open| left - open.taken_back)
    }

    fn open_compensations(&self) -> impl Iterator<Item = &Compensation> {
        self.compensations.iter().filter(|it| it.status == CompensationStatus::Open)
    }

    /// A person has yet to say what becomes of its cancelled deal's money.
    fn awaits_release(&self) -> bool {
        let is_decided = self.is_released || self.compensations.iter().any(Compensation::releases_the_rest);
        self.deal_cancelled && self.has_money() && !is_decided && self.left().amount > Kopecks::ZERO
    }

    pub(crate) fn due_hold(&self) -> Option<Hold> {
        let is_open = self.open_compensations().next().is_some();
        is_open.then_some(Hold::OpenCompensation).or(self.awaits_release().then_some(Hold::DealCancelled))
    }

    /// Its deal is cancelled, and its commission stands.
    pub fn release(&mut self, given: &Because, change: &mut Change) -> Result<()> {
        let fault = phrase!("accrual-is-not-held-for-cancelled", id = self.meta.id);
        Code::InvalidState.unless(self.awaits_release(), fault)?;
        change.record(&mut self.meta, "Released", Some(given::reason(given.reason.as_deref())?));
        self.is_released = true;
        self.hold = self.due_hold();
        Ok(())
    }

    pub fn pool(&self) -> Kopecks {
        Kopecks(self.amount.0 - self.pricing.fee.0)
    }

    /// The three rows, if the agent had this share. They add up to the gross.
    pub fn rows_with(&self, agent_amount: Kopecks) -> [(Recipient, Kopecks); 3] {
        Shares { amount: self.amount, fee: self.pricing.fee, agent: agent_amount }.rows()
    }

    pub fn rows(&self) -> impl Iterator<Item = (Recipient, Kopecks)> {
        self.agent_amount.into_iter().flat_map(|agent_amount| self.rows_with(agent_amount))
    }

    /// The corrections of the gross that have undone a split by the agency.
    pub fn undoing_splits(&self) -> impl Iterator<Item = &Adjustment> {
        let is_a_split = |row: &Adjustment| row.kind == AdjustmentKind::Distribution;
        self.adjustments
            .windows(2)
            .filter(move |pair| is_a_split(&pair[0]) && !is_a_split(&pair[1]))
            .map(|pair| &pair[1])
    }

    pub fn has_money(&self) -> bool {
        matches!(self.status, MoneyReceived | Paid)
    }

    /// `policy` is the agency's active one.
    pub fn confirm(&mut self, given: &Confirmation, policy: Option<&Policy>, change: &mut Change) -> Result<()> {
        self.require(&[PendingConfirmation], "confirmed")?;
        if let Some(amount) = given.amount.filter(|amount| *amount != self.amount.into()) {
            self.change_gross(
                AdjustmentKind::DeveloperGross,
                &NewAmount { amount, reason: given.reason.clone() },
                change,
            )?;
        }
        self.policy_id = policy.map(|policy| policy.meta.id);
        self.retention = policy.map(|policy| policy.retention_for(self.parties.agent_id));
        (self.agent_amount, self.confirmed_at) =
            (Some(Retention::agents_share(self.retention, self.pool())), Some(change.at));
        let remark = given.reason.as_deref().filter(|text| !text.trim().is_empty());
        self.move_to(Confirmed, remark.map(|text| given::reason(Some(text))).transpose()?, change);
        Ok(())
    }

    pub(crate) fn reject(&mut self, given: &Because, change: &mut Change) -> Result<()> {
        self.require(&[PendingConfirmation, Confirmed], "rejected")?;
        let reason = given::reason(given.reason.as_deref())?;
        self.cancel(CancelReason::DeveloperRejected, Some(reason), change);
        Ok(())
    }

    /// PIN's correction. A confirmed pool is split again as the policy then said.
    pub fn adjust(&mut self, given: &NewAmount, change: &mut Change) -> Result<()> {
        self.require(&[PendingConfirmation, Confirmed], "given another amount")?;
        self.change_gross(AdjustmentKind::PlatformGross, given, change)
    }

    fn change_gross(&mut self, kind: AdjustmentKind, given: &NewAmount, change: &mut Change) -> Result<()> {
        let (amount, reason) = (given.amount.kopecks("amount")?, given::reason(given.reason.as_deref())?);
        require(amount > self.pricing.fee, "amount", phrase!("must-be-above-platforms-fee"))?;
        let before = std::mem::replace(&mut self.amount, amount);
        if before != amount {
            let row = change.adjust(&mut self.meta, kind, [before, amount], reason);
            if self.agent_amount.is_some() {
                self.set_share(Retention::agents_share(self.retention, self.pool()), row);
            }
            // The totals take the correction's day from it, before it is stored.
            self.adjustments.push(row.clone());
        }
        Ok(())
    }

    /// The agency's correction.
    pub fn distribute(&mut self, given: &NewShare, nets: &Nets, change: &mut Change) -> Result<()> {
        self.require(&[Confirmed, MoneyReceived], "split anew")?;
        self.require_no_order(None)?;
        let fault = phrase!("accrual-has-open-compensation", id = self.meta.id);
        Code::Conflict.unless(self.open_compensations().next().is_none(), fault)?;
        let left = given.agent_amount.kopecks("agentAmount")?;
        let reason = given::reason(given.reason.as_deref())?;
        require(left <= self.left().pool(), "agentAmount", phrase!("is-more-than-pool"))?;
        let share = Kopecks(left.0 + self.taken_back.agent.0);
        let before = self.agent_amount.unwrap_or_default();
        if before == share {
            return Ok(());
        }
        if self.status == MoneyReceived {
            let loser = if share > before { self.parties.agency() } else { self.parties.agent() };
            let (id, amount) = (ids::derived(self.meta.id, "split", self.resplits + 1), (share.0 - before.0).abs());
            // The net counts a step that a restore has lost, so entering it again takes nothing more.
            if !nets.has_lost(loser, id, Kopecks(-amount)) {
                nets.require_cover(loser, Kopecks(amount))?;
            }
        }
        let row = change.adjust(&mut self.meta, AdjustmentKind::Distribution, [before, share], reason);
        self.set_share(share, row);
        if self.status == MoneyReceived {
            self.resplits += 1;
            let adjustment_id = ids::derived(self.meta.id, "split", self.resplits);
            change.publish(Event::Resplit { accrual: self.clone(), adjustment_id, agent_amount_before: before });
        }
        Ok(())
    }

    fn set_share(&mut self, share: Kopecks, row: &mut Adjustment) {
        let before = self.agent_amount.replace(share).unwrap_or_default();
        (row.agent_id, row.agent_change) = (Some(self.parties.agent_id), Kopecks(share.0 - before.0));
    }

    pub(crate) fn follow_cancelled_deal(&mut self, change: &mut Change) {
        match self.status {
            PendingConfirmation | Confirmed => self.cancel(CancelReason::DealCancelled, None, change),
            MoneyReceived | Paid => {
                self.deal_cancelled = true;
                change.record(&mut self.meta, CancelReason::DealCancelled.name(), None);
                let is_left = self.left().amount > Kopecks::ZERO;
                change.notices.extend(is_left.then_some((Notice::CancelledAfterMoney, self.parties.deal_id)));
            }
            Cancelled => {}
        }
    }

    pub(crate) fn cancel(&mut self, why: CancelReason, reason: Option<String>, change: &mut Change) {
        self.cancel_reason = Some(why);
        self.move_to(Cancelled, reason, change);
    }

    pub(crate) fn receive(
        &mut self,
        receipt_id: Uuid,
        (receipt_number, reference): (Arc<str>, Option<Arc<str>>),
        at: Timestamp,
        change: &mut Change,
    ) {
        self.received_at = Some(at);
        self.move_to(MoneyReceived, None, change);
        change.publish(Event::MoneyReceived { accrual: self.clone(), receipt_id, receipt_number, reference });
    }

    pub(crate) fn pay(&mut self, at: Timestamp, change: &mut Change) {
        self.paid_at = Some(at);
        self.move_to(Paid, None, change);
    }

    pub(crate) fn follow_return(&mut self, reason: &str, change: &mut Change) {
        (self.paid_at, self.order_id) = (None, None);
        self.move_to(MoneyReceived, Some(reason.into()), change);
    }

    fn move_to(&mut self, status: AccrualStatus, reason: Option<String>, change: &mut Change) {
        let from = std::mem::replace(&mut self.status, status);
        change.record(&mut self.meta, status.name(), reason);
        change.publish(Event::AccrualMoved { accrual: self.clone(), from });
    }

    pub(crate) fn require(&self, allowed: &[AccrualStatus], action: &str) -> Result<()> {
        require_status_of(("accrual", self.meta.id), self.status, allowed, action)
    }

    pub(crate) fn require_no_order(&self, but: Option<Uuid>) -> Result<()> {
        let Some(order) = self.order_id.filter(|order| Some(*order) != but) else { return Ok(()) };
        Err(Code::Conflict.because(phrase!("accrual-is-in-payout-order", id = self.meta.id, order)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::examples::*;

    #[test]
    fn only_the_listed_moves_are_made() {
        for (status, expected) in [
            (PendingConfirmation, "Confirmed Cancelled PendingConfirmation -"),
            (Confirmed, "- Cancelled Confirmed Confirmed"),
            (MoneyReceived, "- - - MoneyReceived"),
            (Paid, "- - - -"),
            (Cancelled, "- - - -"),
        ] {
            let moves: [Move<Accrual>; 4] = [
                |it, change| it.confirm(&Confirmation::default(), None, change),
                |it, change| it.reject(&given(json!({"reason": "Not ours"})), change),
                |it, change| it.adjust(&given(json!({"amount": "60000", "reason": "Checked"})), change),
                |it, change| {
                    it.distribute(&given(json!({"agentAmount": "0", "reason": "Agreed"})), &nets_of(300_000), change)
                },
            ];
            assert_eq!(
                outcomes(&Accrual { status, ..confirmed().accruals.remove(0) }, &moves, |it| it.status),
                expected
            );
        }
    }

    #[test]
    fn a_correction_leaves_the_fee_alone_and_the_rows_add_up() {
        for (field, value, expected) in [
            ("amount", "150000.01", Ok("50000.00 40000.00 60000.01")),
            ("amount", "50000", Err("amount must be above the platform's fee")),
            ("agentAmount", "250000", Ok("50000.00 0.00 250000.00")),
            ("agentAmount", "250000.01", Err("agentAmount is more than the pool")),
        ] {
            let (mut it, body, change) =
                (confirmed().accruals.remove(0), json!({field: value, "reason": "Agreed"}), &mut change());
            let done = if field == "amount" {
                it.adjust(&given(body), change)
            } else {
                it.distribute(&given(body), &Nets::default(), change)
            };
            let rows = it.rows().map(|(_, amount)| amount.to_string()).collect::<Vec<_>>().join(" ");
            assert_eq!(
                done.as_ref().map(|()| &*rows).map_err(|it| it.reason.to_string()),
                expected.map_err(str::to_owned)
            );
            assert_eq!(change.adjustments.len(), usize::from(done.is_ok()));
        }
    }
}
