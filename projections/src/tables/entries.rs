use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{ReadTx, Result, Row, Rows, StoreError, Value, values};
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, Booked, Day, Kopecks, OperationKind};
use wallet_journal::stored::kind_number;

use crate::{Column, Emit, Merge, Projection};

/// Those of holders' accounts. Read any account's through [`entries_of`].
pub const ENTRIES: Projection = Projection {
    name: "entries",
    version: 3,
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
    for line in lines.iter().filter(|line| line.entry.account.holder().is_some()) {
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

/// SQL for a table `entries` of one account, whose id is the argument `$1`.
pub fn entries_of(account: Account) -> String {
    entries_in(account.kind(), "$1")
}

fn entries_in(kind: AccountKind, id: &str) -> String {
    let in_facts = |name| {
        format!("{name}_change AS amount, {name}_after AS balance_after FROM facts WHERE {name}_change IS NOT NULL")
    };
    let rest = if kind == AccountKind::PlatformSettlement {
        in_facts("settlement")
    } else if kind == AccountKind::PlatformRevenue {
        in_facts("revenue")
    } else {
        format!("amount, balance_after FROM entries WHERE entries.account_id = {id}")
    };
    format!("(SELECT position, occurred_at, booked_at, {rest}) entries")
}

/// SQL for a column of one entry of the account that an outer row names, by `account_kind` and `id`.
pub(crate) fn of_one_entry(column: &str, id: &str, picked: &str) -> String {
    let [settlement, revenue, holders] =
        [AccountKind::PlatformSettlement, AccountKind::PlatformRevenue, AccountKind::AgentCommission]
            .map(|kind| format!("(SELECT {column} FROM {} WHERE {picked} LIMIT 1)", entries_in(kind, id)));
    format!(
        "CASE account_kind WHEN 'PlatformSettlement' THEN {settlement} WHEN 'PlatformRevenue' THEN {revenue}
                           ELSE {holders} END"
    )
}

/// The balance after each (account id, position), if it has an entry there.
pub async fn balances_after(
    tx: &mut ReadTx,
    mut keys: Vec<(Uuid, i64, AccountKind)>,
) -> Result<HashMap<(Uuid, i64), Option<Kopecks>>> {
    keys.sort_unstable();
    let given = Rows::of("id, at, account_kind", keys.into_iter().map(|(id, at, kind)| values![id, at, kind.name()]));
    let sql = format!("SELECT id, at, {} FROM given", of_one_entry("balance_after", "id", "position = at"));
    let read = |row: Row| Ok(((row.get(0)?, row.get(1)?), row.get::<Option<i64>>(2)?.map(Kopecks)));
    Ok(tx.fetch_given(&given, &sql, read).await?.into_iter().collect())
}

/// Of the account's entries at these positions, in no particular order.
pub async fn changes_at(tx: &mut ReadTx, account: Account, positions: &[i64]) -> Result<Vec<Kopecks>> {
    let (id, entries) = (account.id(), entries_in(account.kind(), "id"));
    let given = Rows::of("id, at", positions.iter().map(|position| values![id, *position]));
    let sql = format!("SELECT (SELECT amount FROM {entries} WHERE position = at) FROM given");
    tx.fetch_given(&given, &sql, |row| row.kopecks(0)).await
}

pub async fn positions_of(tx: &mut ReadTx, account: Account, after: i64, limit: i64) -> Result<Vec<i64>> {
    let sql = format!("SELECT position FROM {} WHERE position > $2 ORDER BY position LIMIT $3", entries_of(account));
    tx.fetch(&sql, &values![account.id(), after, limit], |row| row.get(0)).await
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
    tx: &mut ReadTx,
    account: Account,
    filter: EntryFilter,
    last: i64,
    limit: i64,
) -> Result<Vec<i64>> {
    let (entries, at, of_kind) = (entries_of(account), EntryFilter::AT, EntryFilter::OF_KIND);
    let sql = format!(
        "SELECT position FROM {entries} WHERE {at} >= $2 AND {at} < $3 AND {of_kind} AND position <= $5
         ORDER BY position DESC LIMIT $6"
    );
    tx.fetch(&sql, &[&filter.arguments(account.id())[..], &values![last, limit]].concat(), |row| row.get(0)).await
}

/// The two balances count entries of every kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct EntryTotals {
    pub opening: Kopecks,
    pub credits: Kopecks,
    pub debits: Kopecks,
    pub closing: Kopecks,
}

pub async fn entry_totals(tx: &mut ReadTx, accounts: &[Account], filter: EntryFilter) -> Result<EntryTotals> {
    let (at, of_kind, mut totals) = (EntryFilter::AT, EntryFilter::OF_KIND, [Kopecks::ZERO; 4]);
    let counted = |side| format!("{at} >= $2 AND amount {side} 0 AND {of_kind}");
    let sums = [format!("{at} < $2"), counted('>'), counted('<'), "true".into()]
        .map(|which| format!("CAST(coalesce(sum(CASE WHEN {which} THEN amount END), 0) AS bigint)"));
    for account in accounts {
        let sql = format!("SELECT {} FROM {} WHERE {at} < $3", sums.join(", "), entries_of(*account));
        let row = tx.fetch_one(&sql, &filter.arguments(account.id())).await?;
        for (column, total) in totals.iter_mut().enumerate() {
            total.0 += row.get::<i64>(column)?;
        }
    }
    let [opening, credits, debits, closing] = totals;
    Ok(EntryTotals { opening, credits, debits: Kopecks(-debits.0), closing })
}

/// By the day on which they occurred. Everything before `from` counts on that day.
pub async fn changes_by_day(tx: &mut ReadTx, account: Account, from: Day) -> Result<BTreeMap<Day, i64>> {
    let (entries, arguments) = (entries_of(account), values![account.id(), from.end()]);
    let earlier = format!("SELECT CAST(coalesce(sum(amount), 0) AS bigint) FROM {entries} WHERE occurred_at < $2");
    let mut changes = BTreeMap::from([(from, tx.fetch_one(&earlier, &arguments).await?.get::<i64>(0)?)]);
    let later = format!("SELECT occurred_at, amount FROM {entries} WHERE occurred_at >= $2");
    let add = |row: Row| {
        *changes.entry(row.time(0)?.day()).or_default() += row.get::<i64>(1)?;
        Ok::<_, StoreError>(())
    };
    tx.for_each(&later, &arguments, add).await.map(|()| changes)
}
