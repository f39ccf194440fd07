//! The `rewards` binary, beside an [`App`]'s wallet, and its API's users.

use std::collections::{BTreeMap, BTreeSet};

use platform_fixtures::{
    deals::{Deals, Setting},
    events::Event,
};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{process::Command, sync::OnceCell};
use uuid::Uuid;

use super::{
    App, Kafka, PARTITIONS, Run, SECRET, Service, claims, http, id, lines_of, run_with_input, session_cookie, signed,
    text,
};

pub const REWARDS: &str = env!("CARGO_BIN_EXE_rewards");
pub const PIN: Uuid = id(0x919);

/// On PostgreSQL it shares the wallet's database.
pub struct Rewards<'a> {
    pub app: &'a App,
    pub url: String,
}

impl<'a> Rewards<'a> {
    pub fn beside(app: &'a App) -> Self {
        Self { app, url: app.url.replace("wallet.db", "rewards.db") }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.app.prepared(Command::new(REWARDS), arguments);
        command.envs([("REWARDS_STORE", &*self.url), ("REWARDS_PLATFORM_COMPANY_ID", &PIN.to_string())]);
        command.envs([
            ("REWARDS_JWT_SECRET", SECRET),
            ("REWARDS_JWT_ISSUER", "identity"),
            ("REWARDS_JWT_AUDIENCE", "wallet"),
        ]);
        command
    }

    pub async fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().await.unwrap().into()
    }

    pub async fn list(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("--json {arguments}")).await.exits(0).lines()
    }

    pub async fn ingest(&self, events: impl IntoIterator<Item = Event>) -> Run {
        run_with_input(self.command("ingest --json -"), &lines_of(events)).await
    }

    pub async fn serve(&self) -> RewardsApi {
        RewardsApi::start(self.app, self.command("serve")).await
    }

    pub async fn create_topics(kafka: &Kafka) {
        let published = rewards_messages::OutTopic::ALL.into_iter().filter(|topic| !topic.is_the_wallets());
        let consumed =
            rewards_messages::Topic::ALL.into_iter().filter(|topic| *topic != rewards_messages::Topic::Wallet);
        for topic in published.map(|it| it.name()).chain(consumed.map(|it| it.name())) {
            kafka.create(topic, PARTITIONS).await;
        }
    }

    pub fn on_kafka(&self, kafka: &Kafka, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command
            .env("REWARDS_BROKERS", &kafka.brokers)
            .envs(["REWARDS_TOPIC_PREFIX", "REWARDS_GROUP_PREFIX"].map(|name| (name, &kafka.prefix)));
        command
    }

    pub async fn worker(&self, kafka: &Kafka) -> Service {
        Service::start(self.app, self.on_kafka(kafka, "worker")).await
    }

    pub async fn try_sql(&self, sql: &str) -> kernel_store::Result<()> {
        let mut tx = rewards_storage::Db::open(&self.url, kernel_store::Access::Write).await?.begin().await?;
        tx.run(sql).await?;
        tx.commit().await
    }

    pub async fn number(&self, sql: &str) -> i64 {
        let db = rewards_storage::Db::open(&self.url, kernel_store::Access::Read).await.unwrap();
        kernel_store::Database::begin_read(&db).await.unwrap().fetch_one(sql, &[]).await.unwrap().get(0).unwrap()
    }

    /// Kopecks by account kind and holder, without zeros.
    pub async fn balances(&self) -> BTreeMap<(String, Option<Uuid>), i64> {
        balances_in(&self.list("balances").await)
    }

    /// All is in order, the wallet posts every event, and the two then agree.
    pub async fn audit(&self) {
        self.run("verify").await.exits(0);
        self.tell_wallet().await.exits(0);
        assert_eq!(balances_in(&self.app.list("balances").await), self.balances().await);
    }

    pub async fn tell_wallet(&self) -> Run {
        let events = self.run("events --wallet").await.exits(0).stdout;
        self.app.run_with_input("ingest -", events.as_bytes()).await
    }

    pub async fn hear_wallet(&self) {
        let notifications = self.app.run("notifications --json").await.exits(0).stdout;
        run_with_input(self.command("ingest --topic transaction-recorded -"), notifications.as_bytes()).await.exits(0);
    }

    /// The daily comparison.
    pub async fn compare(&self) -> Run {
        let balances = self.run("balances --json").await.exits(0).stdout;
        self.app.run_with_input("reconcile --balances - --wait 0", balances.as_bytes()).await
    }

    pub async fn back_up(&self) {
        _ = std::fs::remove_file(self.app.path("rewards.backup"));
        if self.app.is_postgres() {
            return self.shell("pg_dump --schema rewards --format custom --file rewards.backup $0").await;
        }
        let store = rusqlite::Connection::open(self.app.path("rewards.db")).unwrap();
        store.execute("VACUUM INTO $1", [self.app.path("rewards.backup").to_str()]).unwrap();
    }

    /// Its servers and workers must have stopped.
    pub async fn restore(&self) {
        self.shell(match self.app.is_postgres() {
            true => "psql -q $0 -c 'DROP SCHEMA rewards CASCADE' && pg_restore --dbname $0 rewards.backup",
            false => "rm -f rewards.db* && cp rewards.backup rewards.db",
        })
        .await;
    }

    async fn shell(&self, script: &str) {
        let mut shell = Command::new("sh");
        Run::from(shell.args(["-ec", script, &self.url]).current_dir(self.app.path("")).output().await.unwrap())
            .exits(0);
    }
}

