//! How many requests are served and how many wait, for each party and in all. It is decided before a body is read or
//! a thread is taken. Reads and changes are counted apart, so changes that wait for a lock hold up no read.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use axum::{
    Extension,
    body::HttpBody,
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use kernel_store::CommitMark;
use kernel_values::words;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{
    held_body::{CHUNK_BYTES, holding},
    problem::{Problem, Result},
    tokens::{Caller, Verifier, bearer},
};

const READS_OF_A_PARTY: Limits = Limits { served: 4, admitted: 64, unsent_chunks: 512 };
const CHANGES_OF_A_PARTY: Limits = Limits { served: 3, admitted: 64, unsent_chunks: 128 };
const READS: Limits = Limits { served: 32, admitted: 256, unsent_chunks: 2_048 };
const CHANGES: Limits = Limits { served: 32, admitted: 256, unsent_chunks: 512 };
/// The last places in all are only for requests whose party has a turn free.
const PLACES_RESERVED: usize = 64;
const WAIT_MAX: Duration = Duration::from_secs(30);

struct Limits {
    served: usize,
    /// Served or waiting.
    admitted: usize,
    /// Room for answers that their clients have not yet taken.
    unsent_chunks: usize,
}

struct Queue {
    served: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
    unsent_chunks: Arc<Semaphore>,
}

/// A request's place in a queue, then its turn too, and at last the room for its answer.
struct Ticket {
    queue: Arc<Queue>,
    permits: Vec<OwnedSemaphorePermit>,
}

impl Queue {
    fn new(Limits { served, admitted, unsent_chunks }: Limits) -> Arc<Self> {
        let [served, admitted, unsent_chunks] = [served, admitted, unsent_chunks].map(Semaphore::new).map(Arc::new);
        Arc::new(Self { served, admitted, unsent_chunks })
    }

    fn join(self: &Arc<Self>) -> Option<Ticket> {
        let place = Arc::clone(&self.admitted).try_acquire_owned().ok()?;
        Some(Ticket { queue: Arc::clone(self), permits: vec![place] })
    }
}

impl Ticket {
    async fn wait_for_turn(&mut self) {
        self.permits.extend(Arc::clone(&self.queue.served).acquire_owned().await);
    }

    /// An answer for which there is no room keeps its turn until it has been taken.
    fn swap_turn_for_room(&mut self, chunks: u32) {
        if let Ok(room) = Arc::clone(&self.queue.unsent_chunks).try_acquire_many_owned(chunks) {
            self.permits = vec![room];
        }
    }
}

/// By party, and whether they only read.
type Queues = HashMap<(String, bool), Weak<Queue>>;

/// Every request has it among its extensions.
#[derive(Clone)]
pub struct Admission {
    service: &'static str,
    of_parties: Arc<Mutex<Queues>>,
    reads: Arc<Queue>,
    changes: Arc<Queue>,
}

impl Admission {
    pub(crate) fn new(service: &'static str) -> Self {
        Self { service, of_parties: Arc::default(), reads: Queue::new(READS), changes: Queue::new(CHANGES) }
    }

    pub async fn serve(
        &self,
        party: String,
        only_reads: bool,
        work: impl Future<Output = Response> + Send + 'static,
    ) -> Result<Response> {
        let too_many = || Problem::new(StatusCode::TOO_MANY_REQUESTS, words!("too-many-requests-at-once"));
        let mut own = self.queue_of(party, only_reads).join().ok_or_else(too_many)?;
        let all = if only_reads { &self.reads } else { &self.changes };
        let has_room = own.queue.served.available_permits() > 0 || all.admitted.available_permits() > PLACES_RESERVED;
        let overloaded = || Problem::unavailable(words!("server-is-busy"));
        let mut in_all = all.join().filter(|_| has_room).ok_or_else(overloaded)?;
        let turns = async {
            own.wait_for_turn().await;
            in_all.wait_for_turn().await;
        };
        timeout(WAIT_MAX, turns).await.map_err(|_| Problem::too_slow())?;

        // Work that has begun runs to its end and keeps its turn, also if its client has gone.
        let served = tokio::spawn(async move {
            let response = CommitMark::default().scope(work).await;
            let chunks = response.body().size_hint().lower() / CHUNK_BYTES as u64;
            let chunks = u32::try_from(chunks).unwrap_or(u32::MAX);
            own.swap_turn_for_room(chunks);
            in_all.swap_turn_for_room(chunks);
            response.map(|body| holding(body, (own, in_all)))
        });
        served.await.map_err(Problem::internal)
    }

    fn queue_of(&self, party: String, only_reads: bool) -> Arc<Queue> {
        let mut queues = self.of_parties.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let known = queues.entry((party, only_reads)).or_default();
        let queue = known
            .upgrade()
            .unwrap_or_else(|| Queue::new(if only_reads { READS_OF_A_PARTY } else { CHANGES_OF_A_PARTY }));
        *known = Arc::downgrade(&queue);
        queue
    }
}

/// For an API's routes. It refuses no token: each route does that itself. Requests with none are one party.
pub async fn by_bearer(
    State(verifier): State<Arc<Verifier>>,
    Extension(admission): Extension<Admission>,
    mut request: Request,
    next: Next,
) -> Response {
    // Those files take no work, and anyone could fill the turns that signed downloads share.
    if request.uri().path().starts_with("/docs") {
        return next.run(request).await;
    }
    let caller = match bearer(request.headers()) {
        Some(token) => verifier.verify(token).await.ok(),
        None => None,
    };
    let party = caller.as_ref().map(Caller::party).unwrap_or_default();
    if let Some(caller) = caller {
        request.extensions_mut().insert(caller);
    }
    let only_reads = request.method().is_safe();
    let answer = admission.serve(party, only_reads, next.run(request)).await;
    answer.unwrap_or_else(|problem| problem.response(admission.service))
}
