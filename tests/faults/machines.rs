//! PostgreSQL with a synchronous standby, and three Kafka brokers, as production should have them.

use crate::support::*;

pub struct Machines {
    primary: Server,
    standby: Server,
    brokers: Vec<Server>,
}

impl Machines {
    pub async fn start() -> Self {
        let primary = Server::start("postgres");
        for sql in ["ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()"] {
            postgres::execute(&primary.address(), sql).await.unwrap();
        }
        Self { standby: primary.standby_on(free_port()), primary, brokers: Server::brokers(3) }
    }

    pub fn url(&self) -> String {
        let [first, second] = [&self.standby, &self.primary].map(|server| server.port);
        format!("postgres://postgres@127.0.0.1:{first},127.0.0.1:{second}/postgres?target_session_attrs=read-write")
    }

    pub fn brokers(&self) -> String {
        self.brokers.iter().map(Server::address).collect::<Vec<_>>().join(",")
    }

    /// The primary is lost with its disk, and a new standby takes its address.
    pub async fn fail_over(&mut self) {
        self.primary.order("crash");
        postgres::execute(&self.standby.address(), "SELECT pg_promote()").await.unwrap();
        let replacement = self.standby.standby_on(self.primary.port);
        self.primary = std::mem::replace(&mut self.standby, replacement);
    }

    /// One of the two that are not the controller.
    pub fn broker(&self, number: usize) -> &Server {
        &self.brokers[1 + number % 2]
    }
}
