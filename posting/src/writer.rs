//! Take the journal's lock, decide a batch in memory, write it in bulk, commit.
//!
//! Nearly every fact touches `PlatformSettlement`, so row locks would put all writers in a line anyway, with one
//! flush to disk each.

use kernel_store::{Locked, Result};
use wallet_journal::{self as journal, Head};
use wallet_projections::Books;

use crate::{
    Delivery, Posted,
    batch::{Batch, Cache, Written},
    log,
};

pub struct Writer {
    books: Books,
    cache: Cache,
}

impl Writer {
    pub fn new(books: Books) -> Self {
        Self { books, cache: Cache::default() }
    }

    pub fn books(&self) -> &Books {
        &self.books
    }

    /// Posts deliveries in one transaction. After an error, post the same again: the keys make that safe.
    pub async fn post(&mut self, deliveries: &[Delivery]) -> Result<Posted> {
        self.post_chosen(async |_| Ok(deliveries.iter().collect())).await
    }

    /// Posts what `choose` picks once the lock is held. What it writes, such as offsets, commits with the facts.
    pub async fn post_chosen<'m>(
        &mut self,
        choose: impl AsyncFnOnce(&mut Locked) -> Result<Vec<&'m Delivery>>,
    ) -> Result<Posted> {
        let mut batch = self.begin().await?;
        let deliveries = choose(&mut batch.tx).await?;
        let outcomes = batch.deliver(&deliveries).await?;
        let posted = Posted { outcomes, ..self.commit(batch).await? };
        log::outcomes(&deliveries, &posted.outcomes);
        Ok(posted)
    }

    /// Retries letters whose wait ended with no fact to wake them, because a rebuild corrected a balance.
    pub async fn wake_overlooked(&mut self) -> Result<Posted> {
        let mut batch = self.begin().await?;
        batch.wake_overlooked().await?;
        self.commit(batch).await
    }

    pub(crate) async fn begin<'m>(&mut self) -> Result<Batch<'m>> {
        Batch::begin(self.books.lock().await?, std::mem::take(&mut self.cache)).await
    }

    pub(crate) async fn commit(&mut self, batch: Batch<'_>) -> Result<Posted> {
        let Written { tx, head, posted, cache } = batch.write(&self.books).await?;
        match tx.commit().await {
            Ok(()) => self.cache = cache,
            Err(_) if !posted.facts.is_empty() && self.has_landed(head).await.unwrap_or(false) => {}
            Err(error) => return Err(error),
        }
        log::facts(&posted.facts);
        Ok(posted)
    }

    /// A commit can succeed and its reply be lost. Posting again would be safe, but would not count these facts.
    async fn has_landed(&self, head: Head) -> Result<bool> {
        let last = journal::fact_at(&mut *self.books.lock().await?, head.position).await?;
        Ok(last.is_some_and(|record| record.hash == head.hash))
    }
}
