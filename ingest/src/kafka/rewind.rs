//! An operator's order to read from another place. Running workers follow it within a second or so.

use std::sync::Arc;

use wallet_domain::Timestamp;
use wallet_projections::Books;

use super::{Error, Probe, Result};
use crate::offsets::{self, Bookmark, Bookmarks, Partition};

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
}

impl Rewind {
    pub async fn apply(&self, books: &Books, probe: &Probe) -> Result<Vec<Moved>> {
        let mut targets = Vec::new();
        for topic in &self.topics {
            let extents = probe.extents(topic)?.into_iter();
            for (partition, held) in extents.filter(|(it, _)| self.partition.is_none_or(|only| only == it.number)) {
                let target = match self.target {
                    Target::Start => held.start,
                    Target::Time(time) => probe.offset_at(&partition, time)?.unwrap_or(held.end).min(held.end),
                    Target::Offset(offset) if (held.start..=held.end).contains(&offset) => offset,
                    Target::Offset(offset) => {
                        let (start, end) = (held.start, held.end);
                        return Err(Error::Refused(format!(
                            "{partition} has no offset {offset}: it runs from {start} to {end}"
                        )));
                    }
                };
                targets.push((partition, held, target));
            }
        }
        if targets.is_empty() {
            return Err(Error::Refused("there is no such partition".into()));
        }

        let mut tx = books.lock().await?;
        let stored = offsets::load(&mut tx).await?;
        let (mut changed, mut moves) = (Bookmarks::new(), Vec::new());
        for (partition, held, target) in targets {
            let old = stored.get(&partition);
            let sound = old.filter(|old| old.fault.is_none() && old.next <= held.end);
            let unread_from = sound.map_or(held.start, |old| old.next.max(held.start));
            let next = if self.skip_unread { target } else { target.min(unread_from) };
            // A bookmark that stays where it is has still to be held against its record.
            let last = sound.filter(|old| old.next == next).and_then(|old| old.last.clone());
            changed.insert(
                partition.clone(),
                Bookmark { next, epoch: old.map_or(0, |old| old.epoch) + 1, last, fault: None },
            );
            moves.push(Moved { partition, from: old.map(|old| old.next), to: next });
        }
        offsets::save(&mut tx, &changed).await?;
        tx.commit().await?;
        Ok(moves)
    }
}
