use std::sync::{Arc, Mutex};

use axum::{Router, body::Bytes, routing::post};
use platform_fixtures::events::PAYOUTS;
use rdkafka::{
    message::{Header, OwnedHeaders},
    producer::FutureRecord,
};

use crate::support::*;

const ALERTS: &str = include_str!("../../deploy/prometheus/alerts.yml");
const DASHBOARD: &str = include_str!("../../deploy/grafana/wallet.json");
const RUNBOOK: &str = include_str!("../../docs/runbook.md");

#[apply(on_kafka!)]
async fn alerts_and_the_dashboard_use_metrics_that_exist(app: &App, kafka: &Kafka) {
    kafka.produce([commission(1, [0, 0, 98_765]), commission(1, [0, 0, 98_765]), payout(2, 987_650)]).await;
    let worker = kafka.worker(app, "--wait-grace 0").await;
    kafka.until_caught_up(app).await;
    eventually("the gauges are set", async || worker.get("/metrics").await.1.contains("wallet_consumer_lag{")).await;
    let api = Service::start(app, with_tokens(app.command("serve"))).await;
    api.get("/api/v1/my/wallet").await;
    let metrics = worker.get("/metrics").await.1 + &api.get("/metrics").await.1;
    serde_json::from_str::<serde_json::Value>(DASHBOARD).unwrap();
    let words = [ALERTS, DASHBOARD, RUNBOOK]
        .into_iter()
        .flat_map(|file| file.split(|c: char| c != '_' && !c.is_alphanumeric()));
    let names: Vec<_> = words.filter(|word| word.starts_with("wallet_")).collect();
    assert!(names.len() > 20);
    for name in names {
        assert!(metrics.contains(&format!("\n{name} ")) || metrics.contains(&format!("\n{name}{{")), "{name}");
    }
    assert_eq!(worker.metric(r#"wallet_transactions_recorded_total{kind="CommissionCredit"}"#).await, 1);
    assert_eq!(["consumed", "posted", "skipped-duplicate", "failed"].map(|it| worker.logged(it).len()), [3, 1, 1, 1]);
    assert_eq!(worker.metric(r#"wallet_business_lag_seconds_count{topic="commissions"}"#).await, 1);
    assert_eq!(worker.logged("failed")[0]["order_kind"], "AgencyCommission");
    for line in worker.log().lines() {
        let mut line: serde_json::Value = serde_json::from_str(line).unwrap();
        line["timestamp"].take();
        assert!(!line.to_string().contains("98765"), "{line}");
    }
}

#[apply(on_kafka!)]
async fn a_trace_goes_on_through_spans_and_notifications(app: &App, kafka: &Kafka) {
    let exported = Arc::new(Mutex::new(Vec::new()));
    let collect = Arc::clone(&exported);
    let collector =
        Router::new().route("/v1/traces", post(async move |body: Bytes| collect.lock().unwrap().extend(body)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut command = kafka.command(app, "worker");
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(axum::serve(listener, collector).into_future());

    app.given([commission(1, [0, 0, 10])]).await;
    let traceparent = format!("00-{}-{}-01", "54".repeat(16), "50".repeat(8));
    let headers = OwnedHeaders::new().insert(Header { key: "traceparent", value: Some(&traceparent) });
    let (topic, paid) = (kafka.name(PAYOUTS), order(9, &[(2, AGENT, 1), (3, AGENT, 1)]).moved("Paid", NOON).payload);
    kafka
        .producer(&[])
        .send(FutureRecord::<(), _>::to(&topic).payload(&paid).headers(headers), PATIENCE)
        .await
        .unwrap();
    let mut worker = Service::start(app, command).await;
    kafka.until_caught_up(app).await;
    worker.stop().await;

    // In protobuf, the trace's id and the parent span's are those bytes as they are: T and P.
    let spans = String::from_utf8_lossy(&exported.lock().unwrap()).into_owned();
    assert_eq!([&"T".repeat(16), &"P".repeat(8), "posted"].map(|part| spans.matches(part).count()), [2, 2, 2]);
    let passed_on: Vec<_> = kafka.read(NOTIFICATIONS).iter().map(|it| header(it, "traceparent")).collect();
    assert_eq!(passed_on, [None, Some(traceparent.clone()), Some(traceparent)]);
}

#[apply(on_kafka!)]
async fn spans_that_cannot_be_exported_are_logged(app: &App, kafka: &Kafka) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut command = kafka.command(app, "worker");
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", listener.local_addr().unwrap()));
    command.env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc").env("OTEL_BSP_SCHEDULE_DELAY", "100");
    tokio::spawn(axum::serve(listener, Router::new()).into_future());
    kafka.produce([commission(1, [0, 0, 10])]).await;
    let worker = Service::start(app, command).await;
    eventually("the failure is logged", async || worker.log().contains("ExportError")).await;
    assert!(worker.log().contains("OTEL_EXPORTER_OTLP_PROTOCOL is not supported"));
}

#[test]
#[ignore = "needs promtool"]
fn the_alert_rules_fire_when_they_should() {
    let mut promtool = std::process::Command::new("promtool");
    promtool.args(["test", "rules", "alerts.test.yml", "rewards.test.yml"]);
    Run::from(promtool.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/prometheus")).output().unwrap())
        .exits(0);
}

#[test]
fn every_alert_has_a_test_in_which_it_fires() {
    let rules = [ALERTS, include_str!("../../deploy/prometheus/rewards.yml")].concat();
    let tests = [
        include_str!("../../deploy/prometheus/alerts.test.yml"),
        include_str!("../../deploy/prometheus/rewards.test.yml"),
    ]
    .concat();
    for name in rules.lines().filter_map(|line| line.trim().strip_prefix("- alert: ")) {
        assert!(tests.contains(&format!(r#"{{alertname="{name}"}}"#)), "{name}");
    }
}

#[test]
fn the_runbook_covers_every_alert_and_code() {
    let alerts = ALERTS.lines().filter_map(|line| line.trim().strip_prefix("- alert: "));
    for name in alerts.chain(wallet_domain::Code::ALL.map(wallet_domain::Code::name)) {
        assert!(RUNBOOK.contains(name), "{name}");
    }
}
