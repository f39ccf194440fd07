//! Several batches in one transaction.

use kernel_store::{Locked, Result};

use crate::{
    Delivery, Posted, Writer,
    batch::{Batch, Cache, Written},
};

/// A transaction that holds the journal's lock. All that was posted in it is lost if it is dropped, as after any error.
pub struct Uncommitted {
    tx: Locked,
    cache: Cache,
}

impl Writer {
    /// Posts deliveries in the transaction that is `open`, or in a new one. Unlike [`Self::post`], it logs nothing.
    pub async fn post_uncommitted(
        &mut self,
        open: Option<Uncommitted>,
        deliveries: &[Delivery],
    ) -> Result<(Uncommitted, Posted)> {
        let mut batch = match open {
            Some(Uncommitted { tx, cache }) => Batch::begin(tx, cache).await?,
            None => self.begin().await?,
        };
        let outcomes = batch.deliver(&Vec::from_iter(deliveries)).await?;
        let Written { tx, posted, cache, .. } = batch.write(self.books()).await?;
        Ok((Uncommitted { tx, cache }, Posted { outcomes, ..posted }))
    }

    pub async fn commit_all(&mut self, Uncommitted { tx, cache }: Uncommitted) -> Result<()> {
        tx.commit().await.map(|()| self.cache = cache)
    }
}
