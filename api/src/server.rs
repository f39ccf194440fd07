use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use axum::{
    Router,
    extract::{DefaultBodyLimit, MatchedPath, Request},
    http::{HeaderValue, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    serve::Listener,
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::{
    net::TcpListener,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use wallet_ingest::wire::Reader;
use wallet_journal::StoreError;
use wallet_projections::Books;

use crate::{
    app::{App, HEAVY_TIME_MAX, too_slow},
    auth::{self, Verifier},
    console,
    probes::{self, Condition},
    problem, routes,
};

const BODY_BYTES_MAX: usize = 64 << 10;
const HEAD_TIME_MAX: Duration = Duration::from_secs(30);
const CHECK_PERIOD: Duration = Duration::from_secs(1);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(20);
/// The pages have no scripts. Only the API's docs page has its own.
const PAGE_POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; \
                           frame-ancestors 'none'; base-uri 'none'";
const DOCS_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

pub struct Server {
    verifier: Verifier,
    demo_token: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Metrics(#[from] metrics_exporter_prometheus::BuildError),
}

impl Server {
    pub fn new(tokens: auth::Settings, demo_token: Option<String>) -> Result<Self, auth::SettingsError> {
        Ok(Self { verifier: Verifier::new(tokens)?, demo_token })
    }

    /// Runs until `stop`, and then lets requests finish. A store that has become newer than this program also ends it.
    pub async fn run(
        self,
        books: Books,
        reader: Reader,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> Result<(), ServerError> {
        let app = App::new(books, reader, self.verifier, self.demo_token);
        let watch = Arc::new(Watch { app: app.clone(), store_answers: true.into() });
        let router = Router::new()
            .merge(routes::router())
            .merge(console::router(&app))
            .with_state(app.clone())
            .merge(probes::router(watch.clone())?)
            .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
            .layer(tower_http::catch_panic::CatchPanicLayer::new())
            .layer(middleware::map_response(problem::from_framework))
            .layer(middleware::from_fn(around));
        let refresh_keys = async {
            loop {
                if let Some(key_set) = &app.verifier.key_set {
                    key_set.keep_fresh().await;
                }
                sleep(CHECK_PERIOD).await;
            }
        };
        let out_of_patience = async {
            stop.cancelled().await;
            sleep(SHUTDOWN_PATIENCE).await;
        };
        tokio::select! {
            () = serve(listener, router, &stop) => Ok(()),
            error = watch.keep() => Err(error.into()),
            () = refresh_keys => Ok(()),
            () = out_of_patience => Ok(()),
        }
    }
}

/// Unlike `axum::serve`, this closes a connection that sends no whole request head in time.
async fn serve(mut listener: TcpListener, router: Router, stop: &CancellationToken) {
    let (connections, mut http) = (GracefulShutdown::new(), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME_MAX);
    while let Some((socket, _)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await {
        let connection = http.serve_connection(TokioIo::new(socket), TowerToHyperService::new(router.clone()));
        tokio::spawn(connections.watch(connection));
    }
    drop(listener);
    connections.shutdown().await;
}

/// The log has the route's pattern, never its values.
async fn around(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let (method, started) = (request.method().clone(), Instant::now());
    let mut response =
        timeout(HEAVY_TIME_MAX + CHECK_PERIOD, next.run(request)).await.unwrap_or_else(|_| too_slow().into_response());
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, if route.starts_with("/docs") { DOCS_POLICY } else { PAGE_POLICY }),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    if !route.starts_with("/health") && route != "/metrics" {
        let (status, took) = (response.status().as_u16(), started.elapsed());
        tracing::info!(%method, route, status, ms = u64::try_from(took.as_millis()).ok(), "answered");
        metrics::histogram!("wallet_http_request_seconds", "route" => route, "status" => status.to_string())
            .record(took);
    }
    response
}

struct Watch {
    app: App,
    store_answers: AtomicBool,
}

impl Watch {
    async fn keep(&self) -> StoreError {
        loop {
            match timeout(CHECK_PERIOD * 5, self.app.books.snapshot()).await {
                Ok(Err(error @ (StoreError::Newer(_) | StoreError::Outdated(_)))) => return error,
                answer => self.store_answers.store(matches!(answer, Ok(Ok(_))), Ordering::Relaxed),
            }
            sleep(CHECK_PERIOD).await;
        }
    }
}

impl Condition for Watch {
    fn has_started(&self) -> bool {
        true
    }

    fn problems(&self) -> BTreeMap<&'static str, String> {
        let has_no_keys = self.app.verifier.key_set.as_ref().is_some_and(|keys| keys.is_empty());
        let checks = [("store", !self.store_answers.load(Ordering::Relaxed)), ("keys", has_no_keys)];
        checks.into_iter().filter(|(_, fails)| *fails).map(|(check, _)| (check, "does not answer".into())).collect()
    }
}
