//! Each entity's table, and the parts of it that lie in other tables.

use std::collections::{HashMap, HashSet};

use kernel_store::{ReadTx, Result, Tx, values};
use rewards_domain::{
    Adjustment, Kopecks, Meta,
    accrual::Accrual,
    compensation::Compensation,
    export::Export,
    order::{Item, Order, OrderKind, OrderStatus},
    payout_return::PayoutReturn,
    policy::{Override, Policy},
    receipt::{Receipt, ReceiptStatus},
    referral::Referral,
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use uuid::Uuid;

use crate::{
    Entity,
    columns::{self, Columns, OnConflict, by},
    deals,
    filter::{ACCRUALS, Among, HOLDING, REFERRALS},
    nets,
    story::{self, Share},
};

pub(crate) struct PolicyOverride {
    pub policy_id: Uuid,
    pub place: i64,
    pub own: Override,
}

pub(crate) struct ReceiptItem {
    pub receipt_id: Uuid,
    pub status: ReceiptStatus,
    pub place: i64,
    pub accrual_id: Uuid,
}

pub(crate) struct ReceiptCompensation {
    pub receipt_id: Uuid,
    pub status: ReceiptStatus,
    pub place: i64,
    pub compensation_id: Uuid,
}

pub(crate) struct OrderItem {
    pub id: Uuid,
    pub order_id: Uuid,
    pub status: OrderStatus,
    pub place: i64,
    pub accrual_id: Option<Uuid>,
    pub referral_id: Option<Uuid>,
    pub recipient_id: Uuid,
    /// The whole share.
    pub amount: Kopecks,
    pub withheld: Kopecks,
    pub return_id: Option<Uuid>,
}

impl OrderItem {
    /// Its order, and whether that is approved and not yet paid.
    fn holder(&self) -> (Option<Uuid>, bool) {
        (Some(self.order_id), self.status == OrderStatus::PendingPayment)
    }

    pub fn item(&self) -> Item {
        let Self { id, accrual_id, referral_id, recipient_id, amount, withheld, return_id, .. } = *self;
        let share_id = accrual_id.or(referral_id).unwrap_or_default();
        Item { id, share_id, recipient_id, amount: Kopecks(amount.0 - withheld.0), withheld, return_id }
    }
}

fn add_item(order: &mut Order, row: OrderItem) {
    let item = order.items.push_mut(row.item());
    order.amount.0 += item.amount.0;
    order.withheld.0 += item.withheld.0;
}

/// Gives each row of a table to the entity that `owner` names. Returns how many there were.
async fn attach<T: Entity, Part: Columns>(
    tx: &mut ReadTx,
    entities: &mut [T],
    (table, column, rest): (&str, &str, &str),
    owner: fn(&Part) -> Option<Uuid>,
    give: fn(&mut T, Part),
) -> Result<usize> {
    let places: HashMap<_, _> = entities.iter().enumerate().map(|(at, it)| (it.meta().id, at)).collect();
    let parts: Vec<Part> = by(tx, (table, column), &columns::ids(places.keys().copied()), rest).await?;
    let count = parts.len();
    for part in parts {
        if let Some(at) = owner(&part).and_then(|id| places.get(&id)) {
            give(&mut entities[*at], part);
        }
    }
    Ok(count)
}

async fn replace<Part: Columns>(tx: &mut Tx, (table, column): (&str, &str), id: Uuid, parts: &[Part]) -> Result<()> {
    tx.execute(&format!("DELETE FROM {table} WHERE {column} = $1"), &values![id]).await?;
    columns::write(tx, table, parts, OnConflict::Fail).await
}

async fn attach_compensations<T: Entity>(
    tx: &mut ReadTx,
    shares: &mut [T],
    list: fn(&mut T) -> &mut Vec<Compensation>,
) -> Result<()> {
    let places: HashMap<_, _> = shares.iter().enumerate().map(|(at, it)| (it.meta().id, at)).collect();
    let ids = columns::ids(places.keys().copied());
    let mut found = columns::oldest_first_by(tx, (Compensation::TABLE, "share_id"), &ids).await?;
    Compensation::load_parts(tx, &mut found).await?;
    found.into_iter().for_each(|it| list(&mut shares[places[&it.share_id]]).push(it));
    Ok(())
}

const ADJUSTMENTS: (&str, &str, &str) = ("adjustments", "entity_id", "ORDER BY version");

macro_rules! entities {
    ($($type:ty, $table:literal, $noun:literal { $($rest:tt)* })+) => {$(
        impl Entity for $type {
            const TABLE: &str = $table;
            const NOUN: &str = $noun;

            fn meta(&self) -> &Meta {
                &self.meta
            }

            $($rest)*
        }
    )+};
}

entities! {
    Rule, "rules", "rule" {}
    Terms, "terms", "terms" {}
    ReferralRate, "referral_rates", "referral rate" {}
    Export, "exports", "export" {}

    Policy, "policies", "policy" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let table = ("policy_overrides", "policy_id", "ORDER BY place");
            attach(tx, all, table, |row: &PolicyOverride| Some(row.policy_id), |it, row| it.overrides.push(row.own)).await
        }

        async fn save_parts(&self, tx: &mut Tx, before: Option<&Self>) -> Result<()> {
            if before.is_some_and(|before| before.overrides == self.overrides) {
                return Ok(());
            }
            let row = |(place, own): (i64, &Override)| PolicyOverride { policy_id: self.meta.id, place, own: *own };
            let rows: Vec<_> = (0..).zip(&self.overrides).map(row).collect();
            replace(tx, ("policy_overrides", "policy_id"), self.meta.id, &rows).await
        }
    }

    Accrual, "accruals", "accrual" {
        const SEARCHED: Option<Among> = Some(ACCRUALS);

        async fn bring_up_to_date(tx: &mut ReadTx, all: &mut [Self]) -> Result<()> {
            let share = |it: &Self| Share { id: it.meta.id, order_id: it.order_id, received_at: it.received_at, paid_at: it.paid_at };
            let stories = story::of(tx, all.iter().map(share).collect()).await?;
            all.iter_mut().zip(stories).for_each(|(it, story)| it.story = story);
            Ok(())
        }

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let receipts = ("receipt_items", "accrual_id", "AND status <> 'Cancelled'");
            let orders = ("order_items", "accrual_id", &*format!("AND {HOLDING}"));
            attach_compensations(tx, all, |it| &mut it.compensations).await?;
            attach(tx, all, receipts, |row: &ReceiptItem| Some(row.accrual_id), |it, row| it.receipt_id = Some(row.receipt_id)).await?;
            attach(tx, all, orders, |row: &OrderItem| row.accrual_id, |it, row| (it.order_id, it.is_in_approved_order) = row.holder()).await?;
            attach(tx, all, ADJUSTMENTS, |row: &Adjustment| Some(row.entity_id), |it, row| it.adjustments.push(row)).await
        }
    }

    Referral, "referrals", "referral" {
        const SEARCHED: Option<Among> = Some(REFERRALS);

        async fn bring_up_to_date(tx: &mut ReadTx, all: &mut [Self]) -> Result<()> {
            let share = |it: &Self| Share { id: it.meta.id, order_id: it.order_id, received_at: None, paid_at: it.paid_at };
            let stories = story::of(tx, all.iter().map(share).collect()).await?;
            let deals = deals::without_shares(tx, all.iter().map(|it| it.basis.deal_id)).await?;
            let unpriced: HashSet<_> = deals.iter().filter(|deal| deal.unpriced.is_some()).map(|deal| deal.id).collect();
            for (it, story) in all.iter_mut().zip(stories) {
                (it.story, it.lacks_commission) = (story, unpriced.contains(&it.basis.deal_id));
            }
            Ok(())
        }

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let orders = ("order_items", "referral_id", &*format!("AND {HOLDING}"));
            attach_compensations(tx, all, |it| &mut it.compensations).await?;
            attach(tx, all, orders, |row: &OrderItem| row.referral_id, |it, row| (it.order_id, it.is_in_approved_order) = row.holder()).await?;
            attach(tx, all, ADJUSTMENTS, |row: &Adjustment| Some(row.entity_id), |it, row| it.adjustments.push(row)).await
        }
    }

    Compensation, "compensations", "compensation" {
        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let receipts = ("receipt_compensations", "compensation_id", "AND status <> 'Cancelled'");
            let owner = |row: &ReceiptCompensation| Some(row.compensation_id);
            attach(tx, all, receipts, owner, |it, row| it.receipt_id = Some(row.receipt_id)).await
        }
    }

    PayoutReturn, "payout_returns", "payout return" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let table = ("order_items", "return_id", "ORDER BY place");
            attach(tx, all, table, |row: &OrderItem| row.return_id, |it, row| it.item_ids.push(row.id)).await
        }
    }

    Receipt, "receipts", "receipt" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let netted = ("receipt_compensations", "receipt_id", "ORDER BY place");
            let owner = |row: &ReceiptCompensation| Some(row.receipt_id);
            attach(tx, all, netted, owner, |it, row| it.compensation_ids.push(row.compensation_id)).await?;
            let table = ("receipt_items", "receipt_id", "ORDER BY place");
            attach(tx, all, table, |row: &ReceiptItem| Some(row.receipt_id), |it, row| it.accrual_ids.push(row.accrual_id)).await
        }

        async fn save_parts(&self, tx: &mut Tx, before: Option<&Self>) -> Result<()> {
            if before.is_some_and(|before| before.parts().eq(self.parts())) {
                return Ok(());
            }
            let (receipt_id, status) = (self.meta.id, self.status);
            let row = |(place, &compensation_id)| ReceiptCompensation { receipt_id, status, place, compensation_id };
            let rows: Vec<_> = (0..).zip(&self.compensation_ids).map(row).collect();
            replace(tx, ("receipt_compensations", "receipt_id"), receipt_id, &rows).await?;
            let row = |(place, &accrual_id)| ReceiptItem { receipt_id, status, place, accrual_id };
            let rows: Vec<_> = (0..).zip(&self.accrual_ids).map(row).collect();
            replace(tx, ("receipt_items", "receipt_id"), receipt_id, &rows).await
        }
    }

    Order, "orders", "payout order" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut ReadTx, all: &mut [Self]) -> Result<usize> {
            let table = ("order_items", "order_id", "ORDER BY place");
            attach(tx, all, table, |row: &OrderItem| Some(row.order_id), add_item).await
        }

        async fn bring_up_to_date(tx: &mut ReadTx, all: &mut [Self]) -> Result<()> {
            for draft in all.iter_mut().filter(|order| order.status == OrderStatus::Draft) {
                let mut deals = deals::of_shares(tx, draft.items.iter().map(|item| item.share_id)).await?;
                let nets = nets::of(tx, draft.recipients()).await?;
                draft.withhold(&mut deals, &nets).map_err(|_| columns::unreadable("an order's share"))?;
            }
            Ok(())
        }

        async fn save_parts(&self, tx: &mut Tx, before: Option<&Self>) -> Result<()> {
            if before.is_some_and(|before| before.items == self.items) {
                return Ok(());
            }
            let (order_id, status, is_agencys) = (self.meta.id, self.status, self.kind == OrderKind::AgencyCommission);
            let row = |(place, item): (i64, &Item)| {
                let Item { id, share_id, recipient_id, withheld, return_id, .. } = *item;
                let (accrual_id, referral_id) = (is_agencys.then_some(share_id), (!is_agencys).then_some(share_id));
                OrderItem { id, order_id, status, place, accrual_id, referral_id, recipient_id, amount: item.share(), withheld, return_id }
            };
            let rows: Vec<_> = (0..).zip(&self.items).map(row).collect();
            // A row that stays keeps its place in its recipient's list.
            if before.is_some_and(|before| before.items.iter().map(|it| it.id).eq(rows.iter().map(|it| it.id))) {
                return columns::write(tx, "order_items", &rows, OnConflict::Replace("id")).await;
            }
            replace(tx, ("order_items", "order_id"), order_id, &rows).await
        }
    }
}
