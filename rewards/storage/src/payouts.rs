//! What orders, and PIN's finance by hand, have paid to one holder.

use kernel_store::{ReadTx, Result, Row, values};
use rewards_domain::{
    Kopecks, Timestamp,
    net::{Holder, HolderKind},
    order::{Item, PayoutStatus},
};
use uuid::Uuid;

use crate::{
    columns::{Reader, from_row, keyed, selected},
    filter::HOLDING,
    parts::OrderItem,
};

fn share_column(holder: Holder) -> &'static str {
    if holder.kind == HolderKind::Partner { "referral_id" } else { "accrual_id" }
}

/// The time and the sum of each payment that the bank has made. One by hand that was reversed is there with both signs.
pub async fn cash(tx: &mut ReadTx, holder: Holder) -> Result<Vec<(Timestamp, Kopecks)>> {
    let sql = format!(
        "SELECT paid_at, order_items.amount - withheld FROM order_items CROSS JOIN orders
         WHERE orders.id = order_id AND recipient_id = $1 AND {} IS NOT NULL AND order_items.status = 'Paid'
           AND return_id IS NULL AND $2 <> 'AgencyCommission'
         UNION ALL SELECT occurred_at, -change FROM wallet_entries
         WHERE holder_id = $1 AND holder_kind = $2 AND event_kind IS NULL
           AND purpose IN ('agent-payment', 'partner-payment', 'agency-payment')",
        share_column(holder)
    );
    tx.fetch(&sql, &values![holder.id, holder.kind.name()], keyed).await
}

/// The one that pays a referral.
pub async fn approved_item(tx: &mut ReadTx, referral_id: Uuid) -> Result<Option<Item>> {
    let columns = selected::<OrderItem>("order_items");
    let sql = format!("SELECT {columns} FROM order_items WHERE referral_id = $1 AND {HOLDING} AND status <> 'Draft'");
    Ok(tx.fetch(&sql, &values![referral_id], from_row::<OrderItem>).await?.pop().map(|row| row.item()))
}

/// An item of an order.
pub struct Payout {
    pub place: i64,
    pub item: Item,
    pub order_id: Uuid,
    /// The agency, or PIN.
    pub company_id: Uuid,
    pub status: PayoutStatus,
    pub paid_at: Option<Timestamp>,
}

/// An agent's or a partner's items in orders that were ever approved, newest first.
pub async fn list(
    tx: &mut ReadTx,
    holder: Holder,
    status: Option<PayoutStatus>,
    before: Option<i64>,
    limit: i64,
) -> Result<Vec<Payout>> {
    let sql = format!(
        "SELECT order_items.seq, company_id, paid_at, {} FROM order_items CROSS JOIN orders
         WHERE orders.id = order_id AND recipient_id = $1 AND order_items.seq < $2 AND {} IS NOT NULL
             AND order_items.status IN ('PendingPayment', 'Paid', 'Rejected')
             AND ($3 IS NULL OR $3 = CASE WHEN return_id IS NULL THEN orders.status ELSE 'Returned' END)
         ORDER BY order_items.seq DESC LIMIT {limit}",
        selected::<OrderItem>("order_items"),
        share_column(holder)
    );
    let read = |row: Row| {
        let mut from = Reader { row: &row, at: 0 };
        let (place, company_id, paid_at, own): (_, _, Option<_>, OrderItem) =
            (from.next()?, from.next()?, from.next()?, from.next()?);
        let (item, paid_at) = (own.item(), paid_at.filter(|_| own.return_id.is_none()));
        Ok(Payout { place, item, order_id: own.order_id, company_id, status: item.status(own.status), paid_at })
    };
    tx.fetch(&sql, &values![holder.id, before.unwrap_or(i64::MAX), status.map(PayoutStatus::name)], read).await
}
