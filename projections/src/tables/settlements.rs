use kernel_store::{Result, Row, Rows, Snapshot, values};
use wallet_domain::{Booked, Key, Ledger};

use crate::{Column, Emit, Merge, Projection};

/// The keys whose place a manual adjustment has taken.
pub const SETTLEMENTS: Projection = Projection {
    name: "settlements",
    version: 1,
    columns: &[
        Column::uuid("source_id", Merge::Key),
        Column::text("kind", Merge::Key),
        // Less those that were reversed.
        Column::int("adjustments", Merge::Sum),
    ],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if let Some((key, change)) = fact.settlement() {
        emit(&values![key.source, key.kind.name(), change]);
    }
}

/// Tells the ledger which of the keys are settled.
pub async fn load_settlements(tx: &mut Snapshot, ledger: &mut Ledger, keys: &[Key]) -> Result<()> {
    /// They are made by hand, so reading them all is nearly always quicker than looking up a batch of keys.
    const FEW: usize = 1_000;
    let read = |row: Row| Ok((Key::new(row.named(1)?, row.get(0)?), row.get(2)?));
    let all = format!("SELECT source_id, kind, adjustments FROM settlements WHERE adjustments > 0 LIMIT {FEW}");
    let mut settled = tx.fetch(&all, &[], read).await?;
    if settled.len() == FEW {
        let given = Rows::of("id", keys.iter().map(|key| values![key.source]));
        let sql =
            "SELECT id, kind, adjustments FROM given CROSS JOIN settlements WHERE source_id = id AND adjustments > 0";
        settled = tx.fetch_given(&given, sql, read).await?;
    }
    let settled: foldhash::HashMap<Key, i64> = settled.into_iter().collect();
    keys.iter()
        .filter_map(|key| settled.get_key_value(key))
        .for_each(|(key, count)| ledger.remember_settled(*key, *count));
    Ok(())
}
