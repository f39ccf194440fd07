use std::time::{Duration, Instant};

use kernel_store::Store;

use crate::{
    figures::{Figures, percentile},
    measure::{Workload, new_commission, peak_mebibytes, settle},
    support::{App, Kafka, NOTIFICATIONS},
};

const LONE_MESSAGES: i64 = 300;

pub async fn run(app: &App, workload: &Workload, ingest: f64, figures: &mut Figures) {
    let (kafka, store, backlog) = (Kafka::shared().await, app.db().await.store, i64::from(workload.commissions));
    let producer = kafka.producer(&[("linger.ms", "0")]);
    for first in (0..backlog).step_by(10_000) {
        kafka.produce((first..backlog.min(first + 10_000)).map(|_| new_commission())).await;
    }
    settle(app).await;
    let started = Instant::now();
    let mut worker = kafka.worker(app, "").await;
    for (name, sql) in [("posted", "head_position FROM ledger"), ("posted and published", "position FROM publisher")] {
        until_reaches(&store, sql, backlog, Duration::from_millis(50)).await;
        figures
            .note(format!("Kafka backlog {name} / ingest"), backlog as f64 / started.elapsed().as_secs_f64() / ingest);
    }

    figures.note("Kafka backlog, peak MiB", peak_mebibytes(worker.process_id()).unwrap());

    settle(app).await;
    let mut waits = Vec::new();
    for position in backlog + 1..=backlog + LONE_MESSAGES {
        tokio::time::sleep(Duration::from_millis(rand::random_range(20..60))).await;
        let sent = Instant::now();
        kafka.produce_with(&producer, [new_commission()]).await;
        until_reaches(&store, "head_position FROM ledger", position, Duration::from_millis(1)).await;
        waits.push(sent.elapsed().as_secs_f64() * 1e3);
    }
    figures.note("one message, produced to committed, p50 ms", percentile(&waits, 50));
    figures.note("one message, produced to committed, p99 ms", percentile(&waits, 99));
    worker.stop().await;
    for topic in [platform_fixtures::events::COMMISSIONS, NOTIFICATIONS] {
        kafka.delete(topic).await;
    }
}

async fn until_reaches(store: &Store, what: &str, position: i64, period: Duration) {
    let sql = format!("SELECT {what}");
    while store.begin_read().await.unwrap().fetch_one(&sql, &[]).await.unwrap().get::<i64>(0).unwrap() < position {
        tokio::time::sleep(period).await;
    }
}
