//! Writing the pages' own tables.

use std::time::Duration;

use kernel_http::{problem::Result, server::apart};
use kernel_store::{CommitMark, Store, Tx};

pub(crate) const SECOND_MICROS: i64 = 1_000_000;
pub(crate) const STORE_TIME_MAX: Duration = Duration::from_secs(60);

/// `work` is given the time, in microseconds.
pub(crate) async fn write<T: Send + 'static>(
    store: &Store,
    work: impl AsyncFnOnce(&mut Tx, i64) -> kernel_store::Result<T> + Send + 'static,
) -> Result<T> {
    let store = store.clone();
    let committed = apart(STORE_TIME_MAX, async move || {
        let mut tx = store.begin().await?;
        let now = tx.now().await?.micros();
        let done = work(&mut tx, now).await?;
        Ok(tx.commit().await.map(|()| done)?)
    });
    // This is no part of what the person has asked to be done.
    CommitMark::default().scope(committed).await
}
