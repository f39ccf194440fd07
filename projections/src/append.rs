//! Writing new facts to the journal, and what they change to the projections.

use std::sync::Arc;

use kernel_store::{Locked, Result};
use tokio::task::spawn_blocking;
use wallet_domain::Booked;
use wallet_journal::{self as journal, Chain};

use crate::{
    Projection, WalletDb,
    fold::{Fold, finished},
};

/// Most of the projections' rows wait for a flush. A balance is then updated once, however many parts have changed it,
/// and the page of an account's latest entries is visited once.
#[must_use = "it must be flushed before the commit"]
pub struct Appender {
    pub chain: Chain,
    folds: Vec<Fold>,
}

impl Appender {
    pub fn new(db: &WalletDb, chain: Chain) -> Self {
        Self { chain, folds: db.projections.iter().map(Fold::new).collect() }
    }

    /// The facts must continue the chain.
    pub async fn append(&mut self, tx: &mut Locked, facts: Vec<Booked>) -> Result<()> {
        if facts.is_empty() {
            return Ok(());
        }
        let facts = Arc::new(facts);
        let to_fold = Arc::clone(&facts);
        let mut folds = std::mem::take(&mut self.folds);
        // On another thread, so that the store writes the journal's rows meanwhile.
        let folding = spawn_blocking(move || {
            folds.iter_mut().for_each(|fold| fold.add(&to_fold));
            folds
        });
        self.chain = journal::append(tx, self.chain, &facts).await?;
        self.folds = finished(folding).await;
        self.write(tx, Projection::is_keyed_by_position).await
    }

    /// Brings every projection up to the chain's end.
    pub async fn flush(&mut self, tx: &mut Locked) -> Result<()> {
        self.write(tx, |_| true).await
    }

    async fn write(&mut self, tx: &mut Locked, is_due: fn(&Projection) -> bool) -> Result<()> {
        for fold in self.folds.iter_mut().filter(|fold| is_due(fold.projection)) {
            let due = std::mem::replace(fold, Fold::new(fold.projection));
            due.write(tx, due.projection.name).await?;
        }
        Ok(())
    }
}
