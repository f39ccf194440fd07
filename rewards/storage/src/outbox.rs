//! Events, written with their changes and numbered afterwards.
//!
//! Changes to one entity take turns, so its events are numbered in order. Others need not wait for them.

use std::collections::HashMap;

use kernel_store::{Database, ReadTx, Result, Rows, StoreError, Tx, values};
use rewards_domain::{Change, faults::EventSummary};
use rewards_messages::{OutTopic, add_to_summary, encode, message_id, type_and_time};
use uuid::Uuid;

use crate::{
    Db,
    columns::{self, Reader, from_row, selected},
    wallet,
};

const NUMBERED_AT_ONCE: i64 = 10_000;
/// Numbering an event afterwards writes it a second time. For so many, that costs more than taking turns.
const NUMBERED_BY_THEIR_CHANGE_MIN: usize = 200;
/// A page ends with the event that takes it past this.
const PAGE_BYTES: usize = 16 << 20;

pub struct Published {
    pub position: i64,
    pub topic: OutTopic,
    pub key: Uuid,
    /// The random part of its `MessageId`.
    pub unique: Uuid,
    pub traceparent: String,
    pub payload: String,
}

impl Published {
    pub fn headers(&self) -> [(&'static str, String); 6] {
        let (event_type, occurred_at) = type_and_time(self.topic, &self.payload);
        [
            ("MessageId", message_id(self.position, self.unique).to_string()),
            ("ContractVersion", "1".into()),
            ("AggregateId", self.key.to_string()),
            ("EventType", event_type.into()),
            ("OccurredAt", occurred_at),
            ("traceparent", self.traceparent.clone()),
        ]
    }
}

pub async fn append(tx: &mut Tx, change: &Change, currency_id: Uuid) -> Result<()> {
    let encoded: Vec<_> = change.events.iter().map(|(event, trace)| (encode(event, currency_id), trace)).collect();
    let is_large = encoded.len() >= NUMBERED_BY_THEIR_CHANGE_MIN;
    let last = if is_large { number_waiting(tx).await? } else { None };
    let rows = encoded.iter().zip(1..).map(|((it, trace), place): (_, i64)| {
        values![last.map(|last| last + place), it.topic.name(), it.key, Uuid::new_v4(), &***trace, &*it.payload]
    });
    tx.insert("outbox", &Rows::of("position, topic, key, message_id, traceparent, payload", rows)).await?;
    wallet::record_keys(tx, change.events.iter().flat_map(|(event, _)| event.wallet_keys())).await
}

/// Gives positions to some of the events that have none. Says whether there were any.
pub async fn number(db: &Db) -> Result<bool> {
    if !db.begin_read().await?.exists("SELECT 1 FROM outbox WHERE position IS NULL ORDER BY id", &[]).await? {
        return Ok(false);
    }
    let mut tx = db.begin().await?;
    number_waiting(&mut tx).await?;
    tx.commit().await.map(|()| true)
}

/// Gives the last position, unless more may be waiting. Until the commit, nobody else gives one.
async fn number_waiting(tx: &mut Tx) -> Result<Option<i64>> {
    tx.wait_for("rewards outbox").await?;
    let sql = "UPDATE outbox SET position = $1 + numbered.place
               FROM (SELECT id, row_number() OVER (ORDER BY id) AS place
                     FROM (SELECT id FROM outbox WHERE position IS NULL ORDER BY id LIMIT $2) AS waiting) AS numbered
               WHERE outbox.id = numbered.id";
    let last = last_position(tx).await?;
    let numbered = tx.execute(sql, &values![last, NUMBERED_AT_ONCE]).await?.cast_signed();
    Ok((numbered < NUMBERED_AT_ONCE).then_some(last + numbered))
}

/// Those that are there now, however fast others come.
pub async fn number_all(db: &Db) -> Result<()> {
    let waiting = "SELECT 1 FROM outbox WHERE position IS NULL AND id <= $1 ORDER BY id";
    let last: i64 = db.begin_read().await?.fetch_one("SELECT coalesce(max(id), 0) FROM outbox", &[]).await?.get(0)?;
    while db.begin_read().await?.exists(waiting, &values![last]).await? {
        number(db).await?;
    }
    Ok(())
}

/// A snapshot that has just the changes whose events go up to the position given with it.
pub async fn cut(db: &Db) -> Result<(ReadTx, i64)> {
    let waiting = "SELECT id FROM outbox WHERE position IS NULL ORDER BY id";
    number_all(db).await?;
    let mut snapshot = db.begin_read().await?;
    if !snapshot.exists(waiting, &[]).await? {
        return last_position(&mut snapshot).await.map(|last| (snapshot, last));
    }
    // Others are writing. What the snapshot sees is numbered next, before anything that commits later.
    let mut tx = db.begin().await?;
    tx.wait_for("rewards outbox").await?;
    snapshot = db.begin_read().await?;
    let (last, ids) =
        (last_position(&mut snapshot).await?, snapshot.fetch(waiting, &[], |row| row.get::<i64>(0)).await?);
    let places = Rows::of("wanted, place", ids.iter().zip(last + 1..).map(|(id, place)| values![*id, place]));
    tx.execute_given(&places, "UPDATE outbox SET position = place FROM given WHERE id = wanted").await?;
    tx.commit().await.map(|()| (snapshot, last + ids.len() as i64))
}

async fn last_position(tx: &mut ReadTx) -> Result<i64> {
    tx.fetch_one("SELECT coalesce(max(position), 0) FROM outbox WHERE position IS NOT NULL", &[]).await?.get(0)
}

pub async fn read(tx: &mut ReadTx, after: i64, limit: i64) -> Result<Vec<Published>> {
    let sql = format!(
        "SELECT {} FROM outbox WHERE position > $1 ORDER BY position LIMIT $2",
        selected::<Published>("outbox")
    );
    let (mut page, mut bytes) = (Vec::<Published>::new(), 0);
    let keep = |row| {
        if bytes < PAGE_BYTES {
            bytes += page.push_mut(from_row(row)?).payload.len();
        }
        Ok::<_, StoreError>(())
    };
    tx.for_each(&sql, &values![after, limit], keep).await.map(|()| page)
}

/// What the events with each of these keys have told.
pub async fn published(tx: &mut ReadTx, keys: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, EventSummary>> {
    let sql = "SELECT id, key, topic, payload FROM given CROSS JOIN outbox WHERE key = wanted";
    let read = |rest: &mut Reader<'_>| Ok((rest.next()?, rest.next()?, rest.next::<String>()?));
    let mut all = HashMap::new();
    for (key, topic, payload) in columns::in_order(tx, &columns::ids(keys), sql, read).await? {
        add_to_summary(all.entry(key).or_default(), topic, &payload);
    }
    Ok(all)
}

pub async fn unpublished(tx: &mut ReadTx) -> Result<i64> {
    let sql = "SELECT (SELECT count(*) FROM outbox WHERE position IS NULL) - position FROM publisher";
    Ok(tx.fetch_one(sql, &[]).await?.get::<i64>(0)? + last_position(tx).await?)
}
