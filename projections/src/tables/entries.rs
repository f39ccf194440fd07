use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{Result, Row, Rows, Snapshot, StoreError, Value, values};
use uuid::Uuid;
use wallet_domain::{Account, Booked, Day, Kopecks, OperationKind};
use wallet_journal::stored::kind_number;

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

/// Which of an account's entries count. Days are those on which they are booked.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryFilter {
    pub from: Option<Day>,
    pub to: Option<Day>,
    pub kind: Option<OperationKind>,
}

impl EntryFilter {
    const AT: &str = "coalesce(booked_at, occurred_at)";
    const OF_KIND: &str = "($4 IS NULL OR $4 = (SELECT kind FROM journal WHERE journal.position = entries.position))";

    fn arguments(self, account_id: Uuid) -> [Value<'static>; 4] {
        let (start, end) = (self.from.map(|day| day.start().micros()), self.to.map(|day| day.end().micros()));
        values![account_id, start.unwrap_or(i64::MIN), end.unwrap_or(i64::MAX), self.kind.map(kind_number)]
    }
}

/// Newest first.
pub async fn positions_up_to(
    tx: &mut Snapshot,
    account_id: Uuid,
    filter: EntryFilter,
    last: i64,
    limit: i64,
) -> Result<Vec<i64>> {
    let (at, of_kind) = (EntryFilter::AT, EntryFilter::OF_KIND);
    let sql = format!(
        "SELECT position FROM entries WHERE account_id = $1 AND {at} >= $2 AND {at} < $3 AND {of_kind} AND position <= $5
         ORDER BY position DESC LIMIT $6"
    );
    tx.fetch(&sql, &[&filter.arguments(account_id)[..], &values![last, limit]].concat(), |row| row.get(0)).await
}

/// The two balances count entries of every kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryTotals {
    pub opening: Kopecks,
    pub credits: Kopecks,
    pub debits: Kopecks,
    pub closing: Kopecks,
}

pub async fn entry_totals(tx: &mut Snapshot, accounts: &[Account], filter: EntryFilter) -> Result<EntryTotals> {
    let (at, of_kind, mut totals) = (EntryFilter::AT, EntryFilter::OF_KIND, [Kopecks::ZERO; 4]);
    let counted = |side| format!("{at} >= $2 AND amount {side} 0 AND {of_kind}");
    let sums = [format!("{at} < $2"), counted('>'), counted('<'), "true".into()]
        .map(|which| format!("CAST(coalesce(sum(CASE WHEN {which} THEN amount END), 0) AS bigint)"));
    let sql = format!("SELECT {} FROM entries WHERE account_id = $1 AND {at} < $3", sums.join(", "));
    for account in accounts {
        let row = tx.fetch_one(&sql, &filter.arguments(account.id())).await?;
        for (column, total) in totals.iter_mut().enumerate() {
            total.0 += row.get::<i64>(column)?;
        }
    }
    let [opening, credits, debits, closing] = totals;
    Ok(EntryTotals { opening, credits, debits: Kopecks(-debits.0), closing })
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
