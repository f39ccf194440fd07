//! Appending facts and reading them back.

use kernel_store::{Dialect, Lock, Locked, ReadTx, Result, Row, Rows, StoreError, values};
use uuid::Uuid;
use wallet_domain::{Booked, Fact, Key, OperationKind, Timestamp};

use crate::{
    Chain, Damage, Hash, Head, Record,
    stored::{encode_fact, kind_number},
};

/// Every writer takes it before it reads what it will decide by.
pub const LOCK: Lock = Lock { key: 1_463_897_172, name: "journal" };

/// Facts in one read of a scan: enough to hide the round trip, few enough to stay in the processor's cache.
pub const PAGE_FACTS: i64 = 2_000;

/// Hashed while the store writes the part before.
const APPEND_PART_FACTS: usize = 512;

const COLUMNS: [&str; 5] = ["position", "kind", "source_id", "hash", "body"];
const SELECT: &str = "SELECT j.position, j.kind, j.source_id, j.hash, j.body FROM";

/// Where the journal is said to end, without looking at it.
pub async fn stated_head(tx: &mut ReadTx) -> Result<Head> {
    let row = tx.fetch_one("SELECT head_position, head_hash FROM ledger", &[]).await?;
    let position = row.get(0)?;
    Ok(Head { position, hash: hash_in(row.get(1)?, position)? })
}

/// The end of the journal, checked against its last fact. Appending to a journal cut short would reuse its keys.
pub async fn head(tx: &mut ReadTx) -> Result<Chain> {
    let last = tx.fetch(&format!("{SELECT} journal j ORDER BY position DESC LIMIT 1"), &[], record).await?.pop();
    let chain = last.as_ref().map_or(Chain::START, Chain::ending_in);
    chain.check_end(stated_head(tx).await?)?;
    Ok(chain)
}

/// Appends facts that continue `chain`.
pub async fn append(tx: &mut Locked, mut chain: Chain, facts: &[Booked]) -> Result<Chain> {
    if facts.is_empty() {
        return Ok(chain);
    }
    // SQLite is left to take the next position. Given one, it would keep a copy of every page that the statement changes.
    let first = usize::from(tx.dialect() == Dialect::Sqlite);
    let columns = COLUMNS[first..].join(", ");
    let mut insert = tx.start_insert("journal", &columns).await?;
    for part in facts.chunks(APPEND_PART_FACTS) {
        let mut linked = Vec::with_capacity(part.len());
        for Booked { fact, .. } in part {
            let body = encode_fact(fact);
            linked.push((&**fact, chain.extend(fact, &body)?, body));
        }
        let mut rows = Rows::new(&columns);
        for (Fact { position, key, .. }, hash, body) in &linked {
            rows.push(&values![*position, kind_number(key.kind), key.source, &hash.0[..], &body[..]][first..]);
        }
        insert.add(&rows).await?;
    }
    insert.finish().await;
    let Head { position, hash } = chain.head;
    let holder_entries: i64 = facts.iter().map(|booked| booked.fact.holder_entries()).sum();
    let sql = "UPDATE ledger SET head_position = $1, head_hash = $2, holder_entries = holder_entries + $3
               WHERE $1 = (SELECT max(position) FROM journal)";
    match tx.execute(sql, &values![position, hash.0.as_slice(), holder_entries]).await? {
        0 => Err(StoreError::Unreadable(format!("a journal that does not end at {position} once that is appended"))),
        _ => Ok(chain),
    }
}

/// A writer that finds it changed knows that what it remembers is stale.
pub async fn stamp(tx: &mut ReadTx) -> Result<Option<Uuid>> {
    tx.fetch_one("SELECT writers_stamp FROM ledger", &[]).await?.get(0)
}

/// Tells every writer that what it remembers is stale, and returns the new stamp.
pub async fn renew_stamp(tx: &mut Locked) -> Result<Uuid> {
    let stamp = Uuid::new_v4();
    tx.execute("UPDATE ledger SET writers_stamp = $1", &values![stamp]).await?;
    Ok(stamp)
}

