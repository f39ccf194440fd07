//! `/health/*` and `/metrics`, for a worker and an API alike.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{Json, Router, extract::State, http::StatusCode, response::IntoResponse, routing::get};
use metrics::{describe_gauge, gauge};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use serde_json::json;

pub use metrics_exporter_prometheus::BuildError;

const LAG_BUCKETS: [f64; 10] = [0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0, 1800.0, 21_600.0, 86_400.0];
const REQUEST_BUCKETS: [f64; 8] = [0.005, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0, 60.0];
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

/// What a process says of itself.
pub struct Condition {
    pub has_started: bool,
    /// Causes by check. It is ready when there are none.
    pub problems: BTreeMap<&'static str, String>,
}

#[derive(Clone)]
struct Probes {
    condition: Arc<dyn Fn() -> Condition + Send + Sync>,
    ready_gauge: String,
    metrics: PrometheusHandle,
}

/// Starts recording this process's metrics. A demo's two servers share them.
fn recorder() -> Result<PrometheusHandle, BuildError> {
    static INSTALLED: Mutex<Option<PrometheusHandle>> = Mutex::new(None);
    let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(metrics) = &*installed {
        return Ok(metrics.clone());
    }
    let builder =
        PrometheusBuilder::new().set_buckets_for_metric(Matcher::Suffix("lag_seconds".into()), &LAG_BUCKETS)?;
    let builder = builder.set_buckets_for_metric(Matcher::Suffix("request_seconds".into()), &REQUEST_BUCKETS)?;
    Ok(installed.insert(builder.install_recorder()?).clone())
}

pub fn router(service: &str, condition: impl Fn() -> Condition + Send + Sync + 'static) -> Result<Router, BuildError> {
    let metrics = recorder()?;
    let ready_gauge = format!("{service}_ready");
    describe_gauge!(ready_gauge.clone(), "1 while /health/ready answers 200");
    let unscraped = metrics.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP_PERIOD).await;
            unscraped.run_upkeep();
        }
    });
    let routes = Router::new()
        .route("/health/live", get(async || verdict(true, BTreeMap::new())))
        .route("/health/ready", get(ready))
        .route("/health/startup", get(startup))
        .route("/metrics", get(scrape));
    Ok(routes.with_state(Probes { condition: Arc::new(condition), ready_gauge, metrics }))
}

async fn ready(State(probes): State<Probes>) -> impl IntoResponse {
    let problems = (probes.condition)().problems;
    verdict(problems.is_empty(), problems)
}

async fn startup(State(probes): State<Probes>) -> impl IntoResponse {
    let Condition { has_started, problems } = (probes.condition)();
    verdict(has_started, problems)
}

fn verdict(ok: bool, problems: BTreeMap<&'static str, String>) -> impl IntoResponse {
    (if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(json!({"ok": ok, "problems": problems})))
}

async fn scrape(State(probes): State<Probes>) -> String {
    gauge!(probes.ready_gauge).set(u8::from((probes.condition)().problems.is_empty()));
    probes.metrics.render()
}
