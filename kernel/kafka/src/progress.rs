//! Where the topics ended at past moments, and which of those moments the consumer has caught up with.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use kernel_store::offsets::{Bookmarks, Extents};

/// While this many are not reached, newer ones are left out. That can only delay a milestone.
const MILESTONES_MAX: usize = 600;

/// A milestone is whatever the service wants to know again once all that was then in the topics has been read.
pub struct Progress<M>(Mutex<State<M>>);

struct State<M> {
    ahead: VecDeque<(Instant, M, Extents)>,
    reached: Option<M>,
}

impl<M> Default for Progress<M> {
    fn default() -> Self {
        Self(Mutex::new(State { ahead: VecDeque::new(), reached: None }))
    }
}

impl<M: Copy> Progress<M> {
    fn state(&self) -> MutexGuard<'_, State<M>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `extents` are of all the topics, and were asked for after `milestone` was read.
    pub(crate) fn note(&self, milestone: M, extents: Extents, bookmarks: &Bookmarks) {
        let mut state = self.state();
        // A topic made anew may never grow to where the old one ended.
        let still_exists = |(_, _, old): &(_, _, Extents)| {
            old.iter().all(|(partition, old)| extents.get(partition).is_some_and(|now| now.end >= old.end))
        };
        state.ahead.retain(still_exists);
        if state.ahead.len() < MILESTONES_MAX {
            state.ahead.push_back((Instant::now(), milestone, extents));
        }
        let is_reached = |(_, _, extents): &mut (_, _, Extents)| {
            extents.iter().all(|(partition, extent)| {
                bookmarks.get(partition).is_some_and(|it| it.fault.is_none() && it.next >= extent.end)
            })
        };
        while let Some((_, milestone, _)) = state.ahead.pop_front_if(is_reached) {
            state.reached = Some(milestone);
        }
    }

    pub fn reached(&self) -> Option<M> {
        self.state().reached
    }

    pub fn behind(&self) -> Duration {
        self.state().ahead.front().map_or(Duration::ZERO, |(since, ..)| since.elapsed())
    }
}
