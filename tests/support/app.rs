use std::{
    collections::BTreeMap,
    path::PathBuf,
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
};

use kernel_store::{Access, Store};
use platform_fixtures::{Totals, events::Event};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;
use wallet_projections::WalletDb;

use super::{
    Run, eventually, lines_of, named,
    postgres::{self, Database},
    run_with_input, text,
};

const WALLET: &str = env!("CARGO_BIN_EXE_wallet");

/// The real binary, with a folder and a store of its own.
pub struct App {
    pub url: String,
    folder: TempDir,
    _database: Option<Database>,
    skips_audit: AtomicBool,
}

impl App {
    pub fn on_sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        let url = format!("sqlite://{}", folder.path().join("wallet.db").display());
        Self { url, folder, _database: None, skips_audit: false.into() }
    }

    pub async fn on_postgres() -> Self {
        Self::on_server(postgres::shared_server()).await
    }

    pub async fn on_server(server: String) -> Self {
        let database = Database::create(server).await;
        Self { url: database.url(), _database: Some(database), ..Self::on_sqlite() }
    }

    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    /// An empty store of the same kind.
    pub async fn another(&self) -> Self {
        if self.is_postgres() { Self::on_postgres().await } else { Self::on_sqlite() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn is_run_by_root(&self) -> bool {
        std::os::unix::fs::MetadataExt::uid(&self.path("").metadata().unwrap()) == 0
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Takes the arguments as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        self.prepared(Command::new(WALLET), arguments)
    }

    /// `launcher` is shell text that the command line follows, such as `exec nice`.
    pub fn command_under(&self, launcher: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{launcher} "$@""#), "sh", WALLET]);
        self.prepared(shell, arguments)
    }

    pub fn prepared(&self, mut command: Command, arguments: &str) -> Command {
        command.args(shlex::split(arguments).unwrap()).current_dir(self.folder.path());
        command.env_clear().env("WALLET_STORE", &self.url).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().await.unwrap().into()
    }

    pub async fn run_with_input(&self, arguments: &str, input: &[u8]) -> Run {
        run_with_input(self.command(arguments), input).await
    }

    /// The objects that a command prints with `--json`.
    pub async fn list(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("--json {arguments}")).await.exits(0).lines()
    }

    pub async fn ingest(&self, events: impl IntoIterator<Item = Event>) -> Run {
        self.run_with_input("ingest --json -", &lines_of(events)).await
    }

    /// Events that leave no open letter.
    pub async fn given(&self, events: impl IntoIterator<Item = Event>) {
        self.ingest(events).await.exits(0);
    }

    pub async fn balances(&self) -> String {
        let line = |row: &Value| format!("{} {}\n", account(row), text(&row["balance"]));
        self.list("balances").await.iter().map(line).collect()
    }

    pub async fn facts(&self) -> String {
        let entry =
            |entry: &Value| format!("  {} {} {}\n", text(&entry["direction"]), account(entry), text(&entry["amount"]));
        let fact = |fact: &Value| {
            let entries: String = fact["entries"].as_array().unwrap().iter().map(entry).collect();
            format!("{} {}\n{entries}", fact["position"], text(&fact["kind"]))
        };
        self.list("journal").await.iter().map(fact).collect()
    }

    /// The open letters, each as its number and code.
    pub async fn letters(&self) -> Vec<String> {
        self.list("dlq list").await.iter().map(|letter| format!("{} {}", letter["id"], text(&letter["code"]))).collect()
    }

    pub async fn letter(&self, id: i64) -> Value {
        self.list(&format!("dlq show {id}")).await.remove(0)
    }

    /// Holds the balances against what the simulator added up by itself.
    pub async fn assert_totals(&self, totals: &Totals) {
        let row = |row: &Value| {
            let kopecks: i64 = text(&row["balance"]).replace('.', "").parse().unwrap();
            ((text(&row["accountKind"]), row["holderId"].as_str().map(|id| id.parse().unwrap())), kopecks)
        };
        let stored: BTreeMap<_, _> = self.list("balances").await.iter().map(row).collect();
        let expected = totals.balances.iter().map(|((kind, holder), kopecks)| ((kind.to_string(), *holder), *kopecks));
        assert_eq!(stored, expected.collect());
        assert_eq!(self.list("verify").await[0]["position"], totals.facts);
        assert_eq!(self.letters().await.len() as u64, totals.poison);
    }

    pub async fn db(&self) -> WalletDb {
        WalletDb::open(&self.url, Access::Write).await.unwrap()
    }

    pub async fn try_sql(&self, sql: &str) -> kernel_store::Result<()> {
        let mut tx = Store::connect(&self.url, Access::Write).await?.begin().await?;
        tx.run(sql).await?;
        tx.commit().await
    }

    pub async fn sql(&self, sql: &str) {
        self.try_sql(sql).await.unwrap();
    }

    pub async fn number(&self, sql: &str) -> i64 {
        let mut tx = Store::connect(&self.url, Access::Read).await.unwrap().begin_read().await.unwrap();
        tx.fetch_one(sql, &[]).await.unwrap().get(0).unwrap()
    }

    /// What someone with full access to the database could do first.
    pub async fn drop_journal_guards(&self) {
        self.skip_audit();
        self.sql(if self.is_postgres() {
            "DROP TRIGGER journal_is_append_only ON journal"
        } else {
            "DROP TRIGGER journal_refuses_update; DROP TRIGGER journal_refuses_delete;
             DROP TRIGGER journal_refuses_replace"
        })
        .await;
    }

    /// Until this many writers wait for the journal's lock. SQLite does not show its queue.
    pub async fn until_queued(&self, writers: i64) {
        let waiting = "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
                       WHERE datname = current_database() AND locktype = 'advisory' AND NOT granted";
        eventually("the writers queue", async || !self.is_postgres() || self.number(waiting).await >= writers).await;
    }

    /// How many of PostgreSQL's sessions wait for any lock.
    pub async fn waiting_for_locks(&self) -> i64 {
        self.number(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
        )
        .await
    }

    /// For a test that leaves no sound store behind.
    pub fn skip_audit(&self) {
        self.skips_audit.store(true, Ordering::Relaxed);
    }

    pub async fn audit(&self) {
        if !self.skips_audit.load(Ordering::Relaxed) {
            self.run("verify").await.exits(0);
        }
    }
}

fn account(row: &Value) -> String {
    let holder = row["holderId"].as_str().map(|holder| format!(":{}", named(holder)));
    format!("{}{}", text(&row["accountKind"]), holder.unwrap_or_default())
}
