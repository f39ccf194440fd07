//! How far behind the wallet is, as its store knows it.

use std::collections::BTreeMap;

use wallet_domain::{Code, Timestamp};
use wallet_journal::{
    self as journal, Head, Result,
    store::{Row, Rows, Tx},
    values,
};

use crate::{
    kafka::Extents,
    offsets::{self, Partition},
};

/// Workers report every few seconds, so a report this old means that none is running.
const ENDS_FRESH_MICROS: i64 = 60_000_000;

#[derive(Debug)]
pub struct Status {
    pub head: Head,
    pub unpublished: i64,
    pub letters: Vec<OpenLetters>,
    pub partitions: BTreeMap<Partition, Reading>,
    /// When the partitions' ends were last looked at.
    pub ends_seen_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug)]
pub struct OpenLetters {
    pub code: Code,
    pub open: i64,
    pub waiting: i64,
    pub raised: i64,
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

impl Status {
    pub async fn read(tx: &mut Tx) -> Result<Self> {
        let unpublished = "SELECT ledger.holder_entries - publisher.holder_entries FROM ledger, publisher";
        let letters = "SELECT code, count(*), count(waits_for), count(raised_at) FROM dead_letters
                       WHERE state = 'open' GROUP BY code ORDER BY code";
        let open = |row: Row| {
            Ok(OpenLetters { code: row.named(0)?, open: row.get(1)?, waiting: row.get(2)?, raised: row.get(3)? })
        };
        let mut status = Self {
            head: journal::stated_head(tx).await?,
            unpublished: tx.fetch_one(unpublished, &[]).await?.get(0)?,
            letters: tx.fetch(letters, &[], open).await?,
            partitions: BTreeMap::new(),
            ends_seen_at: None,
        };
        for (partition, bookmark) in offsets::load(tx).await? {
            status.partitions.insert(partition, Reading { next: bookmark.next, end: None, fault: bookmark.fault });
        }
        for row in tx.fetch("SELECT topic, partition, end_offset, seen_at FROM partition_ends", &[], Ok).await? {
            status.partitions.entry(Partition::in_row(&row)?).or_default().end = row.get(2)?;
            status.ends_seen_at = status.ends_seen_at.max(row.optional_time(3)?);
        }
        Ok(status)
    }

    /// Takes the ends from the broker instead.
    pub fn see(&mut self, extents: &Extents) {
        for (partition, extent) in extents {
            self.partitions.entry(partition.clone()).or_default().end = Some(extent.end);
        }
        self.ends_seen_at = Some(journal::now());
    }

    pub fn ends_are_stale(&self) -> bool {
        self.ends_seen_at.is_some_and(|seen| journal::now().micros() - seen.micros() > ENDS_FRESH_MICROS)
    }
}

pub(crate) async fn record_ends(tx: &mut Tx, extents: &Extents) -> Result<()> {
    let now = journal::now();
    let mut rows = Rows::new("topic, partition, end_offset, seen_at");
    for (Partition { topic, number }, extent) in extents {
        rows.push(&values![&**topic, i64::from(*number), extent.end, now]);
    }
    let replace =
        "ON CONFLICT (topic, partition) DO UPDATE SET end_offset = excluded.end_offset, seen_at = excluded.seen_at";
    tx.upsert("partition_ends", &rows, replace).await?;
    tx.execute("DELETE FROM partition_ends WHERE seen_at < $1", &values![now.micros() - ENDS_FRESH_MICROS])
        .await
        .map(drop)
}
