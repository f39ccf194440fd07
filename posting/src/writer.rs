//! Take the journal's lock, decide a batch in memory, write it in bulk, commit.
//!
//! Nearly every fact touches `PlatformSettlement`, so row locks would put all writers in a line anyway, with one
//! flush to disk each.

use kernel_store::{Halves, Result};
use kernel_values::Phrase;
use wallet_domain::{Code, Refusal};
use wallet_journal::{self as journal, Head};
use wallet_projections::{WalletDb, is_rebuilding};

use crate::{
    Delivery, Input, Posted,
    batch::{Batch, Cache, Uncommitted},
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

    /// Posts deliveries, as a rule in one transaction. After an error, post the same again: the keys make that safe.
    pub async fn post(&mut self, deliveries: &[Delivery]) -> Result<Posted> {
        Ok(self.post_from(deliveries).await?.0)
    }

    /// Also returns those of the inputs that were taken.
    ///
    /// If the store refuses the rows, the batch is halved until the message at fault is alone. That one
    /// becomes a letter.
    pub async fn post_from<'m, I: Input>(&mut self, inputs: &'m [I]) -> Result<(Posted, Vec<&'m I>)> {
        let (mut parts, mut all_posted, mut all_taken) = (Halves::of(inputs), Posted::default(), Vec::new());
        while let Some(part) = parts.take() {
            let not_stored = part.not_stored.as_ref().map(|why| Code::NotStored.because(Phrase::verbatim(why)));
            match self.post_part(part.inputs, not_stored).await {
                Ok((posted, taken)) => {
                    all_posted.append(posted);
                    all_taken.extend(taken);
                }
                Err(error) => parts.failed(part, error)?,
            }
        }
        Ok((all_posted, all_taken))
    }

    async fn post_part<'m, I: Input>(
        &mut self,
        part: &'m [I],
        not_stored: Option<Refusal>,
    ) -> Result<(Posted, Vec<&'m I>)> {
        let mut batch = self.begin().await?;
        batch.not_stored = not_stored;
        let taken = I::take(&mut batch.tx, part).await?;
        let deliveries: Vec<_> = taken.iter().filter_map(|input| input.delivery()).collect();
        let outcomes = batch.deliver(&deliveries).await?;
        let posted = Posted { outcomes, ..self.commit(batch).await? };
        log::outcomes(&deliveries, &posted.outcomes);
        Ok((posted, taken))
    }

    /// Posts deliveries in the transaction that is `open`, or in a new one. Unlike [`Self::post`], it logs nothing.
    pub async fn post_uncommitted(
        &mut self,
        open: Option<Uncommitted>,
        deliveries: &[Delivery],
    ) -> Result<(Uncommitted, Posted)> {
        let mut batch = match open {
            Some(open) => Batch::begin(open).await?,
            None => self.begin().await?,
        };
        let outcomes = batch.deliver(&Vec::from_iter(deliveries)).await?;
        let (open, posted) = batch.write(&self.db).await?;
        Ok((open, Posted { outcomes, ..posted }))
    }

    /// A rebuild could not keep up with commits of more than a batch.
    pub async fn may_put_off_commit(&self, open: &mut Uncommitted) -> Result<bool> {
        Ok(!is_rebuilding(&self.db, &mut open.tx).await?)
    }

    pub async fn commit_open(&mut self, Uncommitted { mut tx, cache, deferred, head }: Uncommitted) -> Result<()> {
        deferred.write(&mut tx).await?;
        match (tx.commit().await, head) {
            (Ok(()), _) => self.cache = cache,
            (Err(_), Some(head)) if self.has_landed(head).await.unwrap_or(false) => {}
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    /// Retries letters whose wait ended with no fact to wake them, because a rebuild corrected a balance.
    pub async fn wake_overlooked(&mut self) -> Result<Posted> {
        let mut batch = self.begin().await?;
        batch.wake_overlooked().await?;
        match self.commit(batch).await {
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

    pub(crate) async fn begin<'m>(&mut self) -> Result<Batch<'m>> {
        let mut tx = self.db.lock().await?;
        journal::mirror::check_not_ahead(&mut tx, self.mirror_end).await?;
        Batch::begin(Uncommitted::new(tx, std::mem::take(&mut self.cache))).await
    }

    pub(crate) async fn commit(&mut self, batch: Batch<'_>) -> Result<Posted> {
        let (open, posted) = batch.write(&self.db).await?;
        self.commit_open(open).await?;
        log::facts(&posted.facts);
        Ok(posted)
    }

    /// A commit can succeed and its reply be lost. Posting again would be safe, but would not count these facts.
    async fn has_landed(&self, head: Head) -> Result<bool> {
        let last = journal::fact_at(&mut *self.db.lock().await?, head.position).await?;
        Ok(last.is_some_and(|record| record.hash == head.hash))
    }
}
