use kernel_store::{ReadTx, Result, Row, values};
use wallet_domain::{Booked, Day, Kopecks};
use wallet_journal::Span;

use super::days::bounds_of_days;
use crate::{Column, Emit, Merge, Projection};

/// The facts that people have made.
pub const MANUAL_FACTS: Projection = Projection {
    name: "manual_facts",
    version: 1,
    columns: &[
        Column::int("position", Merge::Key),
        Column::int("occurred_at", Merge::Fixed),
        Column::int("amount", Merge::Fixed),
    ],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if fact.is_manual() {
        emit(&values![fact.position, fact.occurred_at, fact.transaction.total()]);
    }
}

/// The position and amount of each that occurred on these days.
pub async fn manual_facts(tx: &mut ReadTx, first: Day, last: Day) -> Result<Vec<(i64, Kopecks)>> {
    let (lowest, highest) = bounds_of_days(tx, (first.start().micros(), last.end().micros())).await?;
    let sql = "SELECT position, amount FROM manual_facts
               WHERE position BETWEEN $3 AND $4 AND occurred_at >= $1 AND occurred_at < $2";
    tx.fetch(sql, &values![first.start(), last.end(), lowest, highest], |row| Ok((row.get(0)?, row.kopecks(1)?))).await
}

pub async fn spans_of_manual_facts(tx: &mut ReadTx) -> Result<Vec<Span>> {
    tx.fetch("SELECT position FROM manual_facts", &[], |row: Row| Ok((row.get(0)?, row.get(0)?))).await
}
