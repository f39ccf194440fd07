//! Receipts' numbers and references.

use kernel_store::{ReadTx, Result, Tx, values};
use rewards_domain::{Day, Kopecks, receipt::Receipt};
use uuid::Uuid;

use crate::columns::{from_row, keyed, selected};

/// Takes the next number of a series, and says how many it had. A rollback gives the number back, so none is skipped.
pub async fn count_in(tx: &mut Tx, series: &str) -> Result<i64> {
    let sql = "INSERT INTO receipt_series (prefix, issued) VALUES ($1, 1)
               ON CONFLICT (prefix) DO UPDATE SET issued = receipt_series.issued + 1 RETURNING issued - 1";
    tx.fetch_one(sql, &values![series]).await?.get(0)
}

/// Those of a developer's receipts on these days that are not cancelled.
pub async fn references(tx: &mut ReadTx, developer_id: Uuid, (first, last): (Day, Day)) -> Result<Vec<(Uuid, String)>> {
    let sql =
        "SELECT id, payment_reference FROM receipts WHERE developer_id = $1 AND received_at >= $2 AND received_at < $3
               AND payment_reference IS NOT NULL AND status <> 'Cancelled'";
    tx.fetch(sql, &values![developer_id, first.start(), last.end()], keyed).await
}

/// A developer's on these days that are not cancelled, without their parts.
pub async fn of_days(tx: &mut ReadTx, developer_id: Uuid, (first, last): (Day, Day)) -> Result<Vec<Receipt>> {
    let sql = format!(
        "SELECT {} FROM receipts
         WHERE developer_id = $1 AND received_at >= $2 AND received_at < $3 AND status <> 'Cancelled' ORDER BY seq",
        selected::<Receipt>("receipts")
    );
    tx.fetch(&sql, &values![developer_id, first.start(), last.end()], from_row).await
}

/// What has been voided of its accruals.
pub async fn voided(tx: &mut ReadTx, receipt_id: Uuid) -> Result<Kopecks> {
    let sql = "SELECT CAST(coalesce(sum(taken_back_amount), 0) AS bigint) FROM receipt_items CROSS JOIN compensations
               WHERE receipt_id = $1 AND share_id = accrual_id AND compensations.status = 'Settled' AND method = 'Void'";
    tx.fetch_one(sql, &values![receipt_id]).await?.kopecks(0)
}
