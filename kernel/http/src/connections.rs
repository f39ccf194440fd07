//! Accepting connections. A client that is silent, or that stops reading, cannot keep others out.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    Router,
    http::{HeaderValue, header},
};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use socket2::SockRef;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{Notify, OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use crate::held_body::holding;

/// Of the usual 1,024 descriptors, it leaves the rest to the store and to files.
const CONNECTIONS_MAX: usize = 768;
const BACKLOG: i32 = 4_096;
const HEAD_BYTES_MAX: usize = 128 << 10;
const HEAD_TIME_MAX: Duration = Duration::from_secs(30);
const WRITE_SILENCE_MAX: Duration = Duration::from_secs(15);
/// When there is no room, a connection is closed that has had no request for this long.
const IDLE_TIME_WHEN_FULL: Duration = Duration::from_millis(500);
const ROOM_PATIENCE: Duration = Duration::from_millis(20);
const WARNING_PERIOD: Duration = Duration::from_secs(60);

/// Runs until `stop`, and then lets requests finish.
pub async fn serve(listener: TcpListener, router: Router, stop: CancellationToken) {
    // With the usual 128, a burst would make the system drop connections, and their clients wait a second.
    SockRef::from(&listener).listen(BACKLOG).ok();
    let room = Arc::new(Semaphore::new(CONNECTIONS_MAX));
    let mut acceptor = Acceptor { listener, room, full: Arc::default(), warned_at: None };
    let connections = GracefulShutdown::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME_MAX).max_buf_size(HEAD_BYTES_MAX);

    while let Some((socket, place)) = stop.run_until_cancelled(acceptor.accept()).await {
        socket.set_nodelay(true).ok();
        let mut socket = TimeoutStream::new(socket);
        socket.set_write_timeout(Some(WRITE_SILENCE_MAX));

        let activity = Activity::new();
        let routes = TowerToHyperService::new(router.clone());
        let of_requests = activity.clone();
        let room = Arc::clone(&acceptor.room);
        let service = service_fn(move |request| {
            let busy = of_requests.begin();
            let answer = routes.call(request);
            let is_full = room.available_permits() == 0;
            async move {
                let Ok(mut response) = answer.await;
                // Or clients that keep asking would never give up their places.
                if is_full {
                    response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
                }
                Ok::<_, Infallible>(response.map(|body| holding(body, busy)))
            }
        });
        let connection = connections.watch(http.serve_connection(TokioIo::new(Box::pin(socket)), service));
        let full = Arc::clone(&acceptor.full);
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = connection => {}
                () = activity.until_idle_when(&full) => {}
            }
            drop(place);
        });
    }
    drop(acceptor);
    connections.shutdown().await;
}

struct Acceptor {
    listener: TcpListener,
    room: Arc<Semaphore>,
    /// Tells idle connections to close.
    full: Arc<Notify>,
    warned_at: Option<Instant>,
}

impl Acceptor {
    async fn accept(&mut self) -> (TcpStream, OwnedSemaphorePermit) {
        loop {
            let cause = match timeout(ROOM_PATIENCE, Arc::clone(&self.room).acquire_owned()).await {
                Ok(Ok(place)) => match self.listener.accept().await {
                    Ok((socket, _)) => return (socket, place),
                    Err(error) => error.to_string(),
                },
                _ => format!("{CONNECTIONS_MAX} are open"),
            };
            if self.warned_at.is_none_or(|at| at.elapsed() > WARNING_PERIOD) {
                tracing::warn!(cause, "connections-full");
                self.warned_at = Some(Instant::now());
            }
            self.full.notify_waiters();
            sleep(ROOM_PATIENCE).await;
        }
    }
}

/// Since when a connection has had no request. `None` while it has one.
#[derive(Clone)]
struct Activity(Arc<Mutex<Option<Instant>>>);

struct Busy(Activity);

impl Activity {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Some(Instant::now()))))
    }

    fn set(&self, idle_since: Option<Instant>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = idle_since;
    }

    fn begin(&self) -> Busy {
        self.set(None);
        Busy(self.clone())
    }

    async fn until_idle_when(&self, full: &Notify) {
        loop {
            full.notified().await;
            let idle_since = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if idle_since.is_some_and(|since| since.elapsed() > IDLE_TIME_WHEN_FULL) {
                return;
            }
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.set(Some(Instant::now()));
    }
}
