use wallet_domain::{Booked, Key, Ledger, OperationKind};
use wallet_journal::{
    Result,
    store::{Row, Rows, Tx},
    values,
};

use crate::{Column, Emit, Merge, Projection};

/// The keys whose place a manual adjustment has taken.
pub const SETTLEMENTS: Projection = Projection {
    name: "settlements",
    version: 1,
    columns: &[
        Column::uuid("source_id", Merge::Key),
        Column::text("kind", Merge::Key),
        // Null once that adjustment is reversed.
        Column::int("settled_by", Merge::Latest).nullable(),
    ],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if let Some(key) = fact.concerns.settles {
        let settled_by = (fact.key.kind != OperationKind::Correction).then_some(fact.position);
        emit(&values![key.source, key.kind.name(), settled_by]);
    }
}

/// Tells the ledger which of the keys are settled.
pub async fn load_settlements(tx: &mut Tx, ledger: &mut Ledger, keys: &[Key]) -> Result<()> {
    /// They are made by hand, so reading them all is nearly always quicker than looking up a batch of keys.
    const FEW: usize = 1_000;
    let read = |row: Row| Ok(Key::new(row.named(1)?, row.get(0)?));
    let all = format!("SELECT source_id, kind FROM settlements WHERE settled_by IS NOT NULL LIMIT {FEW}");
    let mut settled = tx.fetch(&all, &[], read).await?;
    if settled.len() == FEW {
        let given = Rows::of("id", keys.iter().map(|key| values![key.source]));
        let sql = "SELECT id, kind FROM given CROSS JOIN settlements WHERE source_id = id AND settled_by IS NOT NULL";
        settled = tx.fetch_given(&given, sql, read).await?;
    }
    let settled: foldhash::HashSet<Key> = settled.into_iter().collect();
    keys.iter().filter(|key| settled.contains(key)).for_each(|key| ledger.remember_settled(*key));
    Ok(())
}