pub fn kopecks(amount: &Value) -> i64 {
    text(amount).replace('.', "").parse().unwrap()
}

pub fn rubles(kopecks: i64) -> String {
    format!("{}.{:02}", kopecks / 100, kopecks % 100)
}

/// Nets: a debt counts under its holder's own account.
pub fn balances_in(rows: &[Value]) -> BTreeMap<(String, Option<Uuid>), i64> {
    let mut nets = BTreeMap::new();
    for row in rows {
        let account = (text(&row["accountKind"]).replace("Debt", "Commission"), row["holderId"].as_str().map(guid));
        *nets.entry(account).or_default() += kopecks(&row["balance"]);
    }
    nets.retain(|_, net| *net != 0);
    nets
}

/// Once the money of all deals has come, and before any is paid out.
pub fn balances_of(deals: &Deals) -> BTreeMap<(String, Option<Uuid>), i64> {
    deals.totals.balances.iter().map(|((kind, holder), kopecks)| ((kind.to_string(), *holder), *kopecks)).collect()
}

pub fn guid(text: &str) -> Uuid {
    text.parse().unwrap()
}

pub fn ids(entities: &[Value]) -> Vec<&Value> {
    entities.iter().map(|it| &it["id"]).collect()
}

pub struct RewardsApi(pub Service, reqwest::Client);

/// Someone who calls the API.
#[derive(Clone)]
pub struct User {
    pub token: String,
    base: String,
    http: reqwest::Client,
    cookie: OnceCell<String>,
}

impl RewardsApi {
    pub async fn start(app: &App, serve: Command) -> Self {
        Self(Service::start(app, serve).await, http())
    }

    /// With every permission. `party` is both the user and the company.
    pub fn of(&self, party: Uuid) -> User {
        self.with(party, &rewards_api::Permission::ALL.map(|it| it.name()))
    }

    pub fn with(&self, party: Uuid, permissions: &[&str]) -> User {
        let mut claims = claims(party, party, permissions);
        claims["exp"] = (jsonwebtoken::get_current_timestamp() + 86_400).into();
        User {
            token: signed(&claims),
            base: format!("{}/api/v1/rewards/", self.0.base),
            http: self.1.clone(),
            cookie: OnceCell::new(),
        }
    }

    pub async fn set_up(&self, settings: impl IntoIterator<Item = Setting>) {
        for Setting { collection, company, body } in settings {
            let user = self.of(company.unwrap_or(PIN));
            let made = user.post(collection, serde_json::from_str(&body).unwrap()).await;
            if company.is_some() {
                user.act(collection, &made, "activate", json!({})).await;
            }
        }
    }

    /// Developers confirm what is pending, and PIN registers their money.
    pub async fn confirm_and_receive(&self) {
        let pin = self.of(PIN);
        for accrual in pin.all("platform/accruals?status=PendingConfirmation").await {
            let developer = self.of(guid(&text(&accrual["developerCompanyId"])));
            developer.act("developer/accruals", &accrual, "confirm", json!({})).await;
        }
        let confirmed = pin.all("platform/accruals?status=Confirmed").await;
        for developer in BTreeSet::from_iter(confirmed.iter().map(|it| text(&it["developerCompanyId"]))) {
            let own: Vec<_> = confirmed.iter().filter(|it| it["developerCompanyId"] == developer).cloned().collect();
            let draft = pin.post("platform/receipts", receipt_of(&own)).await;
            pin.act("platform/receipts", &draft, "register", json!({})).await;
        }
    }

