//! `/health/*` and `/metrics`, for the worker and the API alike.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use axum::{Json, Router, extract::State, http::StatusCode, response::IntoResponse, routing::get};
use metrics::{describe_gauge, gauge};
use metrics_exporter_prometheus::{BuildError, Matcher, PrometheusBuilder, PrometheusHandle};
use serde_json::json;

const LAG_BUCKETS: [f64; 10] = [0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0, 1800.0, 21_600.0, 86_400.0];
const REQUEST_BUCKETS: [f64; 8] = [0.005, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0, 60.0];
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

/// What a process says of itself.
pub trait Condition: Send + Sync + 'static {
    fn has_started(&self) -> bool;
    /// Causes by check. It is ready when there are none.
    fn problems(&self) -> BTreeMap<&'static str, String>;
}

impl Condition for wallet_ingest::worker::Health {
    fn has_started(&self) -> bool {
        self.has_started()
    }

    fn problems(&self) -> BTreeMap<&'static str, String> {
        self.problems()
    }
}

#[derive(Clone)]
struct Probes {
    condition: Arc<dyn Condition>,
    metrics: PrometheusHandle,
}

/// Starts recording this process's metrics, so it is called once.
pub fn router(condition: Arc<dyn Condition>) -> Result<Router, BuildError> {
    let builder =
        PrometheusBuilder::new().set_buckets_for_metric(Matcher::Suffix("lag_seconds".into()), &LAG_BUCKETS)?;
    let builder = builder.set_buckets_for_metric(Matcher::Suffix("request_seconds".into()), &REQUEST_BUCKETS)?;
    let metrics = builder.install_recorder()?;
    describe_gauge!("wallet_ready", "1 while /health/ready answers 200");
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
    Ok(routes.with_state(Probes { condition, metrics }))
}

async fn ready(State(probes): State<Probes>) -> impl IntoResponse {
    let problems = probes.condition.problems();
    verdict(problems.is_empty(), problems)
}

async fn startup(State(probes): State<Probes>) -> impl IntoResponse {
    verdict(probes.condition.has_started(), probes.condition.problems())
}

fn verdict(ok: bool, problems: BTreeMap<&'static str, String>) -> impl IntoResponse {
    (if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(json!({"ok": ok, "problems": problems})))
}

async fn scrape(State(probes): State<Probes>) -> String {
    gauge!("wallet_ready").set(u8::from(probes.condition.problems().is_empty()));
    probes.metrics.render()
}
