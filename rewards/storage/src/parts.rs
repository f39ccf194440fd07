//! Each entity's table, and the parts of it that lie in other tables.

use std::collections::HashMap;

use kernel_store::{Result, Snapshot, Tx, values};
use rewards_domain::{
    Adjustment, Kopecks, Meta,
    accrual::Accrual,
    export::Export,
    order::{Item, Order, OrderKind, OrderStatus},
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
};

/// Of the items that keep their shares out of other orders. It is spelled as the indexes have it.
pub(crate) const HOLDING: &str = "status IN ('Draft', 'PendingPayment', 'Paid')";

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

pub(crate) struct OrderItem {
    pub id: Uuid,
    pub order_id: Uuid,
    pub status: OrderStatus,
    pub place: i64,
    pub accrual_id: Option<Uuid>,
    pub referral_id: Option<Uuid>,
    pub recipient_id: Uuid,
    pub amount: Kopecks,
}

impl OrderItem {
    pub fn item(&self) -> Item {
        let Self { id, accrual_id, referral_id, recipient_id, amount, .. } = *self;
        Item { id, share_id: accrual_id.or(referral_id).unwrap_or_default(), recipient_id, amount }
    }
}

/// Gives each row of a table to the entity that `owner` names. Returns how many there were.
async fn attach<T: Entity, Part: Columns>(
    tx: &mut Snapshot,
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

        async fn load_parts(tx: &mut Snapshot, all: &mut [Self]) -> Result<usize> {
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
        async fn load_parts(tx: &mut Snapshot, all: &mut [Self]) -> Result<usize> {
            let receipts = ("receipt_items", "accrual_id", "AND status <> 'Cancelled'");
            let orders = ("order_items", "accrual_id", &*format!("AND {HOLDING}"));
            attach(tx, all, receipts, |row: &ReceiptItem| Some(row.accrual_id), |it, row| it.receipt_id = Some(row.receipt_id)).await?;
            attach(tx, all, orders, |row: &OrderItem| row.accrual_id, |it, row| it.order_id = Some(row.order_id)).await?;
            attach(tx, all, ADJUSTMENTS, |row: &Adjustment| Some(row.entity_id), |it, row| it.adjustments.push(row)).await
        }
    }

    Referral, "referrals", "referral" {
        async fn load_parts(tx: &mut Snapshot, all: &mut [Self]) -> Result<usize> {
            let orders = ("order_items", "referral_id", &*format!("AND {HOLDING}"));
            attach(tx, all, orders, |row: &OrderItem| row.referral_id, |it, row| it.order_id = Some(row.order_id)).await?;
            attach(tx, all, ADJUSTMENTS, |row: &Adjustment| Some(row.entity_id), |it, row| it.adjustments.push(row)).await
        }
    }

    Receipt, "receipts", "receipt" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut Snapshot, all: &mut [Self]) -> Result<usize> {
            let table = ("receipt_items", "receipt_id", "ORDER BY place");
            attach(tx, all, table, |row: &ReceiptItem| Some(row.receipt_id), |it, row| it.accrual_ids.push(row.accrual_id)).await
        }

        async fn save_parts(&self, tx: &mut Tx, before: Option<&Self>) -> Result<()> {
            if before.is_some_and(|before| before.accrual_ids == self.accrual_ids) {
                return Ok(());
            }
            let (receipt_id, status) = (self.meta.id, self.status);
            let row = |(place, &accrual_id)| ReceiptItem { receipt_id, status, place, accrual_id };
            let rows: Vec<_> = (0..).zip(&self.accrual_ids).map(row).collect();
            replace(tx, ("receipt_items", "receipt_id"), receipt_id, &rows).await
        }
    }

    Order, "orders", "payout order" {
        const AT_ONCE: usize = 4;

        async fn load_parts(tx: &mut Snapshot, all: &mut [Self]) -> Result<usize> {
            let table = ("order_items", "order_id", "ORDER BY place");
            attach(tx, all, table, |row: &OrderItem| Some(row.order_id), |it, row| it.items.push(row.item())).await
        }

        async fn save_parts(&self, tx: &mut Tx, before: Option<&Self>) -> Result<()> {
            if before.is_some_and(|before| before.items == self.items) {
                return Ok(());
            }
            let (order_id, status, is_agencys) = (self.meta.id, self.status, self.kind == OrderKind::AgencyCommission);
            let row = |(place, &Item { id, share_id, recipient_id, amount })| {
                let (accrual_id, referral_id) = (is_agencys.then_some(share_id), (!is_agencys).then_some(share_id));
                OrderItem { id, order_id, status, place, accrual_id, referral_id, recipient_id, amount }
            };
            let rows: Vec<_> = (0..).zip(&self.items).map(row).collect();
            replace(tx, ("order_items", "order_id"), order_id, &rows).await
        }
    }
}
