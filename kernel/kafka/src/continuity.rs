//! Whether a partition is still the one that was being read, with nothing gone that was not read.

use std::collections::BTreeMap;

use kernel_store::offsets::{Bookmarks, Extents, Mark, Partition};

use crate::{Probe, Result, step::Assignment};

/// The client reads on into a topic that was made anew without a word, so the last record read proves nothing by
/// itself. A record from before the previous check does.
#[derive(Default)]
pub(crate) struct ContinuityCheck {
    trusted: BTreeMap<Partition, (i64, Mark)>,
}

impl ContinuityCheck {
    /// Until a partition's first check, the first record read from it has to do.
    pub fn trust_first_record(&mut self, assignment: &Assignment) {
        if let Some(first) = assignment.first.get()
            && self.trusted.get(&assignment.partition).is_none_or(|(epoch, _)| *epoch != assignment.epoch)
        {
            self.trusted.insert(assignment.partition.clone(), (assignment.epoch, first.clone()));
        }
    }

    /// Returns why reading must stop, for each of these partitions of one topic where it must.
    ///
    /// The bookmarks must have been read before the extents.
    pub fn faults(
        &mut self,
        probe: &Probe,
        bookmarks: &Bookmarks,
        extents: &Extents,
        must_keep_all: bool,
    ) -> Result<BTreeMap<Partition, String>> {
        let mut faults = BTreeMap::new();
        let (mut earlier, mut latest) = (BTreeMap::new(), BTreeMap::new());
        for (partition, bookmark) in bookmarks {
            let Some(held) = extents.get(partition) else { continue };
            let (next, start, end) = (bookmark.next, held.start, held.end);
            if next < start {
                faults.insert(
                    partition.clone(),
                    format!("offsets {next} to {} were deleted before they were read", start - 1),
                );
            } else if next > end {
                faults.insert(
                    partition.clone(),
                    format!("it was made anew or cut short: it ends at {end}, but was read up to {next}"),
                );
            } else {
                let trusted =
                    self.trusted.get(partition).filter(|(epoch, _)| *epoch == bookmark.epoch).map(|(_, mark)| mark);
                let kept = |mark: Option<&Mark>| {
                    mark.filter(|mark| mark.offset >= start).map(|mark| (partition.clone(), mark.clone()))
                };
                earlier.extend(kept(trusted.filter(|mark| Some(*mark) != bookmark.last.as_ref())));
                latest.extend(kept(bookmark.last.as_ref()));
            }
        }
        let mismatches = |marks| probe.mismatches(marks, must_keep_all);
        for partition in [mismatches(earlier)?, mismatches(latest.clone())?].concat() {
            faults.insert(
                partition,
                "it was made anew or compacted: a record that was read from it is no longer the same".into(),
            );
        }
        latest.retain(|partition, _| !faults.contains_key(partition));
        self.trusted.extend(
            latest.into_iter().map(|(partition, mark)| (partition.clone(), (bookmarks[&partition].epoch, mark))),
        );
        Ok(faults)
    }
}
