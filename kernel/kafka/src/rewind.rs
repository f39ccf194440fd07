//! An operator's order to read from another place. Running workers follow it within a second or so.

use std::{ops::Range, sync::Arc};

use kernel_store::{
    Database, Locked, StoreError,
    offsets::{self, Bookmark, Bookmarks, Partition},
};
use kernel_values::Timestamp;

use crate::{Error, Probe, Result, continuity::ContinuityCheck};

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Start,
    Offset(i64),
    Time(Timestamp),
}

#[derive(Clone, Debug)]
pub struct Rewind {
    pub topics: Vec<Arc<str>>,
    pub partition: Option<i32>,
    pub target: Target,
    /// Without this, a partition that is still short of the target stays where it is.
    pub skip_unread: bool,
}

#[derive(Debug)]
pub struct Moved {
    pub partition: Partition,
    pub from: Option<i64>,
    pub to: i64,
    /// What had stopped the partition, or would have. The operator's order overrides it.
    pub fault: Option<String>,
}

impl Rewind {
    /// What `record` writes commits with the move.
    pub async fn apply(
        &self,
        database: &impl Database,
        probe: &Probe,
        record: impl AsyncFnOnce(&mut Locked, &[Moved]) -> Result<(), StoreError>,
    ) -> Result<Vec<Moved>> {
        let seen = offsets::load(&mut database.begin_read().await?).await?;
        let (mut targets, mut gone) = (Vec::new(), Vec::new());
        for topic in &self.topics {
            let extents = probe.extents(topic)?;
            gone.extend(seen.keys().filter(|partition| partition.topic == *topic && !extents.contains_key(partition)));
            let mut bookmarks = seen.clone();
            extents.keys().for_each(|partition| _ = bookmarks.entry(partition.clone()).or_default());
            let mut faults = ContinuityCheck::default().faults(probe, &bookmarks, &extents, true)?;
            for (partition, held) in
                extents.into_iter().filter(|(it, _)| self.partition.is_none_or(|only| only == it.number))
            {
                let target = self.target_in(probe, &partition, &held)?;
                targets.push((faults.remove(&partition), partition, held.start, target));
            }
        }
        if targets.is_empty() {
            return Err(Error::Refused("there is no such partition".into()));
        }

        let mut tx = database.lock().await?;
        let stored = offsets::load(&mut tx).await?;
        let (mut changed, mut moves) = (Bookmarks::new(), Vec::new());
        for (fault, partition, start, target) in targets {
            let old = stored.get(&partition);
            let fault = old.and_then(|old| old.fault.clone()).or(fault);
            let sound = old.filter(|_| fault.is_none());
            let next = if self.skip_unread { target } else { target.min(sound.map_or(start, |old| old.next)) };
            let last = sound.filter(|old| old.next == next).and_then(|old| old.last.clone());
            changed.insert(
                partition.clone(),
                Bookmark { next, epoch: old.map_or(0, |old| old.epoch) + 1, last, fault: None },
            );
            moves.push(Moved { partition, from: old.map(|old| old.next), to: next, fault });
        }
        offsets::save(&mut tx, &changed).await?;
        for partition in gone {
            offsets::forget(&mut tx, partition).await?;
        }
        record(&mut tx, &moves).await?;
        tx.commit().await?;
        Ok(moves)
    }

    fn target_in(&self, probe: &Probe, partition: &Partition, &Range { start, end }: &Range<i64>) -> Result<i64> {
        match self.target {
            Target::Start => Ok(start),
            Target::Time(time) => Ok(probe.offset_at(partition, time)?.unwrap_or(end).min(end)),
            Target::Offset(offset) if (start..=end).contains(&offset) => Ok(offset),
            Target::Offset(offset) => {
                Err(Error::Refused(format!("{partition} has no offset {offset}: it runs from {start} to {end}")))
            }
        }
    }
}
