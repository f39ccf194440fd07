//! Take the journal's lock, decide a batch in memory, write it in bulk, commit.
//!
//! Nearly every fact touches `PlatformSettlement`, so row locks would put all writers in a line anyway, with one
//! flush to disk each.

use kernel_store::Result;
use wallet_journal::{self as journal, Head};
use wallet_projections::WalletDb;

use crate::{
    Posted,
    batch::{Batch, Cache, Written},
    letters::upgrade,
    log,
};

pub struct Writer {
    db: WalletDb,
    cache: Cache,
    /// Where the mirror is known to end. Nothing is posted to a journal that is shorter.
    pub mirror_end: i64,
}

impl Writer {
    pub fn new(db: WalletDb) -> Self {
        Self { db, cache: Cache::default(), mirror_end: 0 }
    }

    pub fn db(&self) -> &WalletDb {
        &self.db
    }

    /// Takes the journal's lock.
    pub async fn begin(&mut self) -> Result<Batch> {
        let mut tx = self.db.lock().await?;
        journal::mirror::check_not_ahead(&mut tx, self.mirror_end).await?;
        Batch::begin(&self.db, tx, std::mem::take(&mut self.cache)).await
    }

    /// After an error, post the same again: the keys make that safe.
    pub async fn commit(&mut self, batch: Batch) -> Result<Posted> {
        let Written { tx, head, cache, posted } = batch.write().await?;
        match tx.commit().await {
            Ok(()) => self.cache = cache,
            Err(_) if !posted.facts.is_empty() && self.has_landed(head).await.unwrap_or(false) => {}
            Err(error) => return Err(error),
        }
        Ok(posted)
    }

    pub(crate) async fn commit_and_log(&mut self, batch: Batch) -> Result<Posted> {
        let posted = self.commit(batch).await?;
        posted.facts.iter().for_each(|fact| log::posted(fact));
        Ok(posted)
    }

    /// Retries letters whose wait ended with no fact to wake them, because a rebuild corrected a balance.
    pub async fn wake_overlooked(&mut self) -> Result<Posted> {
        let mut batch = self.begin().await?;
        batch.wake_overlooked().await?;
        match self.commit_and_log(batch).await {
            Err(error) if error.blames_the_rows() => {
                tracing::error!("letters that are covered go on waiting: {error}");
                Ok(Posted::default())
            }
            result => result,
        }
    }

    /// Finishes a migration, once the projections are current.
    pub async fn upgrade_letters(&mut self) -> Result<()> {
        let mut tx = self.db.lock().await?;
        upgrade::if_asked(&mut tx).await?;
        tx.commit().await
    }

    /// A commit can succeed and its reply be lost. Posting again would be safe, but would not count these facts.
    async fn has_landed(&self, head: Head) -> Result<bool> {
        let last = journal::fact_at(&mut *self.db.lock().await?, head.position).await?;
        Ok(last.is_some_and(|record| record.hash == head.hash))
    }
}
