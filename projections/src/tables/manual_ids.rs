use std::collections::BTreeSet;

use kernel_store::{ReadTx, Result, Row, Rows, values};
use wallet_domain::{Booked, Concerns, OperationKind};
use wallet_journal::Span;

use crate::{Column, Emit, Merge, Projection};

/// What ties a manual fact to facts of other days: the adjustment that it is or reverses, what it settles, and its share.
pub const MANUAL_IDS: Projection = Projection {
    name: "manual_ids",
    version: 1,
    columns: &[Column::uuid("id", Merge::Key), Column::int("position", Merge::Key)],
    check: None,
    second_key: Some("position, id"),
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if !fact.is_manual() {
        return;
    }
    let adjustment = if fact.key.kind == OperationKind::Correction { fact.key.source } else { fact.id() };
    let Concerns { settles, letter, accrual, referral, .. } = fact.concerns;
    let ids = [Some(adjustment), settles.map(|key| key.source), letter, accrual, referral];
    BTreeSet::from_iter(ids.into_iter().flatten()).into_iter().for_each(|id| emit(&values![id, fact.position]));
}

/// These spans, and the manual facts that are tied to a manual fact in them, whenever they occurred.
pub async fn with_tied_facts(tx: &mut ReadTx, mut spans: Vec<Span>) -> Result<Vec<Span>> {
    const PART_SPANS: usize = 20_000;
    let sql = "SELECT tied.position FROM given CROSS JOIN manual_ids own CROSS JOIN manual_ids tied
               WHERE own.position BETWEEN span_start AND span_end AND tied.id = own.id
                 AND tied.position NOT BETWEEN span_start AND span_end";
    let mut tied = Vec::new();
    for part in spans.chunks(PART_SPANS) {
        let given = Rows::of("span_start, span_end", part.iter().map(|(first, last)| values![*first, *last]));
        tied.extend(tx.fetch_given(&given, sql, |row: Row| Ok((row.get(0)?, row.get(0)?))).await?);
    }
    spans.append(&mut tied);
    Ok(spans)
}
