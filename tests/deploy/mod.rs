//! PostgreSQL as `docs/deploying.md` sets it up: TLS only, a schema of the wallet's own, and four roles,
//! made by an administrator who is no superuser.

mod analysts;
mod backup;
mod managed;
mod pooler;
mod roles;

use tokio::process::Command;

use crate::support::*;

struct Deployment {
    /// Its own commands run as the administrator.
    app: App,
    server: Server,
}

impl Deployment {
    async fn new() -> Self {
        let (mut app, server) = (App::on_sqlite(), Server::start("postgres"));
        app.url = format!("{}?options=-csearch_path%3Dwallet", server.address());
        let deployment = Self { app, server };
        deployment
            .shell(concat!(
                "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=authority -keyout ca.key -out ca.pem
                 openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=server -CA ca.pem -CAkey ca.key \
                     -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
                     -keyout $DATA/server.key -out $DATA/server.crt
                 chown --reference $DATA $DATA/server.*
                 printf 'host all postgres all trust\nhostssl all all all scram-sha-256\n' > $DATA/pg_hba.conf
                 psql $ADMIN -v ON_ERROR_STOP=1 -c 'ALTER SYSTEM SET ssl = on' -c 'CREATE ROLE manager CREATEROLE' \
                     -c 'GRANT CREATE ON DATABASE postgres TO manager' -c 'SET SESSION AUTHORIZATION manager' -f ",
                env!("CARGO_MANIFEST_DIR"),
                "/deploy/postgres/roles.sql
                 for role in migrator worker auditor analyst; do
                     psql $ADMIN -c \"ALTER ROLE wallet_$role PASSWORD 'hunter2'\"; done"
            ))
            .await;
        ["stop", "start"].into_iter().for_each(|action| deployment.server.order(action));
        deployment.run("migrator", "migrate").await.exits(0);
        deployment
    }

    async fn shell(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.app.path("")).env("ADMIN", self.server.address());
        Run::from(shell.env("DATA", self.server.folder().join("postgres")).output().await.unwrap()).exits(0);
    }

    fn url(&self, role: &str) -> String {
        let (port, authority) = (self.server.port, self.app.path("ca.pem"));
        let tls = format!("sslmode=verify-full&sslrootcert={}", authority.display());
        format!("postgres://wallet_{role}:hunter2@127.0.0.1:{port}/postgres?{tls}")
    }

    async fn run(&self, role: &str, arguments: &str) -> Run {
        self.app.run(&format!("{arguments} --store '{}'", self.url(role))).await
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn tls_is_verified_and_what_is_wrong_is_named() {
    let deployment = Deployment::new().await;
    deployment.run("auditor", "verify").await.exits(0);
    let url = deployment.url("auditor");
    for (url, cause) in [
        (url.replace("verify-full", "disable"), "no encryption"),
        (url.split("&sslrootcert").next().unwrap().into(), "certificate"),
        (url.replace("127.0.0.1", "localhost"), "certificate"),
        (url.replace("hunter2", "hunter3"), "password authentication failed"),
    ] {
        let run = deployment.app.run(&format!("verify --store '{url}'")).await.exits(2).says(cause);
        assert!(!run.stderr.contains("hunter"));
    }
}
