//! The bounded queue between the threads that read messages and the writer.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::Notify;

pub struct Intake<T> {
    part_weight: usize,
    capacity: usize,
    state: Mutex<State<T>>,
    room: Condvar,
    arrival: Notify,
}

struct State<T> {
    /// Each with its weight.
    parts: VecDeque<(usize, Vec<T>)>,
    weight: usize,
    closed: bool,
}

impl<T> Intake<T> {
    /// What is queued is taken in parts of about `part_weight`. It is full once it weighs as much as so many `parts`.
    pub fn new(part_weight: usize, parts: usize) -> Self {
        let state = Mutex::new(State { parts: VecDeque::new(), weight: 0, closed: false });
        Self { part_weight, capacity: part_weight * parts, state, room: Condvar::new(), arrival: Notify::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn weight(&self) -> usize {
        self.state().weight
    }

    /// Blocks while the queue is full, for at most `patience`. Says whether it is open and has room.
    pub fn wait_for_room(&self, patience: Duration) -> bool {
        let is_full = |state: &mut State<T>| state.weight >= self.capacity && !state.closed;
        let waited = self.room.wait_timeout_while(self.state(), patience, is_full);
        let (state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        !wait.timed_out() && !state.closed
    }

    pub fn push(&self, weight: usize, item: T) {
        let mut state = self.state();
        state.weight += weight;
        match state.parts.back_mut().filter(|(of_part, _)| *of_part < self.part_weight) {
            Some((of_part, items)) => {
                *of_part += weight;
                items.push(item);
            }
            None => {
                state.parts.push_back((weight, vec![item]));
                self.arrival.notify_one();
            }
        }
    }

    /// What is queued can still be taken.
    pub fn close(&self) {
        self.state().closed = true;
        self.room.notify_all();
        self.arrival.notify_one();
    }

    /// The first part, as soon as there is anything. `None` once closed and empty.
    pub async fn take(&self) -> Option<Vec<T>> {
        loop {
            {
                let mut state = self.state();
                if let Some((weight, items)) = state.parts.pop_front() {
                    state.weight -= weight;
                    self.room.notify_all();
                    return Some(items);
                }
                if state.closed {
                    return None;
                }
            }
            self.arrival.notified().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn it_gives_parts_in_order_and_has_room_again_after_each() {
        let intake = Intake::new(10, 2);
        [6, 6, 30, 1, 2].into_iter().for_each(|weight| intake.push(weight, weight));
        assert_eq!(intake.take().await, Some(vec![6, 6]));
        assert!(!intake.wait_for_room(Duration::ZERO));
        assert_eq!(intake.take().await, Some(vec![30]));
        assert!(intake.wait_for_room(Duration::ZERO));
        intake.close();
        assert_eq!([intake.take().await, intake.take().await], [Some(vec![1, 2]), None]);
    }
}
