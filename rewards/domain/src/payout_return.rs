//! Items of a paid order that the bank has sent back, or that were marked paid by mistake. Their shares are due again.

use std::collections::HashSet;

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Change, Code, Event, Kopecks, Meta, Result, Timestamp,
    deal::Deals,
    given::{self, Time, require},
    net::{Nets, Recovery},
    order::{Item, Order, OrderKind, OrderStatus},
    receipt::ITEMS_MAX,
    refusal::require_status,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PayoutReturn {
    #[serde(flatten)]
    pub meta: Meta,
    pub order_id: Uuid,
    pub item_ids: Vec<Uuid>,
    /// What had been paid for them.
    pub amount: Kopecks,
    /// Null if they were marked paid by mistake.
    pub returned_at: Option<Timestamp>,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenReturn {
    pub order_id: Uuid,
    /// By default, all of the order's items.
    pub item_ids: Option<Vec<Uuid>>,
    /// When the bank sent the money back. Without it, the order was marked paid by mistake.
    pub returned_at: Option<Time>,
    pub reason: Option<String>,
}

/// One payout, as the wallet is to give it back.
#[derive(Clone, Copy, Debug)]
pub struct Returned {
    pub order_id: Uuid,
    pub kind: OrderKind,
    pub company_id: Uuid,
    pub item: Item,
    pub paid_at: Timestamp,
    pub returned_at: Option<Timestamp>,
    pub changed_at: Timestamp,
}

impl PayoutReturn {
    pub fn new(
        id: Uuid,
        given: &GivenReturn,
        order: &mut Order,
        deals: &mut Deals,
        nets: &Nets,
        change: &mut Change,
    ) -> Result<Self> {
        let all: Vec<_> = order.items.iter().map(|item| item.id).collect();
        let item_ids = given.item_ids.clone().unwrap_or(all.clone());
        let (all, wanted) = (HashSet::<_>::from_iter(all), HashSet::<_>::from_iter(item_ids.clone()));
        if let Some(unknown) = item_ids.iter().find(|id| !all.contains(id)) {
            return Err(Code::NotFound.because(phrase!("order-has-no-item", unknown)));
        }
        require_status("order", order.status, &[OrderStatus::Paid], "returned")?;
        if let Some(item) = order.items.iter().find(|item| wanted.contains(&item.id) && item.return_id.is_some()) {
            return Err(Code::Conflict.because(phrase!("payment-for-has-been-returned", share_id = item.share_id)));
        }
        given::list("itemIds", &item_ids, ITEMS_MAX)?;
        let paid_at = order.paid_at.unwrap_or(change.at);
        let returned_at = given.returned_at.map(|time| time.past("returnedAt", change.at)).transpose()?;
        let is_after = returned_at.is_none_or(|time| paid_at.day() <= time.day());
        require(is_after, "returnedAt", phrase!("is-before-day-of-payment"))?;
        let reason = given::reason(given.reason.as_deref())?;

        let meta = change.create(id, Some(reason.clone()));
        let (order_id, kind, company_id) = (order.meta.id, order.kind, order.company_id);
        let mut amount = Kopecks::ZERO;
        for item in order.items.iter_mut().filter(|item| wanted.contains(&item.id)) {
            item.return_id = Some(id);
            let own = Returned { order_id, kind, company_id, item: *item, paid_at, returned_at, changed_at: change.at };
            for returned in payouts(own, nets) {
                amount.0 += returned.item.amount.0;
                change.publish(Event::Returned(returned));
            }
            match kind {
                OrderKind::AgencyCommission => deals.accrual(item.share_id, |_| true)?.follow_return(&reason, change),
                OrderKind::ReferralReward => deals.referral(item.share_id)?.follow_return(&reason, change),
            }
            deals.follow_holds(item.share_id, change)?;
        }
        change.record(&mut order.meta, "Returned", Some(reason.clone()));
        Ok(Self { meta, order_id, item_ids, amount, returned_at, reason })
    }
}

/// An item that paid nothing, because it was entered for a lost payout, gives that one back too.
fn payouts(own: Returned, nets: &Nets) -> impl Iterator<Item = Returned> {
    let Item { share_id, recipient_id, amount, .. } = own.item;
    let lost = nets.lost_payouts(own.kind.holder(recipient_id));
    let lost = lost.filter(move |it| {
        amount == Kopecks::ZERO && it.share_id == Some(share_id) && it.remains.recovery == Recovery::Done
    });
    let lost = lost.map(move |payout| Returned {
        item: Item { id: payout.key.source_id, amount: Kopecks(-payout.change.0), ..own.item },
        paid_at: payout.occurred_at,
        ..own
    });
    [own].into_iter().chain(lost)
}
