//! Sums over accruals and referrals.

use std::collections::BTreeMap;

use kernel_store::{ReadTx, Result, Row, values};
use rewards_domain::{
    DatedBy, Dates, Kopecks, Timestamp,
    accrual::AccrualStatus,
    net::{Holder, HolderKind},
    referral::ReferralStatus,
};
use uuid::Uuid;

use crate::{Filter, columns::keyed, filter::STANDS};

/// Of one agent's accruals in one status, less what has been taken back.
pub struct AccrualSum {
    pub agent_id: Uuid,
    pub status: AccrualStatus,
    pub count: i64,
    pub pools: Kopecks,
    /// Zero before confirmation.
    pub shares: Kopecks,
}

/// Two sums for each month, by its number.
pub type Months = BTreeMap<i64, [Kopecks; 2]>;

fn month_column(by: DatedBy) -> &'static str {
    match by {
        DatedBy::Completed => "completed_month",
        DatedBy::Received => "received_month",
        DatedBy::Paid => "paid_month",
    }
}

/// `whose` names an agency or an agent. Whole months come from the totals, so an agent and a status may come up again.
pub async fn of_accruals(tx: &mut ReadTx, whose: &Filter, dates: Dates) -> Result<Vec<AccrualSum>> {
    let (months, ends) = dates.in_months();
    let whole = months.map(|months| {
        let (column, standing) = (month_column(dates.by), whose.clone().also("status <> 'Cancelled'"));
        let filter = standing.compare(column, ">=", Some(*months.start())).compare(column, "<=", Some(*months.end()));
        ("pool_totals", ["accruals", "pools", "shares"], filter)
    });
    let figures =
        ["1", "amount - fee - taken_back_amount + taken_back_fee", "coalesce(agent_amount - taken_back_agent, 0)"];
    let ends = ends.into_iter().map(|days| ("accruals", figures, whose.clone().dated(days).not_cancelled()));
    let read = |row: Row| {
        Ok(AccrualSum {
            agent_id: row.get(0)?,
            status: row.named(1)?,
            count: row.get(2)?,
            pools: row.kopecks(3)?,
            shares: row.kopecks(4)?,
        })
    };
    let mut found = Vec::new();
    for (table, figures, filter) in whole.into_iter().chain(ends) {
        let sums = figures.map(|figure| format!("CAST(sum({figure}) AS bigint)")).join(", ");
        let sql =
            format!("SELECT agent_id, status, {sums} FROM {table} WHERE {} GROUP BY status, agent_id", filter.sql);
        found.extend(tx.fetch(&sql, &filter.values(), read).await?);
    }
    Ok(found)
}

/// The agency, the agent and the pool of each accrual that is not yet confirmed.
pub async fn unconfirmed(tx: &mut ReadTx, filter: &Filter) -> Result<Vec<(Uuid, Uuid, Kopecks)>> {
    let sql = format!(
        "SELECT agency_id, agent_id, amount - fee FROM accruals WHERE {} AND status = 'PendingConfirmation'",
        filter.sql
    );
    tx.fetch(&sql, &filter.values(), |row| Ok((row.get(0)?, row.get(1)?, row.kopecks(2)?))).await
}

/// An agency's own shares and its agents', once they are confirmed.
pub async fn months_of_agency(tx: &mut ReadTx, agency_id: Uuid, by: DatedBy) -> Result<Months> {
    let month = month_column(by);
    let sql = format!(
        "SELECT {month}, CAST(sum(pools - shares) AS bigint), CAST(sum(shares) AS bigint) FROM pool_totals
         WHERE agency_id = $1 AND {month} > 0 AND status NOT IN ('PendingConfirmation', 'Cancelled') GROUP BY {month}"
    );
    let read = |row: Row| Ok((row.get(0)?, [row.kopecks(1)?, row.kopecks(2)?]));
    Ok(tx.fetch(&sql, &values![agency_id], read).await?.into_iter().collect())
}

/// An agent's confirmed shares or a partner's referrals, each with the time of its deal.
pub async fn earnings(tx: &mut ReadTx, holder: Holder) -> Result<Vec<(Timestamp, Kopecks)>> {
    let shares = match holder.kind {
        HolderKind::Partner => "amount FROM referrals WHERE partner_id = $1",
        HolderKind::Agent | HolderKind::Agency => {
            "agent_amount - taken_back_agent FROM accruals WHERE agent_id = $1 AND agent_amount > 0"
        }
    };
    tx.fetch(&format!("SELECT completed_at, {shares} AND {STANDS}"), &values![holder.id], keyed).await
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
    tx.fetch(&sql, &filter.values(), read).await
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
