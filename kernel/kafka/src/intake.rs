//! The bounded queue between the threads that read messages and the writer.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::Notify;

pub struct Intake<T> {
    capacity: usize,
    state: Mutex<State<T>>,
    room: Condvar,
    arrival: Notify,
}

struct State<T> {
    queued: Vec<T>,
    weight: usize,
    closed: bool,
}

impl<T> Intake<T> {
    /// It is full once what is queued weighs `capacity`.
    pub fn new(capacity: usize) -> Self {
        let state = Mutex::new(State { queued: Vec::new(), weight: 0, closed: false });
        Self { capacity, state, room: Condvar::new(), arrival: Notify::new() }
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
        state.queued.push(item);
        state.weight += weight;
        if state.queued.len() == 1 {
            self.arrival.notify_one();
        }
    }

    /// What is queued can still be taken.
    pub fn close(&self) {
        self.state().closed = true;
        self.room.notify_all();
        self.arrival.notify_one();
    }

    /// Everything that is queued, as soon as there is anything. `None` once closed and empty.
    pub async fn take(&self) -> Option<Vec<T>> {
        loop {
            {
                let mut state = self.state();
                if !state.queued.is_empty() {
                    state.weight = 0;
                    self.room.notify_all();
                    let room = Vec::with_capacity(state.queued.len());
                    return Some(std::mem::replace(&mut state.queued, room));
                }
                if state.closed {
                    return None;
                }
            }
            self.arrival.notified().await;
        }
    }
}
