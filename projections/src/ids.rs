//! Finding facts by the ids that they name.

use kernel_store::{ReadTx, Result, values};
use uuid::Uuid;
use wallet_journal::Span;

/// Each table whose index leads from an id to positions.
const INDEXES: [(&str, &str); 3] =
    [("journal", "source_id"), ("receipts_and_orders", "group_id"), ("resplits", "accrual_id")];

/// Of the facts that have one of these ids as their source, receipt or payout order, that re-split it, or
/// that do anything to it by hand.
pub async fn spans_of_ids(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Span>> {
    let indexes = INDEXES.into_iter().chain([("manual_ids", "manual_ids.id")]);
    let each = Vec::from_iter(
        indexes.map(|(table, column)| format!("SELECT position FROM given CROSS JOIN {table} WHERE {column} = wanted")),
    );
    tx.fetch_by_ids(ids, &each.join(" UNION ALL "), |row| Ok((row.get(0)?, row.get(0)?))).await
}

/// At least the first `most` of those ids, and of holders' and agencies', in a range.
pub async fn ids_between(tx: &mut ReadTx, (first, last): (Uuid, Uuid), most: usize) -> Result<Vec<Uuid>> {
    let mut ids = Vec::new();
    for (table, column) in INDEXES.into_iter().chain([("balances", "holder_id"), ("agency_agents", "agency_id")]) {
        let sql =
            format!("SELECT DISTINCT {column} FROM {table} WHERE {column} BETWEEN $1 AND $2 ORDER BY 1 LIMIT {most}");
        ids.extend(tx.fetch(&sql, &values![first, last], |row| row.get::<Uuid>(0)).await?);
    }
    ids.retain(|id| !id.is_nil());
    Ok(ids)
}
