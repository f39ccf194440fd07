//! The store or the broker goes away, and the same worker carries on when it is back.

use std::time::Duration;

use platform_fixtures::events::{COMMISSIONS, Event};

use crate::support::*;

fn halves(mut events: Vec<Event>) -> (Vec<Event>, Vec<Event>) {
    let later = events.split_off(events.len() / 2);
    (events, later)
}

const SHORT_POLL_INTERVAL: &str = "-X max.poll.interval.ms=4000 -X session.timeout.ms=4000";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn postgres_stopped_for_longer_than_the_poll_interval() {
    let server = Server::start("postgres");
    let (app, kafka) = (&App::on_server(server.address()).await, Kafka::shared().await);
    let (events, totals) = history(400);
    let (earlier, later) = halves(events);
    let worker = kafka.worker(app, SHORT_POLL_INTERVAL).await;
    kafka.produce(earlier).await;
    worker.until_ready().await;
    server.order("stop");
    kafka.produce(later).await;
    worker.until_not_ready("store").await;
    tokio::time::sleep(Duration::from_secs(8)).await;
    assert_eq!(worker.get("/health/live").await.0, 200);
    server.order("start");
    kafka.assert_totals(app, &totals).await;
    worker.until_ready().await;
    assert!(worker.logged("dead-letter").is_empty());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn the_broker_stopped_for_longer_than_the_poll_interval() {
    let server = Server::start("kafka");
    let (app, kafka) = (&App::on_postgres().await, Kafka::on(server.address()).await);
    let (events, totals) = history(400);
    let (earlier, later) = halves(events);
    let (meanwhile, later) = halves(later);
    let worker = kafka.worker(app, SHORT_POLL_INTERVAL).await;
    kafka.produce(earlier).await;
    kafka.until_caught_up(app).await;
    server.order("stop");
    app.given(meanwhile).await;
    worker.until_not_ready("Kafka").await;
    eventually("publishing is seen to stall", async || worker.metric("wallet_publish_errors_total").await > 0).await;
    assert!(worker.metric("wallet_notifications_unpublished").await > 0);
    server.order("start");
    kafka.produce(later).await;
    kafka.assert_totals(app, &totals).await;
    worker.until_ready().await;
    assert!(worker.logged("dead-letter").is_empty());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn a_database_restored_under_a_running_worker_reads_again_what_it_lost() {
    let server = Server::start("postgres");
    let (app, kafka) = (&App::on_server(server.address()).await, Kafka::shared().await);
    let database = app.url.rsplit('/').next().unwrap();
    let on_server = async |sql: &str| postgres::execute(&server.address(), sql).await.unwrap();
    let mut worker = kafka.worker(app, "").await;
    kafka.produce((1..=20).map(|number| commission(number, [0, 0, 1]))).await;
    kafka.until_caught_up(app).await;
    worker.stop().await;
    on_server(&format!("CREATE DATABASE backup TEMPLATE {database}")).await;

    let _worker = kafka.worker(app, "").await;
    kafka.produce((21..=50).map(|number| commission(number, [0, 0, 1]))).await;
    kafka.until_caught_up(app).await;
    on_server(&format!("DROP DATABASE {database} WITH (FORCE)")).await;
    on_server(&format!("ALTER DATABASE backup RENAME TO {database}")).await;
    kafka.produce([commission(51, [0, 0, 1])]).await;
    kafka.until_caught_up(app).await;
    assert!(app.balances().await.contains("AGENT 51.00"));
    let told: std::collections::BTreeSet<_> = kafka.notifications().iter().map(|it| text(&it["EntryId"])).collect();
    assert_eq!(told.len(), 51);
    app.audit().await;
}

#[apply(on_kafka!)]
async fn missing_output_topics_delay_publishing_and_never_posting(app: &App, kafka: &Kafka) {
    let dlq = format!("{COMMISSIONS}.dlq");
    kafka.delete(NOTIFICATIONS).await;
    kafka.delete(&dlq).await;
    let (events, mut totals) = history(100);
    totals.poison = 1;
    let worker = kafka.worker(app, "").await;
    worker.until_not_ready(NOTIFICATIONS).await;
    worker.until_not_ready(&dlq).await;
    kafka.produce(events.into_iter().chain([edited(commission(1, [0, 0, 1]), "RUB", "USD")])).await;
    eventually("all is posted", async || worker.metric("wallet_transactions_recorded_total").await == totals.facts)
        .await;
    kafka.create(NOTIFICATIONS, PARTITIONS).await;
    kafka.create(&dlq, 1).await;
    kafka.assert_totals(app, &totals).await;
    worker.until_ready().await;
    assert_eq!(kafka.read(&dlq).len(), 1);
}
