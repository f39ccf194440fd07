use std::time::{Duration, Instant};

use kernel_store::Store;
use platform_fixtures::{Options, Order, Simulation};

use crate::{
    figures::{Figures, percentile},
    measure::{Workload, new_commission, peak_mebibytes, processor_seconds, settle, timed_ingest},
    support::{App, Kafka, NOTIFICATIONS, Service},
};

const LONE_MESSAGES: i64 = 300;
/// Each with the name of its processes.
const PROGRAMS: [(&str, &str); 3] = [("the wallet", "wallet"), ("PostgreSQL", "postgres"), ("the broker", "java")];

/// A worker that has caught up with one. Its times are seconds from the worker's start.
struct Backlog {
    kafka: Kafka,
    worker: Service,
    posted: f64,
    published: f64,
    /// By each of [`PROGRAMS`].
    processor_seconds: [f64; 3],
}

impl Backlog {
    async fn of_commissions(app: &App, commissions: u32) -> Self {
        let kafka = Kafka::shared().await;
        for first in (0..commissions).step_by(10_000) {
            kafka.produce((first..commissions.min(first + 10_000)).map(|_| new_commission())).await;
        }
        Self::consume(app, kafka, commissions.into()).await
    }

    async fn consume(app: &App, kafka: Kafka, facts: i64) -> Self {
        let store = app.db().await.store;
        let end = app.number("SELECT head_position FROM ledger").await + facts;
        settle(app).await;
        let before = PROGRAMS.map(|(_, name)| processor_seconds(name));
        let started = Instant::now();
        let worker = kafka.worker(app, "").await;
        until_reaches(&store, "head_position FROM ledger", end, Duration::from_millis(50)).await;
        let posted = started.elapsed().as_secs_f64();
        until_reaches(&store, "position FROM publisher", end, Duration::from_millis(50)).await;
        let published = started.elapsed().as_secs_f64();
        let processor_seconds = std::array::from_fn(|at| processor_seconds(PROGRAMS[at].1) - before[at]);
        Self { kafka, worker, posted, published, processor_seconds }
    }

    async fn remove(mut self) {
        self.worker.stop().await;
        for topic in [platform_fixtures::events::COMMISSIONS, NOTIFICATIONS] {
            self.kafka.delete(topic).await;
        }
    }
}

pub async fn run(app: &App, workload: &Workload, ingest: f64, figures: &mut Figures) {
    let backlog = Backlog::of_commissions(app, workload.commissions).await;
    let count = f64::from(workload.commissions);
    figures.note("Kafka backlog posted, commissions/s", count / backlog.posted);
    figures.note("Kafka backlog posted / ingest", count / backlog.posted / ingest);
    figures.note("Kafka backlog posted and published / ingest", count / backlog.published / ingest);
    figures.note("Kafka backlog, peak MiB", peak_mebibytes(backlog.worker.process_id()).unwrap());
    for ((program, _), seconds) in PROGRAMS.iter().zip(backlog.processor_seconds) {
        figures.note(format!("Kafka backlog, processor µs per commission in {program}"), seconds * 1e6 / count);
    }

    let store = app.db().await.store;
    let producer = backlog.kafka.producer(&[("linger.ms", "0")]);
    settle(app).await;
    let mut waits = Vec::new();
    for position in (1..=LONE_MESSAGES).map(|lone| i64::from(workload.commissions) + lone) {
        tokio::time::sleep(Duration::from_millis(rand::random_range(20..60))).await;
        let sent = Instant::now();
        backlog.kafka.produce_with(&producer, [new_commission()]).await;
        until_reaches(&store, "head_position FROM ledger", position, Duration::from_millis(1)).await;
        waits.push(sent.elapsed().as_secs_f64() * 1e3);
    }
    figures.note("one message, produced to committed, p50 ms", percentile(&waits, 50));
    figures.note("one message, produced to committed, p99 ms", percentile(&waits, 99));
    backlog.remove().await;
}

/// The same backlog, after a history of its own size and after one of ten times that.
pub async fn growth(like: &App, commissions: u32, figures: &mut Figures) {
    let seconds_after = async |history: u32| {
        let app = like.another().await;
        timed_ingest(&app, &Workload::new(history).file).await;
        app.sql("UPDATE publisher SET position = (SELECT head_position FROM ledger)").await;
        let backlog = Backlog::of_commissions(&app, commissions).await;
        let seconds = backlog.posted;
        backlog.remove().await;
        seconds
    };
    let short = seconds_after(commissions).await;
    let long = seconds_after(commissions * 10).await;
    figures.note("Kafka backlog, time at ten times the history", long / short);
}

/// A worker needs most memory when all its topics have a backlog, and many payouts wait as letters.
pub async fn mixed_backlog(app: &App, figures: &mut Figures) {
    let kafka = Kafka::shared().await;
    let options = Options { deals: 100_000, agents: 2_000, order: Order::PayoutsFirst, ..Options::default() };
    let mut history = Simulation::new(options);
    let mut events = history.by_ref().peekable();
    while events.peek().is_some() {
        kafka.produce(events.by_ref().take(10_000)).await;
    }
    let backlog = Backlog::consume(app, kafka, history.totals().facts.cast_signed()).await;
    figures.note("a worker with a mixed backlog, peak MiB", peak_mebibytes(backlog.worker.process_id()).unwrap());
    backlog.remove().await;
}

async fn until_reaches(store: &Store, what: &str, position: i64, period: Duration) {
    let sql = format!("SELECT {what}");
    while store.begin_read().await.unwrap().fetch_one(&sql, &[]).await.unwrap().get::<i64>(0).unwrap() < position {
        tokio::time::sleep(period).await;
    }
}
