//! How far behind the wallet is, as its store knows it.

use std::collections::{BTreeMap, BTreeSet};

use kernel_store::{
    Result, Snapshot,
    offsets::{self, ENDS_FRESH_MICROS, Extents, Partition},
};
use wallet_domain::Timestamp;
use wallet_journal::{self as journal, Head};

use crate::letters::{self, OpenLetters};

#[derive(Debug)]
pub struct Status {
    pub head: Head,
    /// The head's recorded time, while that lies in the future. No later fact can be recorded earlier.
    pub head_ahead_until: Option<Timestamp>,
    pub unpublished: i64,
    pub letters: Vec<OpenLetters>,
    pub partitions: BTreeMap<Partition, Reading>,
    /// When the partitions' ends were last looked at.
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

impl Status {
    pub async fn read(tx: &mut Snapshot) -> Result<Self> {
        let unpublished = "SELECT ledger.holder_entries - publisher.holder_entries FROM ledger, publisher";
        let (head, now) = (journal::stated_head(tx).await?, tx.now().await?);
        let last = journal::read(tx, head.position - 1, 1).await?.pop().and_then(Result::ok);
        let mut status = Self {
            head,
            head_ahead_until: last.map(|record| record.fact.recorded_at).filter(|time| time.is_ahead_of(now)),
            unpublished: tx.fetch_one(unpublished, &[]).await?.get(0)?,
            letters: letters::open_by_code(tx).await?,
            partitions: BTreeMap::new(),
            ends_seen_at: None,
            compacted_topics: offsets::compacted(tx).await?,
        };
        for (partition, bookmark) in offsets::load(tx).await? {
            status.partitions.insert(partition, Reading { next: bookmark.next, end: None, fault: bookmark.fault });
        }
        for (partition, end, seen_at) in offsets::ends(tx).await? {
            status.partitions.entry(partition).or_default().end = Some(end);
            status.ends_seen_at = status.ends_seen_at.max(Some(seen_at));
        }
        Ok(status)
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
}
