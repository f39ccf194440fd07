use std::{fs::File, path::PathBuf};

use serde_json::Value;
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    process::{Child, Command},
};
use uuid::Uuid;

use super::{App, Run, eventually, text};

/// A running `worker` or `serve`, killed when dropped.
pub struct Service {
    child: Child,
    log: PathBuf,
    pub base: String,
}

pub fn http() -> reqwest::Client {
    // Reading the system's certificates takes longer than most requests.
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    client.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

/// Signs in to the pages at `site`, such as `http://host/console`. Empty if that is refused.
pub async fn session_cookie(site: &str, token: &str) -> String {
    let request = http().post(format!("{site}/sign-in")).header("sec-fetch-site", "same-origin");
    let response = request.form(&[("token", token)]).send().await.unwrap();
    let cookie = response.headers().get("set-cookie").map_or("", |line| line.to_str().unwrap());
    cookie.split(';').next().unwrap().into()
}

impl Service {
    pub async fn start(app: &App, mut command: Command) -> Self {
        let log = app.path(&format!("{}.log", Uuid::new_v4()));
        let child = command.args(["--listen", "127.0.0.1:0"]).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let mut service = Self { child, log, base: String::new() };
        eventually("it listens", async || {
            assert!(service.is_running(), "{}", service.log());
            !service.logged("listening").is_empty()
        })
        .await;
        service.base = format!("http://{}", text(&service.logged("listening")[0]["address"]));
        service
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// The log's lines with this message.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let (log, wanted) = (self.log(), format!(r#""message":"{message}""#));
        log.lines().filter(|line| line.contains(&wanted)).filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub async fn get(&self, path: &str) -> (u16, String) {
        let response = http().get(format!("{}{path}", self.base)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    /// A connection that has sent this much.
    pub async fn sent(&self, start: &str) -> TcpStream {
        let mut socket = TcpStream::connect(self.base.trim_start_matches("http://")).await.unwrap();
        socket.write_all(start.as_bytes()).await.unwrap();
        socket
    }

    pub async fn until_ready(&self) {
        eventually("it is ready", async || self.get("/health/ready").await.0 == 200).await;
    }

    pub async fn until_not_ready(&self, cause: &str) {
        let is_so = async || matches!(self.get("/health/ready").await, (503, body) if body.contains(cause));
        eventually(&format!("it is not ready for {cause:?}"), is_so).await;
    }

    /// The sum of the series that start so.
    pub async fn metric(&self, series: &str) -> u64 {
        let metrics = self.get("/metrics").await.1;
        let lines =
            metrics.lines().filter(|line| line.strip_prefix(series).is_some_and(|rest| rest.starts_with([' ', '{'])));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).reduce(|a, b| a + b).expect(series)
    }

    pub fn process_id(&self) -> u32 {
        self.child.id().unwrap()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn signal(&self, name: &str) {
        signal_process(self.process_id(), name);
    }

    pub async fn freeze(&self, long: std::time::Duration) {
        self.signal("STOP");
        tokio::time::sleep(long).await;
        self.signal("CONT");
    }

    pub async fn exit_code(&mut self) -> Option<i32> {
        eventually("it exits", async || !self.is_running()).await;
        self.child.wait().await.unwrap().code()
    }

    pub async fn stop(&mut self) {
        self.signal("TERM");
        assert_eq!(self.exit_code().await, Some(0));
    }
}

pub fn signal(child: &Child, name: &str) {
    signal_process(child.id().unwrap(), name);
}

fn signal_process(id: u32, name: &str) {
    let order = format!("kill -{name} {id}");
    assert!(std::process::Command::new("sh").args(["-c", &order]).status().unwrap().success());
}

impl Drop for Service {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let unusual: Vec<_> = log.lines().filter(|line| !line.contains(r#""level":"INFO""#)).collect();
            println!("{}", unusual[unusual.len().saturating_sub(15)..].join("\n"));
        }
    }
}

/// Sends a server so many generated requests for each of its routes.
pub async fn schemathesis(app: &App, server: &Service, token: &str, examples: u32) {
    let checks = "not_a_server_error,content_type_conformance,response_schema_conformance,ignored_auth";
    let mut command = Command::new("schemathesis");
    command.args(["run", &format!("{}/openapi.json", server.base), "--seed", "1", "--no-color", "--checks", checks]);
    command.args(["--max-examples", &examples.to_string(), "--header", &format!("Authorization: Bearer {token}")]);
    Run::from(command.current_dir(app.path("")).output().await.unwrap()).exits(0);
}
