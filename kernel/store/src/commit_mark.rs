//! Whether some piece of work has begun a commit. Until it has, giving it up leaves nothing done.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

tokio::task_local! {
    static CURRENT: CommitMark;
}

#[derive(Clone, Default)]
pub struct CommitMark(Arc<AtomicBool>);

impl CommitMark {
    /// That of the work under way. Outside any, it is one that nobody else sees.
    pub fn current() -> Self {
        CURRENT.try_get().unwrap_or_default()
    }

    /// Each commit that `work` begins sets this mark.
    pub fn scope<T>(self, work: impl Future<Output = T>) -> impl Future<Output = T> {
        CURRENT.scope(self, work)
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    pub(crate) fn set(&self) {
        self.0.store(true, Ordering::Release);
    }
}
