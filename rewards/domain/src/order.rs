//! An order to pay agents their shares, or partners their referrals. The payment itself is made elsewhere.
//!
//! `Draft` → `PendingPayment` → `Paid` or `Rejected`, and `Draft` → `Cancelled`. It is *live* in the first two.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::OrderStatus::{Cancelled, Draft, Paid, PendingPayment, Rejected};
use crate::{
    Change, Event, Kopecks, Meta, Result, Timestamp,
    accrual::AccrualStatus,
    deal::Deals,
    given::{self, Because, Time, require},
    receipt::ITEMS_MAX,
    referral::ReferralStatus,
    refusal::require_status,
};

names! {
    OrderStatus { Draft = "Draft", PendingPayment = "PendingPayment", Paid = "Paid", Rejected = "Rejected", Cancelled = "Cancelled" }
    OrderKind { AgencyCommission = "AgencyCommission", ReferralReward = "ReferralReward" }
}

/// One whole share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Item {
    pub id: Uuid,
    /// An accrual, or a referral.
    #[serde(rename = "accrualId")]
    pub share_id: Uuid,
    #[serde(rename = "recipientUserId")]
    pub recipient_id: Uuid,
    pub amount: Kopecks,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    #[serde(flatten)]
    pub meta: Meta,
    pub kind: OrderKind,
    /// The agency, or PIN.
    pub company_id: Uuid,
    pub status: OrderStatus,
    pub amount: Kopecks,
    pub paid_at: Option<Timestamp>,
    /// Why it was rejected.
    pub reason: Option<String>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenItems {
    pub accrual_ids: Vec<Uuid>,
}

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Payment {
    pub paid_at: Time,
}

impl Order {
    pub fn new(
        id: Uuid,
        (kind, company_id): (OrderKind, Uuid),
        given: &GivenItems,
        deals: &mut Deals,
        change: &mut Change,
    ) -> Result<Self> {
        let (meta, (amount, paid_at, reason, items)) = (change.create(id, None), Default::default());
        let mut order = Self { meta, kind, company_id, status: Draft, amount, paid_at, reason, items };
        order.require_known(given, deals)?;
        order.take(given, deals).map(|()| order)
    }

    pub fn require_known(&self, given: &GivenItems, deals: &mut Deals) -> Result<()> {
        given.accrual_ids.iter().try_for_each(|id| match self.kind {
            OrderKind::AgencyCommission => deals.accrual(*id, |it| it.agency_id == self.company_id).map(drop),
            OrderKind::ReferralReward => deals.referral(*id).map(drop),
        })
    }

    pub fn replace_items(&mut self, given: &GivenItems, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[Draft], "given other items")?;
        let (mut dropped, kept) = (self.items.clone(), given.accrual_ids.iter().collect::<HashSet<_>>());
        self.take(given, deals)?;
        dropped.retain(|item| !kept.contains(&item.share_id));
        change.record(&mut self.meta, "Edited", None);
        release(&dropped, deals, change);
        Ok(())
    }

    fn take(&mut self, given: &GivenItems, deals: &mut Deals) -> Result<()> {
        const ACTION: &str = "put into a payout order";
        let (own, kind) = (self.meta.id, self.kind);
        let item = |&share_id: &Uuid| {
            let (recipient_id, amount) = if kind == OrderKind::AgencyCommission {
                let accrual = deals.accrual(share_id, |_| true)?;
                accrual.require(&[AccrualStatus::MoneyReceived], ACTION).and(accrual.require_no_order(Some(own)))?;
                (accrual.parties.agent_id, accrual.agent_amount.unwrap_or_default())
            } else {
                let referral = deals.referral(share_id)?;
                referral.require(&[ReferralStatus::Approved], ACTION).and(referral.require_no_order(Some(own)))?;
                (referral.grounds.partner_id, referral.amount)
            };
            Ok(Item { id: Uuid::new_v5(&own, share_id.as_bytes()), share_id, recipient_id, amount })
        };
        let items = given.accrual_ids.iter().map(item).collect::<Result<Vec<_>>>()?;
        given::list("accrualIds", &given.accrual_ids, ITEMS_MAX)?;
        for Item { share_id, amount, .. } in &items {
            require(
                *amount > Kopecks::ZERO,
                "accrualIds",
                format_args!("has {share_id}, whose agent's share is zero"),
            )?;
        }
        (self.amount, self.items) = (Kopecks(items.iter().map(|item| item.amount.0).sum()), items);
        Ok(())
    }

    pub fn approve(&mut self, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[Draft], "approved")?;
        self.move_to(PendingPayment, change);
        Ok(())
    }

    pub fn cancel(&mut self, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[Draft], "cancelled")?;
        self.move_to(Cancelled, change);
        release(&self.items, deals, change);
        Ok(())
    }

    pub fn reject(&mut self, given: &Because, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[PendingPayment], "rejected")?;
        self.reason = Some(given::reason(given.reason.as_deref())?);
        self.move_to(Rejected, change);
        release(&self.items, deals, change);
        Ok(())
    }

    pub fn mark_paid(&mut self, given: Payment, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[PendingPayment], "marked as paid")?;
        let at = *self.paid_at.insert(given.paid_at.past("paidAt", change.at)?);
        self.move_to(Paid, change);
        self.items.iter().try_for_each(|item| match self.kind {
            OrderKind::AgencyCommission => deals.accrual(item.share_id, |_| true).map(|it| it.pay(at, change)),
            OrderKind::ReferralReward => deals.referral(item.share_id).map(|it| it.pay(at, change)),
        })
    }

    /// Nobody has been told of a draft, so nobody is told that it is cancelled.
    fn move_to(&mut self, status: OrderStatus, change: &mut Change) {
        let from = std::mem::replace(&mut self.status, status);
        change.record(&mut self.meta, status.name(), self.reason.clone());
        if status != Cancelled {
            change.publish(Event::OrderMoved { order: self.clone(), from });
        }
    }
}

fn release(items: &[Item], deals: &mut Deals, change: &mut Change) {
    for item in items {
        deals.referral(item.share_id).into_iter().for_each(|referral| referral.release(change));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::examples::*;

    #[test]
    fn only_the_listed_moves_are_made() {
        let mut deal = confirmed();
        deal.accruals[0].status = AccrualStatus::MoneyReceived;
        let (items, mut deals) = (GivenItems { accrual_ids: vec![deal.accruals[0].meta.id] }, Deals::from_iter([deal]));
        let order =
            Order::new(id(1), (OrderKind::AgencyCommission, AGENCY), &items, &mut deals, &mut change()).unwrap();
        assert_eq!((order.amount.to_string(), order.items[0].recipient_id), ("150000.00".into(), AGENT));
        for (status, expected) in [
            (Draft, "PendingPayment Cancelled - - REWARDS_INVALID_VALUE"),
            (PendingPayment, "- - Rejected Paid -"),
            (Paid, "- - - - -"),
            (Rejected, "- - - - -"),
            (Cancelled, "- - - - -"),
        ] {
            let moves: [Move<(Order, Deals)>; 5] = [
                |(it, _), change| it.approve(change),
                |(it, deals), change| it.cancel(deals, change),
                |(it, deals), change| it.reject(&given(json!({"reason": "Wrong account"})), deals, change),
                |(it, deals), change| it.mark_paid(given(json!({"paidAt": NOW})), deals, change),
                |(it, deals), change| it.replace_items(&GivenItems { accrual_ids: Vec::new() }, deals, change),
            ];
            assert_eq!(
                outcomes(&(Order { status, ..order.clone() }, deals.clone()), &moves, |(it, _)| it.status),
                expected
            );
        }
    }
}
