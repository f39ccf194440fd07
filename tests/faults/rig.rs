//! A store, two workers, and the means to break them.

use std::time::Duration;

use platform_fixtures::events::Event;
use rdkafka::producer::FutureProducer;
use tokio::process::{Child, Command};
use uuid::Uuid;

use super::machines::Machines;
use crate::support::*;

/// Signs that the database had to stop what the wallet should not have tried. The totals may still come out right.
const ALARMS: [&str; 8] = [
    "panicked",
    "duplicate key",
    "UNIQUE",
    "violates",
    "CHECK constraint",
    "append-only",
    "damaged",
    "the journal gives",
];
/// No letter is raised for being late.
const WORKER: &str = "worker --wait-grace 1000000";
/// A dead worker's partitions move on quickly.
pub const SHORT_SESSION: &str = "-X session.timeout.ms=1000 -X heartbeat.interval.ms=100";

pub struct Rig {
    pub workers: Vec<Service>,
    /// Its own commands reach the store directly, not through the proxy.
    pub app: App,
    pub kafka: Kafka,
    pub postgres: Option<(Server, Proxy)>,
    pub machines: Option<Machines>,
    producer: FutureProducer,
    pub produced: i64,
}

/// An `ingest` under way. As an operator would, the campaign repeats one only if it did not say that it was done.
pub struct Ingest {
    pub child: Child,
    arguments: String,
}

impl Rig {
    pub async fn on_sqlite() -> Self {
        Self::start(App::on_sqlite(), None, None).await
    }

    pub async fn on_postgres() -> Self {
        let server = Server::start("postgres");
        // A crash then loses any commit that the wallet did not itself ask to have flushed.
        for sql in ["ALTER SYSTEM SET synchronous_commit = off", "SELECT pg_reload_conf()"] {
            postgres::execute(&server.address(), sql).await.unwrap();
        }
        let app = App::on_server(server.address()).await;
        let proxy = Proxy::to(&app.url).await;
        Self::start(app, Some((server, proxy)), None).await
    }

    pub async fn on_machines() -> Self {
        let (machines, mut app) = (Machines::start().await, App::on_sqlite());
        app.url = machines.url();
        Self::start(app, None, Some(machines)).await
    }

    async fn start(app: App, postgres: Option<(Server, Proxy)>, machines: Option<Machines>) -> Self {
        app.run("migrate").await.exits(0);
        let kafka = match &machines {
            Some(machines) => Kafka::on(machines.brokers()).await,
            None => Kafka::shared().await,
        };
        let mut rig =
            Self { workers: Vec::new(), app, producer: kafka.producer(&[]), kafka, postgres, machines, produced: 0 };
        rig.start_worker().await;
        rig.start_worker().await;
        rig
    }

    pub fn server(&self) -> &Server {
        &self.postgres.as_ref().unwrap().0
    }

    pub fn proxy(&self) -> &Proxy {
        &self.postgres.as_ref().unwrap().1
    }

    pub fn crash_postgres(&self) {
        ["crash", "start"].into_iter().for_each(|action| self.server().order(action));
    }

    pub async fn lose_commit_reply(&self) {
        let before = self.proxy().lost_replies();
        self.proxy().lose_reply_to("COMMIT\0");
        eventually("a reply is lost", async || self.proxy().lost_replies() > before).await;
    }

    pub fn by_proxy(&self, mut command: Command) -> Command {
        if let Some((_, proxy)) = &self.postgres {
            command.envs(["WALLET_STORE", "REWARDS_STORE"].map(|name| (name, &proxy.url)));
        }
        command
    }

    pub fn command(&self, launcher: &str, arguments: &str) -> Command {
        self.by_proxy(self.app.command_under(launcher, arguments))
    }

    pub fn spawn(&self, launcher: &str, arguments: &str) -> Child {
        self.command(launcher, arguments).spawn().unwrap()
    }

    async fn start_worker(&mut self) {
        let command = self.by_proxy(self.kafka.command(&self.app, &format!("{WORKER} {SHORT_SESSION}")));
        self.workers.push(Service::start(&self.app, command).await);
    }

    pub fn publisher(&self) -> Option<usize> {
        self.workers.iter().position(is_publishing)
    }

    /// Kills a worker, and starts another.
    pub async fn replace_worker(&mut self, index: usize) {
        self.workers[index].signal("KILL");
        assert_eq!(self.workers[index].exit_code().await, None);
        if self.publisher() == Some(index) {
            // Only to save the ten seconds that the lease takes to run out.
            self.app.sql("UPDATE publisher SET lease_holder = NULL").await;
        }
        assert_calm(&self.workers.remove(index).log());
        self.start_worker().await;
    }

    pub fn ingest(&self, launcher: &str, events: Vec<Event>) -> Ingest {
        let name = format!("{}.jsonl", Uuid::new_v4());
        self.app.write(&name, lines_of(events));
        let arguments = format!("ingest {name}");
        Ingest { child: self.spawn(launcher, &arguments), arguments }
    }

    /// Returns how the first attempt ended.
    pub async fn finish(&self, Ingest { child, arguments }: Ingest) -> Run {
        let first = ended(child).await;
        let mut code = first.code;
        eventually("an ingest is done", async || {
            if !matches!(code, Some(0 | 1)) {
                code = ended(self.spawn("exec", &arguments)).await.code;
            }
            matches!(code, Some(0 | 1))
        })
        .await;
        first
    }

    /// Returns while the messages are on their way.
    pub fn produce(&mut self, events: Vec<Event>) {
        self.produced += self.kafka.send(&self.producer, events).len() as i64;
    }

    pub async fn until_consumed(&mut self) {
        let offsets = "SELECT CAST(coalesce(sum(next_offset), 0) AS bigint) FROM offsets";
        eventually("the workers have read all that was produced", async || {
            for worker in &mut self.workers {
                assert!(worker.is_running(), "a worker ended by itself");
                assert_calm(&worker.log());
            }
            self.app.number(offsets).await == self.produced
        })
        .await;
    }
}

pub fn is_publishing(worker: &Service) -> bool {
    worker.logged("publishing").len() > worker.log().matches("no longer publishing").count()
}

pub async fn ended(child: Child) -> Run {
    let output = tokio::time::timeout(Duration::from_secs(100), child.wait_with_output()).await;
    let run = Run::from(output.expect("a command hangs").unwrap());
    assert_calm(&run.stderr);
    run
}

pub fn assert_calm(log: &str) {
    let mut unusual = log.lines().filter(|line| !line.contains(r#""level":"INFO""#));
    assert_eq!(unusual.find(|line| ALARMS.iter().any(|alarm| line.contains(alarm))), None);
}
