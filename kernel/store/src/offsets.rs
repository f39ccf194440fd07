//! How far each partition of a topic has been read. It is committed with what the messages brought, so a restored
//! database reads again what it lost. The service's schema has the tables `offsets` and `partition_ends`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Range,
    sync::Arc,
};

use kernel_values::Timestamp;

use crate::{Locked, ReadTx, Result, Row, Rows, Tx, values};

/// Consumers report every few seconds, so a report this old means that none is running.
const ENDS_FRESH_MICROS: i64 = 60_000_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition {
    pub topic: Arc<str>,
    pub number: i32,
}

/// Stands for one record, so that a topic made anew is not taken for the old one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub offset: i64,
    pub hash: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub next: i64,
    /// Moves with every rewind, so that a worker cannot commit what it read before one.
    pub epoch: i64,
    pub last: Option<Mark>,
    /// Why reading has stopped until an operator says where to go on.
    pub fault: Option<String>,
}

pub type Bookmarks = BTreeMap<Partition, Bookmark>;

/// The offsets that each partition still holds.
pub type Extents = BTreeMap<Partition, Range<i64>>;

impl Partition {
    fn in_row(row: &Row) -> Result<Self> {
        let number = i32::try_from(row.get::<i64>(1)?).unwrap_or(i32::MAX);
        Ok(Self { topic: row.get::<&str>(0)?.into(), number })
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} partition {}", self.topic, self.number)
    }
}

const COLUMNS: &str = "topic, partition, next_offset, epoch, last_offset, last_hash, fault";

pub async fn load(tx: &mut ReadTx) -> Result<Bookmarks> {
    let read = |row: Row| {
        let last = row.get::<Option<i64>>(4)?.zip(row.get(5)?).map(|(offset, hash)| Mark { offset, hash });
        Ok((Partition::in_row(&row)?, Bookmark { next: row.get(2)?, epoch: row.get(3)?, last, fault: row.get(6)? }))
    };
    Ok(tx.fetch(&format!("SELECT {COLUMNS} FROM offsets"), &[], read).await?.into_iter().collect())
}

pub async fn save(tx: &mut Locked, changed: &Bookmarks) -> Result<()> {
    let mut rows = Rows::new(COLUMNS);
    for (Partition { topic, number }, Bookmark { next, epoch, last, fault }) in changed {
        let (offset, hash) = last.as_ref().map(|last| (last.offset, last.hash.as_slice())).unzip();
        rows.push(&values![&**topic, i64::from(*number), *next, *epoch, offset, hash, fault.as_deref()]);
    }
    let replace = "ON CONFLICT (topic, partition) DO UPDATE SET next_offset = excluded.next_offset, \
                   epoch = excluded.epoch, last_offset = excluded.last_offset, last_hash = excluded.last_hash, \
                   fault = excluded.fault";
    tx.upsert("offsets", &rows, replace).await
}

pub async fn forget(tx: &mut Locked, Partition { topic, number }: &Partition) -> Result<()> {
    tx.execute("DELETE FROM offsets WHERE topic = $1 AND partition = $2", &values![&**topic, i64::from(*number)])
        .await
        .map(drop)
}

/// For those who have no broker to ask.
pub async fn record_ends(tx: &mut Tx, extents: &Extents, compacted: &BTreeSet<Arc<str>>, now: Timestamp) -> Result<()> {
    let mut rows = Rows::new("topic, partition, end_offset, seen_at, is_compacted");
    for (Partition { topic, number }, extent) in extents {
        rows.push(&values![&**topic, i64::from(*number), extent.end, now, i64::from(compacted.contains(topic))]);
    }
    let replace =
        "ON CONFLICT (topic, partition) DO UPDATE SET end_offset = excluded.end_offset, seen_at = excluded.seen_at,
         is_compacted = excluded.is_compacted";
    tx.upsert("partition_ends", &rows, replace).await?;
    let stale = values![now.micros() - ENDS_FRESH_MICROS];
    tx.execute("DELETE FROM partition_ends WHERE seen_at < $1", &stale).await.map(drop)
}

/// How far each partition is read, and where it was last seen to end.
#[derive(Debug, Default)]
pub struct Readings {
    pub partitions: BTreeMap<Partition, Reading>,
    pub ends_seen_at: Option<Timestamp>,
    pub compacted_topics: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub next: i64,
    pub end: Option<i64>,
    pub fault: Option<String>,
}

impl Reading {
    pub fn lag(&self) -> Option<i64> {
        self.end.map(|end| (end - self.next).max(0))
    }
}

impl Readings {
    pub async fn load(tx: &mut ReadTx) -> Result<Self> {
        let mut all = Self::default();
        for (partition, Bookmark { next, fault, .. }) in load(tx).await? {
            all.partitions.insert(partition, Reading { next, end: None, fault });
        }
        for row in
            tx.fetch("SELECT topic, partition, end_offset, seen_at, is_compacted FROM partition_ends", &[], Ok).await?
        {
            all.partitions.entry(Partition::in_row(&row)?).or_default().end = row.get(2)?;
            all.ends_seen_at = all.ends_seen_at.max(Some(row.time(3)?));
            all.compacted_topics.extend((row.get::<i64>(4)? == 1).then_some(row.get::<String>(0)?));
        }
        Ok(all)
    }

    /// Takes the ends from the broker instead.
    pub fn see(&mut self, extents: &Extents) {
        for (partition, extent) in extents {
            self.partitions.entry(partition.clone()).or_default().end = Some(extent.end);
        }
        self.ends_seen_at = Some(kernel_values::now());
    }

    pub fn ends_are_stale(&self) -> bool {
        self.ends_seen_at.is_some_and(|seen| kernel_values::now().micros() - seen.micros() > ENDS_FRESH_MICROS)
    }

    /// How many partitions wait for an operator.
    pub fn stopped(&self) -> usize {
        self.partitions.values().filter(|reading| reading.fault.is_some()).count()
    }

    pub fn need_attention(&self) -> bool {
        self.stopped() > 0 || !self.compacted_topics.is_empty() || self.ends_are_stale()
    }
}
