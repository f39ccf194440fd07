//! When a file's batches are committed.
//!
//! A commit on SQLite writes out every page that has changed, and in a large store each fact's random id changes
//! another page of an index. So while more batches wait, they share a transaction.

use std::{path::PathBuf, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use kernel_store::StoreError;
use wallet_posting::{BATCH_WEIGHT_MAX, Delivery, Reader, Uncommitted, Writer, logs_operations};

use super::{FileError, spool::Spool, tally::Tally};

/// Other writers wait for this long: some five seconds.
const TRANSACTION_WEIGHT_MAX: usize = 12 * BATCH_WEIGHT_MAX;

pub(super) struct Committer<'w> {
    writer: &'w mut Writer,
    reader: Reader,
    /// Where batches are spooled. `None` if each is committed by itself.
    folder: Option<PathBuf>,
    open: Option<Uncommitted>,
    /// The batches of the open transaction.
    spool: Spool,
    weight: usize,
    /// With the open transaction's batches.
    pub tally: Tally,
    before_transaction: Tally,
}

impl<'w> Committer<'w> {
    pub fn new(writer: &'w mut Writer, reader: Reader) -> Self {
        // An operation is logged once it is committed, and that takes its batch in memory.
        let folder = writer.books().store.folder().filter(|_| !logs_operations()).map(Into::into);
        let (open, spool, weight, tally, before_transaction) = Default::default();
        Self { writer, reader, folder, open, spool, weight, tally, before_transaction }
    }

    /// The lock is kept only if, once the batch is written, `another_waits`.
    pub async fn post(&mut self, batch: &[Delivery], another_waits: impl Fn() -> bool) -> Result<(), FileError> {
        if self.folder.is_some() {
            if self.post_with_the_others(batch, another_waits).await.is_ok() {
                return Ok(());
            }
            // All of the transaction is lost. One by one, its batches post, or show what is at fault.
            (self.weight, self.tally) = (0, std::mem::take(&mut self.before_transaction));
            let unreadable = |error: std::io::Error| FileError::Unreadable {
                name: "a temporary file".into(),
                cause: error.to_string(),
            };
            for messages in std::mem::take(&mut self.spool).into_batches().map_err(unreadable)? {
                let earlier: Vec<_> =
                    messages.map_err(unreadable)?.into_iter().map(|it| self.reader.read(it)).collect();
                self.post_alone(&earlier).await?;
            }
        }
        Ok(self.post_alone(batch).await?)
    }

    async fn post_with_the_others(
        &mut self,
        batch: &[Delivery],
        another_waits: impl Fn() -> bool,
    ) -> Result<(), StoreError> {
        if self.open.is_none() {
            self.before_transaction.clone_from(&self.tally);
        }
        let (open, posted) = self.writer.post_uncommitted(self.open.take(), batch).await?;
        self.tally.add(posted);
        self.weight += batch.iter().map(Delivery::weight).sum::<usize>();
        let folder = self.folder.as_ref().filter(|_| self.weight < TRANSACTION_WEIGHT_MAX && another_waits());
        if folder.is_some_and(|folder| self.spool.add(folder, batch).is_ok()) {
            self.open = Some(open);
            return Ok(());
        }
        self.writer.commit_all(open).await?;
        (self.spool, self.weight) = Default::default();
        Ok(())
    }

    /// Rides out a dropped connection or a quick restart. A longer outage is the caller's to hear of.
    async fn post_alone(&mut self, batch: &[Delivery]) -> Result<(), StoreError> {
        let mut pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(4).build();
        loop {
            match (self.writer.post(batch).await, pauses.next()) {
                (Err(error), Some(pause)) if error.is_outage() => {
                    tracing::warn!("{error}; trying again");
                    tokio::time::sleep(pause).await;
                }
                (result, _) => return result.map(|posted| self.tally.add(posted)),
            }
        }
    }
}

#[cfg(test)]
#[allow(clippy::unwrap_used)]
mod tests {
    use std::io::Cursor;

    use kernel_store::Access;
    use wallet_fixtures::{Options, Order, Simulation};
    use wallet_journal as journal;
    use wallet_projections::Books;

    use super::*;
    use crate::file::{Format, Input, Summary};

    /// Payouts come first, so letters are made in one batch and woken in another.
    fn history() -> Vec<Delivery> {
        let options = Options { deals: 60, order: Order::PayoutsFirst, duplicates: 5, poison: 5, ..Options::default() };
        let (mut lines, mut deliveries) = (Vec::new(), Vec::new());
        Simulation::new(options).for_each(|event| event.write_line(&mut lines).unwrap());
        let input = Input { name: "history".into(), bytes: Box::new(Cursor::new(lines)) };
        let take = |delivery: Result<_, _>| delivery.map(|it| deliveries.push(it)).is_ok();
        Format::default().read(input, take).unwrap();
        deliveries
    }

    /// Posts the history in ten batches. Returns its counts and facts, and how many were committed before the last batch.
    async fn post(sql: &str, shares_transactions: bool, can_spool: bool) -> ((Summary, u64, Vec<String>), i64) {
        let folder = tempfile::tempdir().unwrap();
        let books =
            Books::open(&format!("sqlite://{}/wallet.db", folder.path().display()), Access::Write).await.unwrap();
        let mut tx = books.lock().await.unwrap();
        tx.run(sql).await.unwrap();
        tx.commit().await.unwrap();
        let (mut writer, history) = (Writer::new(books.clone()), history());
        let mut committer = Committer::new(&mut writer, Reader::default());
        committer.folder = shares_transactions.then(|| folder.path().join(if can_spool { "" } else { "missing" }));
        let mut batches = history.chunks(history.len().div_ceil(10));
        let last = batches.next_back().unwrap();
        for batch in batches {
            committer.post(batch, || true).await.unwrap();
        }
        let committed = journal::stated_head(&mut books.snapshot().await.unwrap()).await.unwrap().position;
        committer.post(last, || false).await.unwrap();
        let records = journal::read(&mut books.snapshot().await.unwrap(), 0, 1_000).await.unwrap().into_iter();
        let facts = records.map(|it| it.unwrap().fact).map(|it| format!("{:?} {}", it.draft(), it.origin)).collect();
        ((committer.tally.summary, committer.tally.letters.len(), facts), committed)
    }

    #[tokio::test]
    async fn batches_that_share_a_transaction_post_as_they_would_alone() {
        let (alone, early) = post("", false, true).await;
        assert!(early > 0 && alone.0.duplicates > 0 && alone.1 > 0);
        assert_eq!(post("", true, true).await, (alone.clone(), 0));
        assert_eq!(post("", true, false).await, (alone, early));
    }

    #[tokio::test]
    async fn a_batch_that_the_store_refuses_loses_none_of_those_before_it() {
        let refuse = "CREATE TRIGGER unlucky BEFORE INSERT ON facts WHEN NEW.position = 70 AND NEW.amount % 2 = 0
                      BEGIN SELECT RAISE(ABORT, 'unlucky'); END";
        let (alone, _) = post(refuse, false, true).await;
        assert_ne!(alone, post("", false, true).await.0);
        assert_eq!(post(refuse, true, true).await.0, alone);
    }
}
