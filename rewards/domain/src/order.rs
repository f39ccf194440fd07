//! An order to pay agents their shares, or partners their referrals. The payment itself is made elsewhere.
//!
//! `Draft` → `PendingPayment` → `Paid` or `Rejected`, and `Draft` → `Cancelled`. It is *live* in the first two.

use std::collections::{BTreeMap, HashSet};

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::OrderStatus::{Cancelled, Draft, Paid, PendingPayment, Rejected};
use crate::{
    Change, Code, Event, Kopecks, Meta, Result, Timestamp,
    accrual::AccrualStatus,
    deal::Deals,
    given::{self, Because, Time, require},
    ids,
    net::{Holder, HolderKind, Nets},
    receipt::ITEMS_MAX,
    referral::ReferralStatus,
    refusal::require_status,
    term,
};

names! {
    OrderStatus { Draft = "Draft", PendingPayment = "PendingPayment", Paid = "Paid", Rejected = "Rejected", Cancelled = "Cancelled" }
    /// An item's: that of its order, unless its payment has come back.
    PayoutStatus {
        Draft = "Draft", PendingPayment = "PendingPayment", Paid = "Paid", Rejected = "Rejected", Cancelled = "Cancelled",
        Returned = "Returned"
    }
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
    /// What the bank is to pay, which may be zero.
    pub amount: Kopecks,
    /// The rest of the share, which goes to the recipient's debt.
    pub withheld: Kopecks,
    /// Set once the payment has come back.
    #[serde(rename = "returnId")]
    pub return_id: Option<Uuid>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    #[serde(flatten)]
    pub meta: Meta,
    /// Such as `PO-2026-17`. An order from before they were numbered has none.
    pub number: Option<String>,
    pub kind: OrderKind,
    /// The agency, or PIN.
    pub company_id: Uuid,
    pub status: OrderStatus,
    /// What its items come to: `amount` and `withheld`.
    pub shares: Kopecks,
    /// What the bank is to pay. Approval fixes it; a draft shows it as it would be now.
    pub amount: Kopecks,
    pub withheld: Kopecks,
    pub paid_at: Option<Timestamp>,
    /// The number of the bank's payment.
    pub payment_reference: Option<String>,
    /// Why it was rejected.
    pub reason: Option<String>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenItems {
    pub accrual_ids: Vec<Uuid>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Payment {
    pub paid_at: Time,
    /// The number of the bank's payment.
    pub payment_reference: Option<String>,
}

impl OrderKind {
    pub fn holder(self, id: Uuid) -> Holder {
        Holder { kind: if self == Self::AgencyCommission { HolderKind::Agent } else { HolderKind::Partner }, id }
    }
}

impl Item {
    pub fn status(&self, of_order: OrderStatus) -> PayoutStatus {
        match of_order {
            Draft => PayoutStatus::Draft,
            PendingPayment => PayoutStatus::PendingPayment,
            Paid if self.return_id.is_some() => PayoutStatus::Returned,
            Paid => PayoutStatus::Paid,
            Rejected => PayoutStatus::Rejected,
            Cancelled => PayoutStatus::Cancelled,
        }
    }

    pub fn share(&self) -> Kopecks {
        Kopecks(self.amount.0 + self.withheld.0)
    }
}

impl Order {
    pub fn new(
        id: Uuid,
        (kind, company_id): (OrderKind, Uuid),
        given: &GivenItems,
        deals: &mut Deals,
        change: &mut Change,
    ) -> Result<Self> {
        let meta = change.create(id, None);
        let (number, shares, amount, withheld, paid_at, payment_reference, reason, items) = Default::default();
        let mut order = Self {
            meta,
            number,
            kind,
            company_id,
            status: Draft,
            shares,
            amount,
            withheld,
            paid_at,
            payment_reference,
            reason,
            items,
        };
        order.require_known(given, deals)?;
        order.take(given, deals).map(|()| order)
    }

    /// What its number starts with.
    pub fn series(&self) -> String {
        format!("PO-{}-", self.meta.created_at.day().month_number() / 12)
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
        release(&dropped, deals, change)
    }

    fn take(&mut self, given: &GivenItems, deals: &mut Deals) -> Result<()> {
        let item = |&share_id: &Uuid| {
            self.require_payable(share_id, "put into a payout order", deals)?;
            let (recipient_id, amount) = self.share(share_id, deals)?;
            let id = Uuid::new_v5(&self.meta.id, share_id.as_bytes());
            Ok(Item { id, share_id, recipient_id, amount, withheld: Kopecks::ZERO, return_id: None })
        };
        let items = given.accrual_ids.iter().map(item).collect::<Result<Vec<_>>>()?;
        given::list("accrualIds", &given.accrual_ids, ITEMS_MAX)?;
        for Item { share_id, amount, .. } in &items {
            require(*amount > Kopecks::ZERO, "accrualIds", phrase!("has-whose-agents-share-is-zero", share_id))?;
        }
        self.items = items;
        self.add_up();
        Ok(())
    }

    fn require_payable(&self, share_id: Uuid, action: &str, deals: &mut Deals) -> Result<()> {
        let own = Some(self.meta.id);
        let hold = if self.kind == OrderKind::AgencyCommission {
            let accrual = deals.accrual(share_id, |_| true)?;
            accrual.require(&[AccrualStatus::MoneyReceived], action).and(accrual.require_no_order(own))?;
            accrual.hold
        } else {
            let referral = deals.referral(share_id)?;
            referral.require(&[ReferralStatus::Approved], action).and(referral.require_no_order(own))?;
            referral.hold
        };
        hold.map_or(Ok(()), |hold| Err(Code::Conflict.because(phrase!("share-is-held", share_id, hold = term(hold)))))
    }

    /// Its recipient, and what is left of it.
    pub(crate) fn share(&self, id: Uuid, deals: &mut Deals) -> Result<(Uuid, Kopecks)> {
        match self.kind {
            OrderKind::AgencyCommission => deals.accrual(id, |_| true).map(|it| (it.parties.agent_id, it.left().agent)),
            OrderKind::ReferralReward => deals.referral(id).map(|it| (it.basis.partner_id, it.left())),
        }
    }

    pub fn recipients(&self) -> impl Iterator<Item = Holder> {
        self.items.iter().map(|item| self.kind.holder(item.recipient_id))
    }

    /// For each recipient, what is withheld and what the bank pays.
    pub fn by_recipient(&self) -> BTreeMap<Uuid, [Kopecks; 2]> {
        let mut sums = BTreeMap::<_, [Kopecks; 2]>::new();
        for item in &self.items {
            let [withheld, amount] = sums.entry(item.recipient_id).or_default();
            withheld.0 += item.withheld.0;
            amount.0 += item.amount.0;
        }
        sums
    }

    /// Those that the bank pays anything for.
    pub fn paying_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.amount > Kopecks::ZERO)
    }

    /// Those that pay a share which the wallet has paid already, in a step that a restore has lost.
    pub fn paying_twice<'a>(&'a self, nets: &'a Nets) -> impl Iterator<Item = &'a Item> {
        self.paying_items().filter(|item| {
            let lost = nets.lost_payouts(self.kind.holder(item.recipient_id));
            let others = lost.filter(|it| it.share_id == Some(item.share_id) && it.key.source_id != item.id);
            others.map(|it| -it.change.0).sum::<i64>() > item.withheld.0
        })
    }

    pub fn add_up(&mut self) {
        self.amount = Kopecks(self.items.iter().map(|item| item.amount.0).sum());
        self.withheld = Kopecks(self.items.iter().map(|item| item.withheld.0).sum());
        self.shares = Kopecks(self.amount.0 + self.withheld.0);
    }

    /// Gives a draft the amounts that approval would fix now.
    pub fn withhold(&mut self, deals: &mut Deals, nets: &Nets) -> Result<()> {
        let share = |item: &Item| {
            let (recipient_id, left) = self.share(item.share_id, deals)?;
            Ok((self.kind.holder(recipient_id), item.share_id, left))
        };
        let shares = self.items.iter().map(share).collect::<Result<Vec<_>>>()?;
        for ((item, (.., share)), withheld) in self.items.iter_mut().zip(&shares).zip(nets.withheld(&shares)) {
            (item.amount, item.withheld) = (Kopecks(share.0 - withheld.0), withheld);
        }
        self.add_up();
        Ok(())
    }

    pub fn approve(&mut self, deals: &mut Deals, nets: &Nets, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[Draft], "approved")?;
        for &Item { share_id, .. } in &self.items {
            self.require_payable(share_id, "paid", deals)?;
            let is_left = self.share(share_id, deals)?.1 > Kopecks::ZERO;
            Code::Conflict.unless(is_left, phrase!("share-has-been-taken-back", share_id))?;
        }
        self.withhold(deals, nets)?;
        // A draft that a restore has brought back may have been paid since, and its items' ids are then taken.
        for item in &mut self.items {
            while nets.lost_payouts(self.kind.holder(item.recipient_id)).any(|lost| lost.key.source_id == item.id) {
                item.id = ids::derived(item.id, "item", 1);
            }
        }
        self.move_to(PendingPayment, change);
        Ok(())
    }

    pub fn cancel(&mut self, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[Draft], "cancelled")?;
        self.move_to(Cancelled, change);
        release(&self.items, deals, change)
    }

    pub fn reject(&mut self, given: &Because, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[PendingPayment], "rejected")?;
        self.reason = Some(given::reason(given.reason.as_deref())?);
        self.items.iter_mut().for_each(|item| (item.amount, item.withheld) = (item.share(), Kopecks::ZERO));
        self.add_up();
        self.move_to(Rejected, change);
        release(&self.items, deals, change)
    }

    pub fn mark_paid(&mut self, given: &Payment, deals: &mut Deals, change: &mut Change) -> Result<()> {
        require_status("order", self.status, &[PendingPayment], "marked as paid")?;
        let at = given.paid_at.past("paidAt", change.at)?;
        let last_receipt = self.items.iter().filter_map(|item| deals.received_at(item.share_id)).max();
        let fault = phrase!("is-before-day-on-which-developers");
        given::require(last_receipt.is_none_or(|received_at| received_at.day() <= at.day()), "paidAt", fault)?;
        self.payment_reference = given::reference(given.payment_reference.as_deref())?;
        self.paid_at = Some(at);
        self.move_to(Paid, change);
        self.items.iter().try_for_each(|item| match self.kind {
            OrderKind::AgencyCommission => deals.accrual(item.share_id, |_| true).map(|it| it.pay(at, change)),
            OrderKind::ReferralReward => deals.referral(item.share_id).map(|it| it.pay(at, change)),
        })
    }

    /// Nobody has been told of a draft, so nobody is told that it is cancelled. A payment of nothing is no payment.
    pub(crate) fn is_published(&self) -> bool {
        !matches!(self.status, Draft | Cancelled) && (self.status != Paid || self.amount > Kopecks::ZERO)
    }

    fn move_to(&mut self, status: OrderStatus, change: &mut Change) {
        let from = std::mem::replace(&mut self.status, status);
        change.record(&mut self.meta, status.name(), self.reason.clone());
        if self.is_published() {
            change.publish(Event::OrderMoved { order: self.clone(), from });
        }
    }
}

fn release(items: &[Item], deals: &mut Deals, change: &mut Change) -> Result<()> {
    items.iter().try_for_each(|item| {
        deals.referral(item.share_id).into_iter().for_each(|referral| referral.order_id = None);
        deals.follow_holds(item.share_id, change)
    })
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
                |(it, deals), change| it.approve(deals, &Nets::default(), change),
                |(it, deals), change| it.cancel(deals, change),
                |(it, deals), change| it.reject(&given(json!({"reason": "Wrong account"})), deals, change),
                |(it, deals), change| it.mark_paid(&given(json!({"paidAt": NOW})), deals, change),
                |(it, deals), change| it.replace_items(&GivenItems { accrual_ids: Vec::new() }, deals, change),
            ];
            assert_eq!(
                outcomes(&(Order { status, ..order.clone() }, deals.clone()), &moves, |(it, _)| it.status),
                expected
            );
        }
    }
}
