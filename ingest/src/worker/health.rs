use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use wallet_domain::named_enum;

/// The store and Kafka are asked every second, so this much silence means that a call hangs.
const SILENCE_MAX: Duration = Duration::from_secs(30);

named_enum! {
    pub(super) enum Check {
        Store = "store",
        Kafka = "kafka",
        Partitions = "partitions",
        Posting = "posting",
        Raising = "raising",
        Lease = "lease",
        Notifications = "notifications",
        Copies = "dead-letter-copies",
    }
}

/// What is wrong at the moment. Each change is logged once.
#[derive(Default)]
pub struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    failing: BTreeMap<Check, String>,
    passed_at: BTreeMap<Check, Instant>,
}

const VITAL: [Check; 2] = [Check::Store, Check::Kafka];

impl Health {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn pass(&self, check: Check) {
        let mut state = self.state();
        state.passed_at.insert(check, Instant::now());
        if state.failing.remove(&check).is_some() {
            tracing::info!(check = check.name(), "recovered");
        }
    }

    pub(super) fn fail(&self, check: Check, cause: impl ToString) {
        let cause = cause.to_string();
        if self.state().failing.insert(check, cause.clone()).as_ref() != Some(&cause) {
            tracing::error!(check = check.name(), cause, "not-ready");
        }
    }

    /// Both the store and Kafka have answered at some time.
    pub fn has_started(&self) -> bool {
        let state = self.state();
        VITAL.iter().all(|check| state.passed_at.contains_key(check))
    }

    /// Causes by check. The worker is ready when there are none.
    pub fn problems(&self) -> BTreeMap<&'static str, String> {
        let state = self.state();
        let is_silent = |check: &Check| state.passed_at.get(check).is_none_or(|at| at.elapsed() > SILENCE_MAX);
        let silent = VITAL.into_iter().filter(is_silent).map(|check| (check, "has not answered".into()));
        silent.chain(state.failing.clone()).map(|(check, cause)| (check.name(), cause)).collect()
    }
}
