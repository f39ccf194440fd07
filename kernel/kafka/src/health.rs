use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use backon::{BackoffBuilder, ExponentialBuilder};

use crate::Result;

/// The store and Kafka are asked every second, so this much silence means that a call hangs.
const SILENCE_MAX: Duration = Duration::from_secs(30);

/// A part of a worker that can fail by itself, as `/health/ready` names it.
pub type Check = &'static str;

pub const STORE: Check = "store";
pub const KAFKA: Check = "kafka";
pub(crate) const PARTITIONS: Check = "partitions";
pub(crate) const LEASE: Check = "lease";

/// What is wrong at the moment. Each change is logged once.
#[derive(Default)]
pub struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    failing: BTreeMap<Check, String>,
    passed_at: BTreeMap<Check, Instant>,
    /// Why each optional topic is not being read.
    unread: BTreeMap<String, String>,
}

const VITAL: [Check; 2] = [STORE, KAFKA];

impl Health {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pass(&self, check: Check) {
        let mut state = self.state();
        state.passed_at.insert(check, Instant::now());
        if state.failing.remove(&check).is_some() {
            tracing::info!(check, "recovered");
        }
    }

    pub fn fail(&self, check: Check, cause: impl ToString) {
        let cause = cause.to_string();
        if self.state().failing.insert(check, cause.clone()).as_ref() != Some(&cause) {
            tracing::error!(check, cause, "not-ready");
        }
    }

    /// No cause means that it is being read.
    pub(crate) fn note_optional(&self, topic: &str, causes: &[String]) {
        let (cause, mut state) = (causes.join("; "), self.state());
        if causes.is_empty() {
            state.unread.remove(topic).inspect(|_| tracing::info!(topic, "recovered"));
        } else if state.unread.insert(topic.into(), cause.clone()).as_ref() != Some(&cause) {
            tracing::error!(topic, cause, "topic-unread");
        }
    }

    pub fn unread_topics(&self) -> usize {
        self.state().unread.len()
    }

    /// Tries until it works, not ready meanwhile. An outage is never a reason to refuse a message.
    pub async fn retry<T>(&self, check: Check, mut attempt: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        const LONGEST_PAUSE: Duration = Duration::from_secs(10);
        let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_delay(LONGEST_PAUSE);
        let mut pauses = pauses.without_max_times().build();
        loop {
            match attempt().await {
                Err(error) if !error.needs_a_person() => self.fail(check, error),
                result => return result.inspect(|_| self.pass(check)),
            }
            tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE)).await;
        }
    }

    /// Both the store and Kafka have answered at some time.
    pub fn has_started(&self) -> bool {
        let state = self.state();
        VITAL.iter().all(|check| state.passed_at.contains_key(check))
    }

    /// Causes by check. The worker is ready when there are none.
    pub fn problems(&self) -> BTreeMap<Check, String> {
        let state = self.state();
        let is_silent = |check: &Check| state.passed_at.get(check).is_none_or(|at| at.elapsed() > SILENCE_MAX);
        let silent = VITAL.into_iter().filter(is_silent).map(|check| (check, "has not answered".into()));
        silent.chain(state.failing.clone()).collect()
    }
}
