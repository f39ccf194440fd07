use std::ops::RangeInclusive;

use kernel_store::{ReadTx, Result, Row, StoreError, values};
use wallet_domain::{Booked, Timestamp};
use wallet_journal::{self as journal, Span};

use crate::{Column, Emit, Merge, Projection};

/// Where in the journal each day's facts lie.
///
/// Facts come nearly in the order of their times, so a day is a few spans, and a batch writes a few rows. Cutting spans
/// at blocks keeps a fact that comes late from stretching its day over all that lies between.
pub const DAYS: Projection = Projection {
    name: "days",
    version: 1,
    columns: &[
        // Its first microsecond.
        Column::int("day", Merge::Key),
        Column::int("block", Merge::Key),
        Column::int("first_position", Merge::Least),
        Column::int("last_position", Merge::Latest),
        // One that is booked late is on both of its days, and is counted on the later.
        Column::int("facts", Merge::Sum),
    ],
    check: None,
    second_key: None,
    fold,
};

pub const BLOCK_FACTS: i64 = 1_024;

/// The first microsecond of a time, and the first after it.
pub type Times = (i64, i64);

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    let (position, block) = (fact.position, (fact.position - 1) / BLOCK_FACTS);
    emit(&values![fact.booked_at().day().start(), block, position, position, 1]);
    if fact.booked_on.is_some() {
        emit(&values![fact.occurred_at.day().start(), block, position, position, 0]);
    }
}

fn start_of_day(micros: i64) -> i64 {
    Timestamp::from_micros(micros).map_or(micros, |time| time.day().start().micros())
}

/// How many facts are booked on days that start before a time. Were all in order, the last of them would have that position.
pub(crate) async fn facts_before(tx: &mut ReadTx, time: i64) -> Result<i64> {
    let sql = "SELECT CAST(coalesce(sum(facts), 0) AS bigint),
                      CAST(coalesce(sum(CASE WHEN day < $1 THEN facts END), 0) AS bigint) FROM days";
    let row = tx.fetch_one(sql, &values![time]).await?;
    // A row that is lost would leave its facts out of a report.
    if row.get::<i64>(0)? != journal::stated_head(tx).await?.position {
        return Err(StoreError::Unreadable("a table `days` that does not count the journal's facts".into()));
    }
    row.get(1)
}

/// They hold every fact at these positions that occurred or is booked at these times, and some others.
pub async fn spans_of_days(tx: &mut ReadTx, (start, end): Times, among: RangeInclusive<i64>) -> Result<Vec<Span>> {
    facts_before(tx, start).await?;
    let (first, last) = among.into_inner();
    let sql = "SELECT first_position, last_position FROM days
               WHERE day >= $1 AND day < $2 AND last_position >= $3 AND first_position <= $4 AND $3 <= $4";
    let read = |row: Row| Ok((first.max(row.get(0)?), last.min(row.get(1)?)));
    tx.fetch(sql, &values![start_of_day(start), end, first, last], read).await
}

/// All facts before it are earlier than these times, and all after it are later. It may be empty.
pub async fn bounds_of_days(tx: &mut ReadTx, (start, end): Times) -> Result<Span> {
    facts_before(tx, start).await?;
    let sql = "SELECT min(CASE WHEN day >= $1 THEN first_position END), max(CASE WHEN day < $2 THEN last_position END)
               FROM days";
    let row = tx.fetch_one(sql, &values![start_of_day(start), end]).await?;
    Ok((row.get::<Option<i64>>(0)?.unwrap_or(i64::MAX), row.get::<Option<i64>>(1)?.unwrap_or(0)))
}
