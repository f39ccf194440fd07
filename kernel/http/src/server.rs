//! The serving loop, with the limits, headers and log that every route has.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use axum::{
    Extension, Router,
    extract::{DefaultBodyLimit, MatchedPath, Request, State},
    http::{Extensions, HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::{self, Next},
    response::Response,
};
use kernel_store::CommitMark;
use tokio::{
    net::TcpListener,
    runtime::Handle,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tower_http::{
    catch_panic::CatchPanicLayer,
    cors::CorsLayer,
    timeout::{RequestBodyDeadlineLayer, RequestBodyTimeoutLayer},
};

use crate::{
    admission::Admission,
    connections,
    problem::{self, Problem},
};

const BODY_BYTES_MAX: usize = 64 << 10;
const BODY_SILENCE_MAX: Duration = Duration::from_secs(15);
/// It includes the wait for a turn.
const BODY_TIME_MAX: Duration = Duration::from_secs(90);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(20);

/// The pages have no scripts. Only the API's docs page has its own.
const PAGE_POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self' data:; form-action 'self'; \
                           frame-ancestors 'none'; base-uri 'none'";
const DOCS_POLICY: &str =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

#[derive(Clone, Copy)]
pub struct Server {
    pub service: &'static str,
}

/// Who a request's line in the log names.
#[derive(Clone, Default)]
struct User(Arc<OnceLock<String>>);

/// Names the user of the request with these extensions in the log, once their token has been verified.
pub fn log_user(extensions: &Extensions, subject: &str) {
    extensions.get::<User>().inspect(|user| _ = user.0.set(subject.into()));
}

/// Lets the pages of these origins call an API. It takes bearer tokens, so no cookie is allowed.
pub fn cors(origins: Vec<HeaderValue>) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST, Method::PUT])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, HeaderName::from_static("traceparent")])
        .expose_headers([header::CONTENT_DISPOSITION, header::RETRY_AFTER])
        .max_age(Duration::from_secs(600))
}

/// As a browser names it, such as `https://pin.example`.
pub fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let url = reqwest::Url::parse(text.trim())
        .ok()
        .filter(|url| url.path() == "/" && url.origin().is_tuple() && !text.contains('*'));
    let origin = url.and_then(|url| url.origin().ascii_serialization().parse().ok());
    origin.ok_or("an origin is a scheme and a host, with no path or wildcard, such as https://pin.example")
}

impl Server {
    /// Runs until `stop`, and then lets requests finish.
    pub(crate) async fn run(self, listener: TcpListener, router: Router, stop: &CancellationToken) {
        let router = router
            .layer(DefaultBodyLimit::max(BODY_BYTES_MAX))
            .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE_MAX))
            .layer(RequestBodyDeadlineLayer::new(BODY_TIME_MAX))
            .layer(Extension(Admission::new(self.service)))
            .layer(CatchPanicLayer::new())
            .layer(middleware::map_response_with_state(self.service, problem::from_framework))
            .layer(middleware::from_fn_with_state(self, around));
        let out_of_patience = async {
            stop.cancelled().await;
            sleep(SHUTDOWN_PATIENCE).await;
        };
        tokio::select! {
            () = connections::serve(listener, router, stop.clone()) => {}
            () = out_of_patience => {}
        }
    }
}

/// The log has the route's pattern, never its values.
async fn around(State(Server { service }): State<Server>, mut request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let (method, started) = (request.method().clone(), Instant::now());
    let user = User::default();
    request.extensions_mut().insert(user.clone());
    let mut response = next.run(request).await;
    if [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE].contains(&response.status()) {
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("5"));
        // Its place goes to a client that can be served.
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, if route.starts_with("/docs") { DOCS_POLICY } else { PAGE_POLICY }),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    if !route.starts_with("/health") && route != "/metrics" {
        let (status, took, user) = (response.status().as_u16(), started.elapsed(), user.0.get());
        tracing::info!(%method, route, user, status, ms = u64::try_from(took.as_millis()).ok(), "answered");
        let name = format!("{service}_http_request_seconds");
        metrics::histogram!(name, "route" => route, "status" => status.to_string()).record(took);
    }
    response
}

/// On a thread of its own, so that work which keeps a processor busy holds up no other request. At the limit
/// the work is dropped, which rolls its transaction back.
pub async fn apart<T: Send + 'static, E: From<Problem> + Send + 'static>(
    limit: Duration,
    work: impl AsyncFnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, E> {
    let mark = CommitMark::current();
    let timed = async move || timeout(limit, work()).await.unwrap_or_else(|_| Err(Problem::too_slow().into()));
    let finished = tokio::task::spawn_blocking(move || Handle::current().block_on(mark.scope(timed()))).await;
    finished.map_err(Problem::internal)?
}
