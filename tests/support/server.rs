use std::{net::TcpListener, path::Path, process::Command};

use tempfile::TempDir;

/// A PostgreSQL, Kafka or Keycloak server that one test may stop and start.
pub struct Server {
    kind: &'static str,
    folder: TempDir,
    pub port: u16,
    pub controller_port: u16,
    settings: Vec<(&'static str, String)>,
}

/// One below the range that outgoing connections take theirs from, so that it stays free while a server is down.
pub fn free_port() -> u16 {
    let candidates = std::iter::repeat_with(|| rand::random_range(20_000..32_000));
    candidates.into_iter().find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl Server {
    pub fn prepare(kind: &'static str) -> Self {
        Self {
            kind,
            folder: TempDir::new().unwrap(),
            port: free_port(),
            controller_port: free_port(),
            settings: Vec::new(),
        }
    }

    pub fn start(kind: &'static str) -> Self {
        let server = Self::prepare(kind);
        server.order("start");
        server
    }

    /// A PostgreSQL that follows this one, on the port that it is given.
    pub fn standby_on(&self, port: u16) -> Self {
        let mut standby = Self::prepare("postgres");
        standby.port = port;
        standby.set("WALLET_POSTGRES_PRIMARY", self.port.to_string());
        standby.order("start");
        standby
    }

    /// Kafka servers, of which the first is also the controller. A dead one is noticed in three seconds.
    pub fn brokers(count: u8) -> Vec<Self> {
        let settings = "broker.session.timeout.ms=3000\nbroker.heartbeat.interval.ms=500\nnum.replica.fetchers=1";
        let controller_port = free_port();
        let prepare = |node: u8| {
            let mut server = Self::prepare("kafka");
            server.controller_port = controller_port;
            server.set("WALLET_KAFKA_SETTINGS", format!("{settings}\noffsets.topic.replication.factor={count}"));
            (node > 1).then(|| server.set("WALLET_KAFKA_NODE", node.to_string()));
            server
        };
        let brokers: Vec<_> = (1..=count).map(prepare).collect();
        std::thread::scope(|scope| brokers.iter().for_each(|broker| _ = scope.spawn(|| broker.order("start"))));
        brokers
    }

    pub fn set(&mut self, name: &'static str, value: String) {
        self.settings.push((name, value));
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn address(&self) -> String {
        match self.kind {
            "postgres" => format!("postgres://postgres@127.0.0.1:{}/postgres", self.port),
            _ => format!("127.0.0.1:{}", self.port),
        }
    }

    /// `start`, `stop` or `crash`.
    pub fn order(&self, action: &str) {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/servers"));
        command.args([action, self.kind]).env("WALLET_SERVERS_DIR", self.folder.path()).envs(self.settings.clone());
        command
            .envs(["POSTGRES", "KAFKA", "KEYCLOAK"].map(|kind| (format!("WALLET_{kind}_PORT"), self.port.to_string())));
        let output = command.env("WALLET_KAFKA_CONTROLLER_PORT", self.controller_port.to_string()).output().unwrap();
        assert!(output.status.success() || std::thread::panicking(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.order("crash");
    }
}
