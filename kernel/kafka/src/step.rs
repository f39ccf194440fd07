//! Moving bookmarks over what has been read, in the transaction that stores what it brought.

use std::{
    ops::Range,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicI64, Ordering},
    },
    time::SystemTime,
};

use kernel_store::{
    Locked, Result,
    offsets::{self, Bookmarks, Mark, Partition},
};
use sha2::{Digest, Sha256};

/// One worker's reading of a partition, from some offset on.
pub(crate) struct Assignment {
    pub partition: Partition,
    pub epoch: i64,
    /// Everything before this offset has been committed, so the store should be no further back.
    pub committed: AtomicI64,
    /// Of the first record read.
    pub first: OnceLock<Mark>,
    /// Set when reading has ended with an error.
    pub failure: OnceLock<String>,
}

/// A step through a partition: over one record, or over what only marks transactions.
pub struct Step<T> {
    pub decoded: Option<T>,
    pub received_at: SystemTime,
    pub(crate) assignment: Arc<Assignment>,
    pub(crate) offsets: Range<i64>,
    pub(crate) produced_millis: Option<i64>,
}

impl<T> Step<T> {
    /// To be called after the commit, also for a step that was not taken.
    pub fn acknowledge(&self) {
        self.assignment.committed.store(self.offsets.end, Ordering::Release);
    }
}

/// Says of each step whether it was taken. The others are another worker's by now, or come from before a rewind.
pub async fn advance_bookmarks<T>(
    tx: &mut Locked,
    steps: &[Step<T>],
    key_and_value: impl Fn(&T) -> [Option<&[u8]>; 2],
) -> Result<Vec<bool>> {
    let mut bookmarks = offsets::load(tx).await?;
    let take = |Step { assignment, offsets, .. }: &Step<T>| {
        let current = bookmarks.get_mut(&assignment.partition).filter(|it| it.epoch == assignment.epoch);
        let due = current.filter(|it| it.fault.is_none() && offsets.contains(&it.next));
        due.map(|bookmark| bookmark.next = offsets.end).is_some()
    };
    let taken: Vec<_> = steps.iter().map(take).collect();
    // Each bookmark that moved gets a mark of its last record.
    let mut moved = Bookmarks::new();
    let steps = || steps.iter().zip(&taken).filter_map(|(step, is_taken)| is_taken.then_some(step));
    for step in steps().rev().filter(|step| step.decoded.is_some()).chain(steps()) {
        let Some((partition, mut bookmark)) = bookmarks.remove_entry(&step.assignment.partition) else { continue };
        if let Some([key, value]) = step.decoded.as_ref().map(&key_and_value) {
            bookmark.last = Some(mark_of(step.offsets.end - 1, step.produced_millis, key, value));
        }
        moved.insert(partition, bookmark);
    }
    offsets::save(tx, &moved).await.map(|()| taken)
}

pub(crate) fn mark_of(offset: i64, produced_millis: Option<i64>, key: Option<&[u8]>, value: Option<&[u8]>) -> Mark {
    let bytes = borsh::to_vec(&(produced_millis, key, value)).expect("no record is 4 GiB long");
    Mark { offset, hash: Sha256::digest(bytes).to_vec() }
}
