//! Publishing what the store holds past a cursor, at least once and in order, by whichever worker has the lease.

use std::time::Duration;

use kernel_store::{Database, ReadTx, Tx, values};
use tokio::{sync::Mutex, time::sleep};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{
    Connection, Error, Outgoing, Producer, Result,
    delivery::Delivery,
    health::{Check, Health, LEASE},
    lease::Lease,
};

const RETRY_PAUSE: Duration = Duration::from_secs(2);
/// Positions published while the store is too busy to move the cursor. A crash repeats them.
const UNRECORDED_MAX: i64 = 100_000;
/// After a page of fewer positions, there is seldom another to read ahead.
const BACKLOG_PAGE_MIN: i64 = 500;

/// What is to be published, in the order of its positions.
pub trait Outbox {
    type Page;

    /// What follows a position, with the last position in it. `None` if nothing does.
    fn read(&self, tx: &mut ReadTx, after: i64) -> impl Future<Output = Result<Option<(Self::Page, i64)>>>;
    /// Gives each of its messages, always in the same order, and each with a Guid of its own for `MessageId`.
    fn messages(&self, page: &Self::Page, each: &mut dyn FnMut(Outgoing<'_>));
    /// Kafka has taken this many messages.
    fn confirmed(&self, messages: usize);
    /// What the page adds to the count that is given to `passed`.
    fn count(&self, _page: &Self::Page) -> i64 {
        0
    }
    /// Runs in the transaction that moves the cursor past some pages, all of whose messages Kafka has.
    fn passed(&self, _tx: &mut Tx, _count: i64) -> impl Future<Output = Result<()>> {
        async { Ok(()) }
    }
    /// Returns when it is worth looking again.
    fn wait(&self) -> impl Future<Output = ()>;
}

pub struct Publisher<'a, D> {
    lease: Lease<'a, D>,
    connection: &'a Connection,
    health: &'a Health,
    /// Told of each attempt that failed or stalled.
    on_error: fn(),
    /// It outlives an attempt that fails.
    delivery: Mutex<Delivery>,
}

impl<'a, D: Database> Publisher<'a, D> {
    pub fn new(database: &'a D, connection: &'a Connection, health: &'a Health, on_error: fn()) -> Self {
        Self {
            lease: Lease { database, holder: Uuid::new_v4() },
            connection,
            health,
            on_error,
            delivery: Mutex::new(Delivery::new()),
        }
    }

    /// Runs `work` whenever this worker has the lease, until `stop`. Its `checks` pass while another worker has it.
    pub async fn lead(&self, checks: &[Check], work: impl AsyncFn() -> Error, stop: &CancellationToken) -> Result<()> {
        let terms = async {
            loop {
                self.health.retry(LEASE, async || Ok(self.lease.acquire(self.health).await?)).await?;
                tracing::info!("publishing");
                tokio::select! {
                    () = self.lease.keep() => tracing::warn!("no longer publishing: the lease was not renewed"),
                    error = work() => return Err(error),
                }
                checks.iter().for_each(|check| self.health.pass(check));
            }
        };
        let result = stop.run_until_cancelled(terms).await;
        self.lease.release().await;
        result.unwrap_or(Ok(()))
    }

    /// After an error, starts again from what the store says has been published. Returns one that needs a person.
    pub async fn restarting(&self, check: Check, publish: impl AsyncFn() -> Result<()>) -> Error {
        loop {
            match publish().await {
                Err(error) if error.needs_a_person() => return error,
                Err(error @ Error::BatchTooLarge) => tracing::warn!("{error}"),
                Err(error) => self.report(check, error),
                Ok(()) => {}
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    /// What to do when the broker is slow to answer: say so, and go on waiting.
    pub fn keep_waiting(&self, check: Check) -> impl Fn(Error) -> Result<()> {
        move |delay| {
            self.report(check, delay);
            Ok(())
        }
    }

    fn report(&self, check: Check, error: Error) {
        (self.on_error)();
        self.health.fail(check, error);
    }

    /// Returns when the cursor is no longer this worker's to move.
    pub async fn publish(&self, check: Check, topics: &[&str], outbox: &impl Outbox) -> Result<()> {
        let Lease { database, holder } = self.lease;
        let mut delivery = self.delivery.lock().await;
        let producer = Producer::in_batches_of(delivery.batch_bytes, self.connection)?;
        for topic in topics {
            producer.find(topic).await?;
        }
        let mut ahead = None;
        loop {
            let cursor = database.begin_read().await?.fetch_one("SELECT position FROM publisher", &[]).await?.get(0)?;
            let mut published = Published { cursor, last: cursor, count: 0 };
            let sent = self.send_pages(check, outbox, (&producer, &mut delivery), &mut published, &mut ahead).await;
            if published.last > cursor {
                let mut tx = database.store().begin().await?;
                let advance = "UPDATE publisher SET position = $1 WHERE position = $2 AND lease_holder = $3";
                if tx.execute(advance, &values![published.last, cursor, holder]).await? == 0 {
                    return sent;
                }
                outbox.passed(&mut tx, published.count).await?;
                tx.commit().await?;
            }
            sent?;
            let is_idle = published.last == cursor;
            delivery.cursor_is_at(published.last, is_idle);
            self.health.pass(check);
            if is_idle {
                outbox.wait().await;
            }
        }
    }

    /// One page, and more for as long as moving the cursor would mean waiting for a writer.
    async fn send_pages<O: Outbox>(
        &self,
        check: Check,
        outbox: &O,
        (producer, delivery): (&Producer, &mut Delivery),
        published: &mut Published,
        ahead: &mut Option<Page<O>>,
    ) -> Result<()> {
        let database = self.lease.database;
        loop {
            let next = match ahead.take().filter(|page| page.after == published.last) {
                None => self.read(outbox, published.last).await?,
                page => page,
            };
            let Some(Page { last, contents, .. }) = next else { return Ok(()) };
            delivery.reaches(last);
            let messages = |each: &mut dyn FnMut(Outgoing<'_>)| outbox.messages(&contents, each);
            let on_delay = self.keep_waiting(check);
            let delivering = delivery.deliver((producer, self.connection), &messages, &on_delay);
            let reading_ahead = async {
                if last - published.last >= BACKLOG_PAGE_MIN {
                    // A page that cannot be read now is read again in its turn.
                    *ahead = self.read(outbox, last).await.unwrap_or_default();
                }
            };
            let (confirmed, ()) = tokio::join!(delivering, reading_ahead);
            outbox.confirmed(confirmed?);
            published.last = last;
            published.count += outbox.count(&contents);
            if !database.store().is_busy() || last - published.cursor >= UNRECORDED_MAX {
                return Ok(());
            }
        }
    }

    async fn read<O: Outbox>(&self, outbox: &O, after: i64) -> Result<Option<Page<O>>> {
        let found = outbox.read(&mut self.lease.database.begin_read().await?, after).await?;
        Ok(found.map(|(contents, last)| Page { after, last, contents }))
    }
}

/// The next one is read while Kafka answers.
struct Page<O: Outbox> {
    after: i64,
    last: i64,
    contents: O::Page,
}

/// What Kafka has past the stored cursor.
struct Published {
    cursor: i64,
    last: i64,
    count: i64,
}