/// Up to `limit` facts after a position. One that cannot be read does not hide those before it.
pub async fn read(tx: &mut ReadTx, after: i64, limit: i64) -> Result<Vec<Result<Record, Damage>>> {
    let sql = format!("{SELECT} journal j WHERE position > $1 ORDER BY position LIMIT $2");
    tx.fetch(&sql, &values![after, limit], record_or_damage).await
}

/// In no particular order.
pub async fn records_at(tx: &mut ReadTx, positions: impl IntoIterator<Item = i64>) -> Result<Vec<Record>> {
    let given = Rows::of("position", positions.into_iter().map(|position| values![position]));
    tx.fetch_given(&given, &format!("{SELECT} given CROSS JOIN journal j WHERE j.position = given.position"), record)
        .await
}

/// Up to `limit` facts of one kind after a position.
pub async fn read_of_kind(tx: &mut ReadTx, kind: OperationKind, after: i64, limit: i64) -> Result<Vec<Record>> {
    let sql = format!("{SELECT} journal j WHERE position > $1 AND kind = $2 ORDER BY position LIMIT $3");
    tx.fetch(&sql, &values![after, kind_number(kind), limit], record).await
}

/// Of every fact that names an id, and perhaps of others. The store searches the bodies, which spares decoding them.
pub async fn positions_naming(tx: &mut ReadTx, id: Uuid) -> Result<Vec<i64>> {
    let sql = match tx.dialect() {
        Dialect::Sqlite => "SELECT position FROM journal WHERE instr(body, $1) > 0",
        Dialect::Postgres => "SELECT position FROM journal WHERE position($1 IN body) > 0",
    };
    tx.fetch(sql, &values![id.as_bytes().as_slice()], |row| row.get(0)).await
}

pub async fn fact_at(tx: &mut ReadTx, position: i64) -> Result<Option<Record>> {
    Ok(records_at(tx, [position]).await?.pop())
}

pub async fn facts_by_key(tx: &mut ReadTx, keys: &[Key]) -> Result<Vec<Fact>> {
    let given = Rows::of("source_id, kind", keys.iter().map(|key| values![key.source, kind_number(key.kind)]));
    let sql =
        format!("{SELECT} given CROSS JOIN journal j WHERE j.source_id = given.source_id AND j.kind = given.kind");
    tx.fetch_given(&given, &sql, |row| Ok(record(row)?.fact)).await
}

/// The position of the last fact recorded before `time`, found by bisection since recorded times never decrease.
pub async fn position_before(tx: &mut ReadTx, time: Timestamp) -> Result<i64> {
    let (mut before, mut not_before) = (0, stated_head(tx).await?.position + 1);
    while not_before - before > 1 {
        let middle = before.midpoint(not_before);
        let record = fact_at(tx, middle).await?.ok_or_else(|| Damage::at(middle, "the fact is missing"))?;
        *(if record.fact.recorded_at < time { &mut before } else { &mut not_before }) = middle;
    }
    Ok(before)
}

fn record(row: Row) -> Result<Record> {
    Ok(record_or_damage(row)??)
}

fn record_or_damage(row: Row) -> Result<Result<Record, Damage>> {
    let (position, hash, body) = (row.get(0)?, row.get(3)?, row.get(4)?);
    let record = hash_in(hash, position).and_then(|hash| Record::decode(position, hash, body));
    Ok(record.and_then(|record| {
        let key = record.fact.key;
        if row.get(1).ok() != Some(kind_number(key.kind)) || row.get(2).ok() != Some(key.source) {
            return Err(Damage::at(position, "its key columns differ from the key in its bytes"));
        }
        Ok(record)
    }))
}

fn hash_in(bytes: &[u8], position: i64) -> Result<Hash, Damage> {
    bytes.try_into().map(Hash).map_err(|_| Damage::at(position, "its hash is not 32 bytes long"))
}
