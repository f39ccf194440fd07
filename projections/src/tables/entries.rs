use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{Result, Row, Rows, Snapshot, StoreError, values};
use uuid::Uuid;
use wallet_domain::{Booked, Day, Kopecks};

use crate::{Column, Emit, Merge, Projection};

pub const ENTRIES: Projection = Projection {
    name: "entries",
    version: 2,
    columns: &[
        Column::uuid("account_id", Merge::Key),
        Column::int("position", Merge::Key),
        // A credit above zero, a debit below.
        Column::int("amount", Merge::Fixed),
        Column::int("balance_after", Merge::Fixed),
        Column::int("occurred_at", Merge::Fixed),
        // Null unless it came too late for its own period.
        Column::int("booked_at", Merge::Fixed).nullable(),
    ],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, lines }: &Booked, emit: Emit<'_>) {
    let booked_at = fact.booked_on.map(Day::start);
    for line in lines {
        emit(&values![
            line.account_id,
            fact.position,
            line.entry.change(),
            line.balance_after,
            fact.occurred_at,
            booked_at
        ]);
    }
}

/// The balance after each (account id, position).
pub async fn balances_after(tx: &mut Snapshot, mut keys: Vec<(Uuid, i64)>) -> Result<HashMap<(Uuid, i64), Kopecks>> {
    keys.sort_unstable();
    let given = Rows::of("id, at", keys.into_iter().map(|(id, position)| values![id, position]));
    let sql = "SELECT id, at, balance_after FROM given CROSS JOIN entries WHERE account_id = id AND position = at";
    let read = |row: Row| Ok(((row.get(0)?, row.get(1)?), row.kopecks(2)?));
    Ok(tx.fetch_given(&given, sql, read).await?.into_iter().collect())
}

pub async fn positions_of(tx: &mut Snapshot, account_id: Uuid, after: i64, limit: i64) -> Result<Vec<i64>> {
    let sql = "SELECT position FROM entries WHERE account_id = $1 AND position > $2 ORDER BY position LIMIT $3";
    tx.fetch(sql, &values![account_id, after, limit], |row| row.get(0)).await
}

/// Newest first.
pub async fn positions_up_to(tx: &mut Snapshot, account_id: Uuid, last: i64, limit: i64) -> Result<Vec<i64>> {
    let sql = "SELECT position FROM entries WHERE account_id = $1 AND position <= $2 ORDER BY position DESC LIMIT $3";
    tx.fetch(sql, &values![account_id, last, limit], |row| row.get(0)).await
}

/// By the day on which they occurred. Everything before `from` counts on that day.
pub async fn changes_by_day(tx: &mut Snapshot, account_id: Uuid, from: Day) -> Result<BTreeMap<Day, i64>> {
    let arguments = values![account_id, from.end()];
    let earlier =
        "SELECT CAST(coalesce(sum(amount), 0) AS bigint) FROM entries WHERE account_id = $1 AND occurred_at < $2";
    let mut changes = BTreeMap::from([(from, tx.fetch_one(earlier, &arguments).await?.get::<i64>(0)?)]);
    let later = "SELECT occurred_at, amount FROM entries WHERE account_id = $1 AND occurred_at >= $2";
    let add = |row: Row| {
        *changes.entry(row.time(0)?.day()).or_default() += row.get::<i64>(1)?;
        Ok::<_, StoreError>(())
    };
    tx.for_each(later, &arguments, add).await.map(|()| changes)
}
