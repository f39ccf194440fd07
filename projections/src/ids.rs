//! Finding facts by the ids that they name.

use kernel_store::{Result, Row, Rows, Snapshot, values};
use uuid::Uuid;
use wallet_journal::Span;

/// Each table whose index leads from an id to positions.
const INDEXES: [(&str, &str); 3] = [("journal", "source_id"), ("facts", "group_id"), ("resplits", "accrual_id")];

const PART_IDS: usize = 20_000;

/// Of the facts that have one of these ids as their source, receipt or payout order, or that re-split it.
pub async fn spans_of_ids(tx: &mut Snapshot, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Span>> {
    let (mut ids, mut spans) = (Vec::from_iter(ids), Vec::new());
    ids.sort_unstable();
    ids.dedup();
    for part in ids.chunks(PART_IDS) {
        let given = Rows::of("id", part.iter().map(|id| values![*id]));
        for (table, column) in INDEXES {
            let sql = format!("SELECT position FROM given CROSS JOIN {table} WHERE {column} = id");
            spans.extend(tx.fetch_given(&given, &sql, |row: Row| Ok((row.get(0)?, row.get(0)?))).await?);
        }
    }
    Ok(spans)
}

/// At least the first `most` of those ids, and of holders' and agencies', in a range.
pub async fn ids_between(tx: &mut Snapshot, (first, last): (Uuid, Uuid), most: usize) -> Result<Vec<Uuid>> {
    let mut ids = Vec::new();
    for (table, column) in INDEXES.into_iter().chain([("balances", "holder_id"), ("agency_agents", "agency_id")]) {
        let sql =
            format!("SELECT DISTINCT {column} FROM {table} WHERE {column} BETWEEN $1 AND $2 ORDER BY 1 LIMIT {most}");
        ids.extend(tx.fetch(&sql, &values![first, last], |row| row.get::<Uuid>(0)).await?);
    }
    ids.retain(|id| !id.is_nil());
    Ok(ids)
}
