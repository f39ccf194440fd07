//! Where the topics ended at past moments, and which of those moments the wallet has caught up with.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use wallet_domain::Timestamp;

use crate::{kafka::Extents, offsets::Bookmarks};

/// While this many are not reached, newer ones are left out. That can only delay the raising of a letter.
const MILESTONES_MAX: usize = 600;

/// The letters that had been made by some moment. One that is reopened keeps its number, so the time counts too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Letters {
    pub last_id: i64,
    pub made_by: Timestamp,
}

#[derive(Default)]
pub(super) struct Progress(Mutex<State>);

#[derive(Default)]
struct State {
    ahead: VecDeque<(Instant, Letters, Extents)>,
    reached: Option<Letters>,
}

impl Progress {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `extents` are of all four topics, and were asked for after `letters` was read.
    pub fn note(&self, letters: Letters, extents: Extents, bookmarks: &Bookmarks) {
        let mut state = self.state();
        // A topic made anew may never grow to where the old one ended.
        let still_exists = |(_, _, old): &(_, _, Extents)| {
            old.iter().all(|(partition, old)| extents.get(partition).is_some_and(|now| now.end >= old.end))
        };
        state.ahead.retain(still_exists);
        if state.ahead.len() < MILESTONES_MAX {
            state.ahead.push_back((Instant::now(), letters, extents));
        }
        let is_reached = |(_, _, extents): &mut (_, _, Extents)| {
            extents.iter().all(|(partition, extent)| {
                bookmarks.get(partition).is_some_and(|it| it.fault.is_none() && it.next >= extent.end)
            })
        };
        while let Some((_, letters, _)) = state.ahead.pop_front_if(is_reached) {
            state.reached = Some(letters);
        }
    }

    /// The letters for which everything that was in the topics when they were made has been read.
    pub fn overdue_letters(&self) -> Option<Letters> {
        self.state().reached
    }

    pub fn behind(&self) -> Duration {
        self.state().ahead.front().map_or(Duration::ZERO, |(since, ..)| since.elapsed())
    }
}
