//! Telling whether two sets of rows are the same, and under which ids they differ, in bounded memory.

use std::hash::BuildHasher;

use foldhash::{HashMap, quality::RandomState};
use kernel_store::Value;
use uuid::Uuid;

use crate::expected::leading_id;

/// Ids that are told apart. Receipts, unlike accounts, grow in number with the journal.
const IDS_MAX: usize = 400_000;
/// Of those that differ. A table that has been emptied would otherwise be reported in a line for each.
const LISTED_MAX: usize = 1_000;

/// For each leading id, the sum of its rows' hashes. The hash is seeded afresh, so no edit can be made to fit it.
#[derive(Clone, Default)]
pub(crate) struct Digests {
    hasher: RandomState,
    by_id: HashMap<Uuid, u64>,
    /// Of the rows of all further ids together.
    further: u64,
}

impl Digests {
    pub fn add(&mut self, row: &[Value<'_>]) {
        self.change(row, u64::wrapping_add);
    }

    pub fn remove(&mut self, row: &[Value<'_>]) {
        self.change(row, u64::wrapping_sub);
    }

    fn change(&mut self, row: &[Value<'_>], by: fn(u64, u64) -> u64) {
        let id = leading_id(row).unwrap_or_default();
        let digest = if self.by_id.len() < IDS_MAX {
            self.by_id.entry(id).or_default()
        } else {
            self.by_id.get_mut(&id).unwrap_or(&mut self.further)
        };
        *digest = by(*digest, self.hasher.hash_one(row));
    }

    /// The first ids under which other rows were removed than were added, and whether those are all.
    pub fn differing(&self) -> (Vec<Uuid>, bool) {
        let mut ids = Vec::from_iter(self.by_id.iter().filter(|(_, digest)| **digest != 0).map(|(id, _)| *id));
        let are_all = ids.len() <= LISTED_MAX && self.further == 0;
        ids.sort_unstable();
        ids.truncate(LISTED_MAX);
        (ids, are_all)
    }
}

#[cfg(test)]
mod tests {
    use kernel_store::values;

    use super::*;

    #[test]
    fn past_the_most_ids_a_difference_is_still_found_though_not_named() {
        let id = |number: usize| Uuid::from_u128(number as u128);
        let mut digests = Digests::default();
        (0..IDS_MAX + 2).for_each(|number| digests.add(&values![id(number), 1]));
        assert_eq!(digests.by_id.len(), IDS_MAX);
        assert_eq!(digests.differing(), ((0..LISTED_MAX).map(id).collect(), false));

        (1..=IDS_MAX).for_each(|number| digests.remove(&values![id(number), 1]));
        assert_eq!(digests.differing(), (vec![id(0)], false));
        digests.remove(&values![id(IDS_MAX + 1), 1]);
        assert_eq!(digests.differing(), (vec![id(0)], true));
    }
}
