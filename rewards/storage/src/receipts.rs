//! Receipts' numbers and references.

use kernel_store::{Result, Snapshot, Tx, values};
use rewards_domain::Kopecks;
use uuid::Uuid;

/// Takes the next number of a series, and says how many it had. A rollback gives the number back, so none is skipped.
pub async fn count_in(tx: &mut Tx, series: &str) -> Result<i64> {
    let sql = "INSERT INTO receipt_series (prefix, issued) VALUES ($1, 1)
               ON CONFLICT (prefix) DO UPDATE SET issued = receipt_series.issued + 1 RETURNING issued - 1";
    tx.fetch_one(sql, &values![series]).await?.get(0)
}

/// The receipt that has this reference, and is not cancelled.
pub async fn with_reference(tx: &mut Snapshot, developer_id: Uuid, reference: Option<&str>) -> Result<Option<Uuid>> {
    let sql = "SELECT id FROM receipts WHERE developer_id = $1 AND payment_reference = $2 AND status <> 'Cancelled'";
    let reference = reference.filter(|text| !text.contains('\0'));
    Ok(tx.fetch(sql, &values![developer_id, reference], |row| row.get(0)).await?.pop())
}

/// What has been voided of its accruals.
pub async fn voided(tx: &mut Snapshot, receipt_id: Uuid) -> Result<Kopecks> {
    let sql = "SELECT CAST(coalesce(sum(taken_back_amount), 0) AS bigint) FROM receipt_items CROSS JOIN compensations
               WHERE receipt_id = $1 AND share_id = accrual_id AND compensations.status = 'Settled' AND method = 'Void'";
    tx.fetch_one(sql, &values![receipt_id]).await?.kopecks(0)
}
