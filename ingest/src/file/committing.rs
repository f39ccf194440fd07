//! When a file's batches are committed.
//!
//! While more batches wait, they share a transaction. As a rule it updates each balance once. And on SQLite,
//! where a commit writes out every page that has changed, it writes each page of an index of random ids once.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use kernel_messages::dump::FileError;
use kernel_store::StoreError;
use tokio::time::{Instant, sleep};
use wallet_posting::{Delivery, Reader, Uncommitted, Writer, logs_operations};

use super::{spool::Spool, tally::Tally};

/// No further batch joins a transaction of this age. Other writers wait for it, and a worker's lease only for 6 s.
const TRANSACTION_AGE_MAX: Duration = Duration::from_secs(4);
/// Nor one whose messages take this much room, which may be memory.
const SPOOL_BYTES_MAX: u64 = 256 << 20;
/// Long enough for a writer that polls SQLite's lock to find it free.
const PAUSE_AFTER_COMMIT: Duration = Duration::from_millis(4);

pub(super) struct Committer<'w> {
    writer: &'w mut Writer,
    reader: Reader,
    /// Where batches are spooled. `None` if each is committed by itself.
    folder: Option<PathBuf>,
    age_max: Duration,
    open: Option<(Uncommitted, Instant)>,
    /// The batches of the open transaction.
    spool: Spool,
    /// With the open transaction's batches.
    tally: Tally,
    before_transaction: Tally,
}

impl<'w> Committer<'w> {
    pub fn new(writer: &'w mut Writer, reader: Reader, tally: Tally) -> Self {
        let folder = writer.db().store.folder().map_or_else(std::env::temp_dir, Path::to_owned);
        // An operation is logged once it is committed, and that takes its batch in memory.
        let folder = (!logs_operations()).then_some(folder);
        let (open, spool, before_transaction) = Default::default();
        Self { writer, reader, folder, age_max: TRANSACTION_AGE_MAX, open, spool, tally, before_transaction }
    }

    /// The lock is kept only if the batch `is_large` and, once it is written, `another_waits`.
    pub async fn post(
        &mut self,
        batch: &[Delivery],
        is_large: bool,
        another_waits: impl Fn() -> bool,
    ) -> Result<(), FileError> {
        if let Some(folder) = self.folder.clone().filter(|_| is_large || self.open.is_some()) {
            let earlier = self.spool.batches();
            match self.post_with_the_others(batch, &folder, another_waits).await {
                Ok(()) => return Ok(()),
                Err(error) if error.is_outage() => tracing::warn!("{error}; trying again"),
                Err(error) => tracing::debug!("{error}; posting the batches singly"),
            }
            // All of the transaction is lost. One by one, its batches post, or show what is at fault.
            self.tally = std::mem::take(&mut self.before_transaction);
            let unreadable = |error: std::io::Error| FileError::Unreadable {
                name: "a temporary file".into(),
                cause: error.to_string(),
            };
            for messages in std::mem::take(&mut self.spool).into_batches().map_err(unreadable)?.take(earlier) {
                let again: Vec<_> = messages.map_err(unreadable)?.into_iter().map(|it| self.reader.read(it)).collect();
                self.post_alone(&again).await?;
            }
        }
        Ok(self.post_alone(batch).await?)
    }

    /// All that it counts is durable.
    pub async fn finish(mut self) -> Result<Tally, StoreError> {
        if let Some((open, _)) = self.open.take() {
            self.writer.commit_open(open).await?;
        }
        Ok(self.tally)
    }

    async fn post_with_the_others(
        &mut self,
        batch: &[Delivery],
        folder: &Path,
        another_waits: impl Fn() -> bool,
    ) -> Result<(), StoreError> {
        let (open, began) = self.open.take().unzip();
        if open.is_none() {
            self.before_transaction.clone_from(&self.tally);
        }
        let began = began.unwrap_or_else(Instant::now);
        let (written, spooled) = tokio::join!(self.writer.post_uncommitted(open, batch), self.spool.add(folder, batch));
        let (mut open, posted) = written?;
        self.tally.add(posted);
        let has_room = began.elapsed() < self.age_max && spooled.as_ref().is_ok_and(|bytes| *bytes < SPOOL_BYTES_MAX);
        if let Err(error) = spooled {
            tracing::warn!("cannot keep a temporary file in {}, so posting is slower: {error}", folder.display());
            self.folder = None;
        } else if has_room && another_waits() && self.writer.may_put_off_commit(&mut open).await? {
            self.open = Some((open, began));
            return Ok(());
        }
        self.writer.commit_open(open).await?;
        self.spool = Spool::default();
        sleep(PAUSE_AFTER_COMMIT).await;
        Ok(())
    }

