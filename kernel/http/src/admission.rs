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

const READS_OF_A_PARTY: Limits = Limits { served: 8, admitted: 64 };
const CHANGES_OF_A_PARTY: Limits = Limits { served: 3, admitted: 64 };
const IN_ALL: Limits = Limits { served: 32, admitted: 256 };
const WAIT_MAX: Duration = Duration::from_secs(30);
/// Large answers that their clients have not yet taken may fill this many chunks together: 128 MiB.
const UNSENT_CHUNKS_MAX: u32 = 2_048;

struct Limits {
    served: usize,
    /// Served or waiting.
    admitted: usize,
}

struct Queue {
    served: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

/// A request's place in a queue, and then its turn.
struct Ticket {
    queue: Arc<Queue>,
    permits: Vec<OwnedSemaphorePermit>,
}

impl Queue {
    fn new(Limits { served, admitted }: Limits) -> Arc<Self> {
        Arc::new(Self { served: Arc::new(Semaphore::new(served)), admitted: Arc::new(Semaphore::new(admitted)) })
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
    unsent_chunks: Arc<Semaphore>,
}

fn overloaded() -> Problem {
    Problem::unavailable(words!("server-is-busy"))
}

impl Admission {
    pub(crate) fn new(service: &'static str) -> Self {
        Self {
            service,
            of_parties: Arc::default(),
            reads: Queue::new(IN_ALL),
            changes: Queue::new(IN_ALL),
            unsent_chunks: Arc::new(Semaphore::new(UNSENT_CHUNKS_MAX as usize)),
        }
    }

    /// All who have not said who they are share the empty `party`.
    pub async fn serve(
        &self,
        party: String,
        only_reads: bool,
        work: impl Future<Output = Response> + Send + 'static,
    ) -> Result<Response> {
        let too_many = || Problem::new(StatusCode::TOO_MANY_REQUESTS, words!("too-many-requests-at-once"));
        let mut own = self.queue_of(party, only_reads).join().ok_or_else(too_many)?;
        let mut in_all = if only_reads { &self.reads } else { &self.changes }.join().ok_or_else(overloaded)?;
        let turns = async {
            own.wait_for_turn().await;
            in_all.wait_for_turn().await;
        };
        timeout(WAIT_MAX, turns).await.map_err(|_| Problem::too_slow())?;

        // Work that has begun runs to its end and keeps its turn, also if its client has gone.
        let served = tokio::spawn(async move {
            let response = CommitMark::default().scope(work).await;
            drop(in_all);
            (response, own)
        });
        let (response, own) = served.await.map_err(Problem::internal)?;
        let room = self.room_for(&response);
        // What has been done must be told.
        if room.is_none() && only_reads {
            return Err(overloaded());
        }
        Ok(response.map(|body| holding(body, (own, room))))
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

    /// An answer of less than a chunk takes none, and one that is larger than all the room takes half of it.
    fn room_for(&self, response: &Response) -> Option<OwnedSemaphorePermit> {
        let chunks = response.body().size_hint().lower() / CHUNK_BYTES as u64;
        let chunks = u32::try_from(chunks).unwrap_or(u32::MAX).min(UNSENT_CHUNKS_MAX / 2);
        Arc::clone(&self.unsent_chunks).try_acquire_many_owned(chunks).ok()
    }
}

/// For an API's routes. It refuses no token: each route does that itself.
pub async fn by_bearer(
    State(verifier): State<Arc<Verifier>>,
    Extension(admission): Extension<Admission>,
    mut request: Request,
    next: Next,
) -> Response {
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