    /// Agencies pay their agents all that is due, and PIN its partners.
    pub async fn pay_everyone(&self) {
        let pin = self.of(PIN);
        let payable = pin.all("platform/accruals?payable=true").await;
        for agency in BTreeSet::from_iter(payable.iter().map(|it| guid(&text(&it["agencyCompanyId"])))) {
            let agency = self.of(agency);
            agency.pay("agency/payout-orders", &agency.all("agency/accruals?payable=true").await).await;
        }
        pin.pay("platform/payout-orders", &pin.all("platform/referral-accruals?payable=true").await).await;
    }
}

pub fn receipt_of(accruals: &[Value]) -> Value {
    let sum: i64 = accruals.iter().map(|it| kopecks(&it["amount"])).sum();
    json!({"developerCompanyId": accruals[0]["developerCompanyId"], "amount": rubles(sum),
           "receivedAt": "2026-07-01T12:00:00+03:00", "accrualIds": ids(accruals)})
}

impl User {
    pub async fn try_send(&self, method: Method, path: &str, body: String) -> reqwest::Result<(u16, Value)> {
        let response = self
            .http
            .request(method, format!("{}{path}", self.base))
            .bearer_auth(&self.token)
            .body(body)
            .send()
            .await?;
        Ok((response.status().as_u16(), response.json().await?))
    }

    pub async fn send(&self, method: Method, path: &str, body: String) -> (u16, Value) {
        self.try_send(method, path, body).await.unwrap()
    }

    pub async fn try_post(&self, path: &str, body: Value) -> (u16, Value) {
        self.send(Method::POST, path, body.to_string()).await
    }

    pub async fn try_get(&self, path: &str) -> (u16, Value) {
        self.send(Method::GET, path, String::new()).await
    }

    pub async fn get(&self, path: &str) -> Value {
        succeeded(path, self.try_get(path).await)
    }

    /// A page or a file of the cabinet.
    pub async fn open(&self, path: &str) -> reqwest::Response {
        let site = self.base.replace("api/v1/rewards/", "cabinet");
        let cookie = self.cookie.get_or_init(|| session_cookie(&site, &self.token)).await;
        self.http.get(format!("{site}/{path}")).header("cookie", cookie).send().await.unwrap()
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        succeeded(path, self.try_post(path, body).await)
    }

    pub async fn try_act(&self, collection: &str, entity: &Value, action: &str, body: Value) -> (u16, Value) {
        self.try_post(&format!("{collection}/{}/{action}", text(&entity["id"])), body).await
    }

    pub async fn act(&self, collection: &str, entity: &Value, action: &str, body: Value) -> Value {
        succeeded(action, self.try_act(collection, entity, action, body).await)
    }

    pub async fn read(&self, collection: &str, entity: &Value) -> Value {
        self.get(&format!("{collection}/{}", text(&entity["id"]))).await
    }

    /// Every page of a list.
    pub async fn all(&self, path: &str) -> Vec<Value> {
        let (mut all, mut cursor) = (Vec::new(), Value::from(""));
        while let Some(after) = cursor.as_str() {
            let mut page =
                self.get(&format!("{path}{}cursor={after}", if path.contains('?') { '&' } else { '?' })).await;
            all.append(page["items"].as_array_mut().unwrap());
            cursor = page["nextCursor"].take();
        }
        all
    }

    pub async fn pay(&self, orders: &str, shares: &[Value]) -> Value {
        let draft = self.post(orders, json!({"accrualIds": ids(shares)})).await;
        self.act(orders, &draft, "approve", json!({})).await;
        self.act(
            orders,
            &draft,
            "mark-paid",
            json!({"paidAt": "2026-07-02T12:00:00+03:00", "paymentReference": "ПП 77"}),
        )
        .await
    }
}

#[track_caller]
fn succeeded(what: &str, (status, answer): (u16, Value)) -> Value {
    assert!(matches!(status, 200 | 201), "{what}: {answer}");
    answer
}

/// For a script that calls both programs by name.
pub fn path_with_binaries() -> String {
    format!("{}:{}", std::path::Path::new(REWARDS).parent().unwrap().display(), std::env::var("PATH").unwrap())
}
