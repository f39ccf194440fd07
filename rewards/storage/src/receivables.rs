//! What developers owe, and have owed.

use kernel_store::{ReadTx, Result, Row, values};
use rewards_domain::{
    Day, Kopecks,
    receivable::{BAND_DAYS, Receivable},
};
use uuid::Uuid;

use crate::{Filter, columns::from_row, summaries::Months};

fn at_the_end_of(day: Day, developer_id: Option<Uuid>) -> Filter {
    let mut filter = Filter::all().and_if("developer_id", developer_id);
    let day = filter.bind_text(day.min(Day::LAST.days_back(1)));
    filter.also(&format!("since_day <= {day} AND until_day > {day}"))
}

/// Of one developer or of all, in the order of their ids.
pub async fn on(tx: &mut ReadTx, day: Day, developer_id: Option<Uuid>) -> Result<Vec<Receivable>> {
    let mut filter = at_the_end_of(day, developer_id);
    let [a, b, c] = BAND_DAYS.map(|days| filter.bind_text(day.days_back(days)));
    let confirmed = filter.bind_text(day);
    let bands = [
        format!("confirmed_day >= {a}"),
        format!("confirmed_day < {a} AND confirmed_day >= {b}"),
        format!("confirmed_day < {b} AND confirmed_day >= {c}"),
        format!("confirmed_day < {c}"),
    ];
    let bands = bands.map(|band| format!("CAST(sum(CASE WHEN {band} THEN amount ELSE 0 END) AS bigint)")).join(", ");
    let sql = format!(
        "SELECT developer_id, CAST(sum(accruals) AS bigint), CAST(sum(amount) AS bigint), {bands} FROM receivable_totals
         WHERE {} AND confirmed_day <= {confirmed} GROUP BY developer_id ORDER BY developer_id",
        filter.sql
    );
    tx.fetch(&sql, &filter.values(), from_row).await
}

/// The same, less what the developer had paid for accruals that it confirmed only later.
pub async fn balance(tx: &mut ReadTx, day: Day, developer_id: Uuid) -> Result<Kopecks> {
    let filter = at_the_end_of(day, Some(developer_id));
    let sql = format!("SELECT CAST(coalesce(sum(amount), 0) AS bigint) FROM receivable_totals WHERE {}", filter.sql);
    tx.fetch_one(&sql, &filter.values()).await?.kopecks(0)
}

/// What was charged in each month, and what came.
pub async fn months(tx: &mut ReadTx, developer_id: Option<Uuid>) -> Result<Months> {
    let filter = Filter::all().and_if("developer_id", developer_id);
    let sql = format!(
        "SELECT month, CAST(sum(charged) AS bigint), CAST(sum(received) AS bigint) FROM charge_totals WHERE {} GROUP BY month",
        filter.sql
    );
    let read = |row: Row| Ok((row.get(0)?, [row.kopecks(1)?, row.kopecks(2)?]));
    Ok(tx.fetch(&sql, &filter.values(), read).await?.into_iter().collect())
}

/// The ids of at least those deals on which a developer was charged, or had something taken back, on these days.
pub async fn deals(tx: &mut ReadTx, developer_id: Uuid, (first, last): (Day, Day)) -> Result<Vec<Uuid>> {
    // Money may be dated the day after it is recorded.
    let sql = "SELECT DISTINCT deal_id FROM accruals WHERE developer_id = $1 AND updated_at >= $2
               AND (confirmed_at < $3 OR received_at < $3)";
    tx.fetch(sql, &values![developer_id, first.days_back(1).start(), last.end()], from_row).await
}