    /// Rides out a dropped connection or a quick restart. A longer outage is the caller's to hear of.
    async fn post_alone(&mut self, batch: &[Delivery]) -> Result<(), StoreError> {
        let mut pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(4).build();
        loop {
            match (self.writer.post(batch).await, pauses.next()) {
                (Err(error), Some(pause)) if error.is_outage() => {
                    tracing::warn!("{error}; trying again");
                    sleep(pause).await;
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

    use kernel_store::{Access, Store};
    use platform_fixtures::{Options, Order, Simulation};
    use uuid::Uuid;
    use wallet_journal as journal;
    use wallet_projections::WalletDb;

    use super::*;
    use crate::file::{Format, Input, Summary};

    /// Payouts come first, so letters are made in one batch and woken in another.
    fn history(deals: u64) -> Vec<Delivery> {
        let options = Options { deals, order: Order::PayoutsFirst, duplicates: 5, poison: 5, ..Options::default() };
        let (mut lines, mut deliveries) = (Vec::new(), Vec::new());
        Simulation::new(options).for_each(|event| event.write_line(&mut lines).unwrap());
        let input = Input { name: "history".into(), bytes: Box::new(Cursor::new(lines)) };
        let take = |delivery: Result<_, _>| delivery.map(|it| deliveries.push(it)).is_ok();
        Format::default().read(input, take).unwrap();
        deliveries
    }

    /// Posts the history in ten batches. Returns its counts and facts, and how many were committed before the last batch.
    async fn post(
        deals: u64,
        sql: &str,
        shares_transactions: bool,
        can_spool: bool,
    ) -> ((Summary, u64, Vec<String>), i64) {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}/wallet.db", folder.path().display());
        post_to(
            &url,
            deals,
            sql,
            shares_transactions.then(|| folder.path().join(if can_spool { "" } else { "missing" })),
        )
        .await
    }

    async fn post_to(url: &str, deals: u64, sql: &str, folder: Option<PathBuf>) -> ((Summary, u64, Vec<String>), i64) {
        let db = WalletDb::open(url, Access::Write).await.unwrap();
        let mut tx = db.lock().await.unwrap();
        tx.run(sql).await.unwrap();
        tx.commit().await.unwrap();
        let (mut writer, history) = (Writer::new(db.clone()), history(deals));
        let mut committer = Committer::new(&mut writer, Reader::default(), Tally::default());
        committer.age_max = Duration::MAX;
        committer.folder = folder;
        let mut batches = history.chunks(history.len().div_ceil(10));
        let last = batches.next_back().unwrap();
        for batch in batches {
            committer.post(batch, true, || true).await.unwrap();
        }
        let committed = journal::stated_head(&mut db.begin_read().await.unwrap()).await.unwrap().position;
        committer.post(last, false, || false).await.unwrap();
        let all: Vec<_> = db.projections.iter().collect();
        assert!(
            wallet_projections::verify(&mut db.begin_read().await.unwrap(), &all, &|_, _| {}).await.unwrap().is_clean()
        );
        let records = journal::read(&mut db.begin_read().await.unwrap(), 0, i64::MAX).await.unwrap().into_iter();
        let facts = records.map(|it| it.unwrap().fact).map(|it| format!("{:?} {}", it.draft(), it.origin)).collect();
        ((committer.tally.summary, committer.tally.letters.len(), facts), committed)
    }

    #[tokio::test]
    async fn batches_that_share_a_transaction_post_as_they_would_alone() {
        let (alone, early) = post(60, "", false, true).await;
        assert!(early > 0 && alone.0.duplicates > 0 && alone.1 > 0);
        assert_eq!(post(60, "", true, true).await, (alone.clone(), 0));
        assert_eq!(post(60, "", true, false).await, (alone.clone(), early));
        assert_eq!(post(60, "CREATE TABLE days_shadow (day INTEGER)", true, true).await, (alone, early));
    }

    /// Smaller batches do not leave their balances to the next.
    #[tokio::test]
    async fn balances_that_are_written_only_at_the_commit_decide_as_the_table_would() {
        assert_eq!(post(5_000, "", true, true).await, (post(5_000, "", false, true).await.0, 0));
    }

    #[tokio::test]
    async fn a_batch_that_the_store_refuses_loses_none_of_those_before_it() {
        let refuse = "CREATE TRIGGER unlucky BEFORE INSERT ON facts WHEN NEW.position = 70 AND NEW.amount % 2 = 0
                      BEGIN SELECT RAISE(ABORT, 'unlucky'); END";
        let (alone, _) = post(60, refuse, false, true).await;
        assert_ne!(alone, post(60, "", false, true).await.0);
        assert_eq!(post(60, refuse, true, true).await.0, alone);
    }

    /// A sequence is not rolled back, so the connection ends only once.
    #[tokio::test]
    #[ignore = "needs WALLET_TEST_POSTGRES"]
    async fn a_connection_that_ends_in_a_shared_transaction_loses_none_of_its_batches() {
        let (server, schema) =
            (std::env::var("WALLET_TEST_POSTGRES").unwrap(), format!("t{}", Uuid::new_v4().simple()));
        let run = async |sql: String| {
            let mut tx = Store::connect(&server, Access::Write).await.unwrap().begin().await.unwrap();
            tx.run(&sql).await.unwrap();
            tx.commit().await.unwrap();
        };
        run(format!("CREATE SCHEMA {schema}")).await;
        let end_once = "CREATE SEQUENCE tries;
            CREATE FUNCTION end_once() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN PERFORM pg_terminate_backend(pg_backend_pid()) WHERE nextval('tries') = 1; RETURN NEW; END $$;
            CREATE TRIGGER unlucky BEFORE INSERT ON facts FOR EACH ROW WHEN (NEW.position = 70)
                EXECUTE FUNCTION end_once()";
        let url = format!("{server}{}options=-csearch_path%3D{schema}", if server.contains('?') { '&' } else { '?' });
        let (shared, committed) = post_to(&url, 60, end_once, Some(std::env::temp_dir())).await;
        run(format!("DROP SCHEMA {schema} CASCADE")).await;
        assert!(committed >= 70, "the batches were posted again singly");
        assert_eq!(shared, post(60, "", false, true).await.0);
    }
}
