//! Sums over accruals and referrals, and an agent's payouts.

use kernel_store::{ReadTx, Result, Row, values};
use rewards_domain::{
    Kopecks, Timestamp,
    accrual::AccrualStatus,
    order::{Item, PayoutStatus},
    referral::ReferralStatus,
};
use uuid::Uuid;

use crate::{
    Filter,
    columns::{Reader, from_row, keyed, selected},
    filter::{HOLDING, STANDS},
    parts::OrderItem,
};

/// Of one agent's accruals in one status, less what has been taken back.
pub struct AccrualSum {
    pub agent_id: Uuid,
    pub status: AccrualStatus,
    pub count: i64,
    pub pools: Kopecks,
    /// Zero before confirmation.
    pub shares: Kopecks,
}

/// In the order of the agents' ids.
pub async fn of_accruals(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<AccrualSum>> {
    let sql = format!(
        "SELECT agent_id, status, count(*), CAST(sum(amount - fee - taken_back_amount + taken_back_fee) AS bigint),
                CAST(coalesce(sum(agent_amount - taken_back_agent), 0) AS bigint)
         FROM accruals WHERE {} AND {STANDS} GROUP BY status, agent_id",
        filter.sql
    );
    let read = |row: Row| {
        Ok(AccrualSum {
            agent_id: row.get(0)?,
            status: row.named(1)?,
            count: row.get(2)?,
            pools: row.kopecks(3)?,
            shares: row.kopecks(4)?,
        })
    };
    let mut sums = tx.fetch(&sql, &filter.values, read).await?;
    sums.sort_by_key(|sum| sum.agent_id);
    Ok(sums)
}

/// The agency and the pool of each accrual that is not yet confirmed.
pub async fn unconfirmed(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<(Uuid, Kopecks)>> {
    let sql = format!(
        "SELECT agency_id, amount - fee FROM accruals WHERE {} AND status || '' = 'PendingConfirmation'",
        filter.sql
    );
    tx.fetch(&sql, &filter.values, keyed).await
}

/// Of one partner's referrals in one status.
pub struct ReferralSum {
    pub partner_id: Uuid,
    pub status: ReferralStatus,
    pub count: i64,
    pub amount: Kopecks,
}

pub async fn of_referrals(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<ReferralSum>> {
    let sql = format!(
        "SELECT partner_id, status, count(*), CAST(sum(amount) AS bigint) FROM referrals
         WHERE {} AND {STANDS} GROUP BY partner_id, status ORDER BY partner_id",
        filter.sql
    );
    let read = |row: Row| {
        Ok(ReferralSum { partner_id: row.get(0)?, status: row.named(1)?, count: row.get(2)?, amount: row.kopecks(3)? })
    };
    tx.fetch(&sql, &filter.values, read).await
}

/// For each developer, how many accruals a receipt could take, and their gross.
pub async fn awaiting_receipt(tx: &mut ReadTx) -> Result<Vec<(Uuid, i64, Kopecks)>> {
    let sql = format!(
        "SELECT developer_id, count(*), CAST(sum(amount) AS bigint) FROM accruals WHERE {} GROUP BY developer_id ORDER BY 3 DESC",
        Filter::all().awaiting_receipt().sql
    );
    tx.fetch(&sql, &[], |row: Row| Ok((row.get(0)?, row.get(1)?, row.kopecks(2)?))).await
}

/// When the accrual that has waited longest for its money was confirmed.
pub async fn awaiting_receipt_since(tx: &mut ReadTx) -> Result<Option<Timestamp>> {
    tx.fetch_one("SELECT min(confirmed_at) FROM accruals WHERE status = 'Confirmed'", &[]).await?.optional_time(0)
}

/// The one that pays a referral.
pub async fn approved_item(tx: &mut ReadTx, referral_id: Uuid) -> Result<Option<Item>> {
    let columns = selected::<OrderItem>("order_items");
    let sql = format!("SELECT {columns} FROM order_items WHERE referral_id = $1 AND {HOLDING} AND status <> 'Draft'");
    Ok(tx.fetch(&sql, &values![referral_id], from_row::<OrderItem>).await?.pop().map(|row| row.item()))
}

/// An item of an agency's order.
pub struct Payout {
    pub place: i64,
    pub item: Item,
    pub order_id: Uuid,
    pub agency_id: Uuid,
    pub status: PayoutStatus,
    pub paid_at: Option<Timestamp>,
}

/// An agent's items in orders that were ever approved, newest first.
pub async fn payouts(
    tx: &mut ReadTx,
    agent_id: Uuid,
    status: Option<PayoutStatus>,
    before: Option<i64>,
    limit: i64,
) -> Result<Vec<Payout>> {
    let sql = format!(
        "SELECT order_items.seq, company_id, paid_at, {} FROM order_items CROSS JOIN orders
         WHERE orders.id = order_id AND recipient_id = $1 AND order_items.seq < $2 AND accrual_id IS NOT NULL
             AND order_items.status IN ('PendingPayment', 'Paid', 'Rejected')
             AND ($3 IS NULL OR $3 = CASE WHEN return_id IS NULL THEN orders.status ELSE 'Returned' END)
         ORDER BY order_items.seq DESC LIMIT {limit}",
        selected::<OrderItem>("order_items")
    );
    let read = |row: Row| {
        let mut from = Reader { row: &row, at: 0 };
        let (place, agency_id, paid_at, own): (_, _, Option<_>, OrderItem) =
            (from.next()?, from.next()?, from.next()?, from.next()?);
        let (item, paid_at) = (own.item(), paid_at.filter(|_| own.return_id.is_none()));
        Ok(Payout { place, item, order_id: own.order_id, agency_id, status: item.status(own.status), paid_at })
    };
    tx.fetch(&sql, &values![agent_id, before.unwrap_or(i64::MAX), status.map(PayoutStatus::name)], read).await
}
