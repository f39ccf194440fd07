use std::sync::Arc;

use foldhash::HashSet;
use kernel_store::{ReadTx, Result, Row, Rows, values};
use uuid::Uuid;
use wallet_domain::{Booked, Key, Ledger};
use wallet_journal as journal;

use crate::{Column, Emit, Merge, Projection};

/// The manual adjustments that take each key's place, and their reversals.
pub const SETTLEMENTS: Projection = Projection {
    name: "settlements",
    version: 2,
    columns: &[Column::uuid("source_id", Merge::Key), Column::int("position", Merge::Key)],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if let Some(key) = fact.concerns.settles {
        emit(&values![key.source, fact.position]);
    }
}

/// Tells the ledger how these keys are settled.
pub async fn load_settlements(tx: &mut ReadTx, ledger: &mut Ledger, keys: &[Key]) -> Result<()> {
    /// They are made by hand, so reading them all is nearly always quicker than looking up a batch of keys.
    const FEW: usize = 1_000;
    let read = |row: Row| Ok((row.get::<Uuid>(0)?, row.get::<i64>(1)?));
    let all = format!("SELECT source_id, position FROM settlements LIMIT {FEW}");
    let mut rows = if keys.len() < FEW { None } else { Some(tx.fetch(&all, &[], read).await?) };
    if rows.as_ref().is_none_or(|rows| rows.len() == FEW) {
        let given = Rows::of("id", keys.iter().map(|key| values![key.source]));
        let sql = "SELECT id, position FROM given CROSS JOIN settlements WHERE source_id = id";
        rows = Some(tx.fetch_given(&given, sql, read).await?);
    }
    let Some(mut rows) = rows.filter(|rows| !rows.is_empty()) else { return Ok(()) };
    let wanted: HashSet<_> = keys.iter().map(|key| key.source).collect();
    rows.retain(|(source, _)| wanted.contains(source));
    for record in journal::records_at(tx, rows.into_iter().map(|(_, position)| position)).await? {
        ledger.remember_settling(&Arc::new(record.fact));
    }
    Ok(())
}
