//! The worker: several duties that run side by side, each trying again by itself when the store or Kafka fails.

mod copies;
mod health;
mod lease;
mod metrics;
mod mirroring;
mod notifications;
mod posting;
mod progress;
mod raising;
mod spans;
mod steward;

use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use tokio::{runtime::Handle, sync::Notify, task::JoinSet};
use tokio_util::sync::CancellationToken;
use wallet_domain::Timestamp;
use wallet_journal::{StoreError, mirror::Stream, store::Access};
use wallet_projections::Books;

pub use self::health::Health;
use self::{health::Check, progress::Progress};
use crate::{
    intake::Intake,
    kafka::{self, Consumed, Error, Result},
    wire::Reader,
};

/// Whatever has not ended by then is abandoned, which loses nothing.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(8);

pub struct Worker {
    pub store_url: String,
    pub kafka: kafka::Settings,
    pub reader: Reader,
    /// How long a letter may wait before it is raised.
    pub grace: Duration,
    /// `None` publishes nothing.
    pub publishing: Option<Publishing>,
    pub exports_spans: bool,
}

pub struct Publishing {
    pub topic: String,
    /// Facts that occurred earlier are passed over.
    pub notify_from: Option<Timestamp>,
}

/// What the duties share.
struct Shift {
    worker: Worker,
    books: Books,
    health: Arc<Health>,
    intake: Arc<Intake<Consumed>>,
    progress: Progress,
    /// Saves the publisher its wait for the next look at the journal.
    posted: Notify,
    stop: CancellationToken,
}

impl Worker {
    /// Runs until `stop`, or until something is wrong that no retry can mend.
    pub async fn run(self, mirror: Option<Stream>, health: Arc<Health>, stop: CancellationToken) -> Result<()> {
        metrics::describe();
        if self.publishing.is_some() {
            // A wrong setting must not wait to be found until this worker takes over.
            kafka::Producer::new(&self.kafka.connection, true)?;
        }
        let open = async || Ok(Books::open(&self.store_url, Access::Write).await?);
        let Some(books) = stop.run_until_cancelled(persist(&health, Check::Store, open)).await.transpose()? else {
            return Ok(());
        };
        let (intake, progress, posted) = (Arc::new(Intake::new()), Progress::default(), Notify::new());
        let shift = Arc::new(Shift { worker: self, books, health, intake, progress, posted, stop: stop.clone() });

        let mut duties = JoinSet::new();
        shift.start(&mut duties, steward::run);
        shift.start(&mut duties, posting::run);
        shift.start(&mut duties, raising::run);
        shift.start(&mut duties, lease::run);
        if let Some(stream) = mirror {
            shift.start(&mut duties, async |shift| mirroring::run(shift, stream).await);
        }
        let first = stop.run_until_cancelled(duties.join_next()).await.flatten();
        stop.cancel();
        let finish = async {
            while duties.join_next().await.is_some() {}
            shift.books.store.close().await;
        };
        tokio::time::timeout(SHUTDOWN_PATIENCE, finish).await.ok();
        first.map_or(Ok(()), |ended| ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())))
    }
}

impl Shift {
    /// A thread for each duty, since calls to Kafka block and deciding a batch takes a while.
    fn start(
        self: &Arc<Self>,
        duties: &mut JoinSet<Result<()>>,
        duty: impl AsyncFnOnce(&Self) -> Result<()> + Send + 'static,
    ) {
        let shift = Arc::clone(self);
        duties.spawn_blocking(move || Handle::current().block_on(duty(&shift)));
    }

    /// Runs work that is safe to break off at any point, until the worker stops.
    async fn until_stopped(&self, work: impl Future<Output = Result<()>>) -> Result<()> {
        self.stop.run_until_cancelled(work).await.unwrap_or(Ok(()))
    }
}

fn needs_a_person(error: &Error) -> bool {
    use StoreError::{Damaged, Newer, Outdated, Url};
    matches!(error, Error::Setting(_) | Error::Store(Url(_) | Outdated(_) | Newer(_) | Damaged(_)))
}

/// Tries until it works, not ready meanwhile. An outage is never a reason to refuse a message.
async fn persist<T>(health: &Health, check: Check, mut attempt: impl AsyncFnMut() -> Result<T>) -> Result<T> {
    const LONGEST_PAUSE: Duration = Duration::from_secs(10);
    let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_delay(LONGEST_PAUSE);
    let mut pauses = pauses.without_max_times().build();
    loop {
        match attempt().await {
            Err(error) if !needs_a_person(&error) => health.fail(check, error),
            result => return result.inspect(|_| health.pass(check)),
        }
        tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE)).await;
    }
}
