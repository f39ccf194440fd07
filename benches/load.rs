//! What one client's load does to another company, and to the server's memory. Each server has 1,024 descriptors.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, future::join_all, stream};
use kernel_store::Database;
use platform_fixtures::deals::Deals;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::{io::AsyncWriteExt, net::TcpStream, process::Command, time::sleep};

use crate::{
    figures::{Figures, percentile},
    measure::{peak_mebibytes, saved},
    support::*,
};

/// How long a load lasts that does not end by itself.
const HELD: Duration = Duration::from_secs(4);
const ROOT: &str = "/api/v1/rewards";

/// Another company's requests, each on a new connection.
struct Bystander<'a> {
    server: &'a Service,
    requests: Vec<(&'static str, RequestBuilder)>,
}

impl Bystander<'_> {
    async fn during<T>(&self, name: &str, figures: &mut Figures, load: impl Future<Output = T>) -> T {
        let mut waits = vec![Vec::new(); self.requests.len()];
        let asking = async {
            loop {
                for ((_, request), waits) in self.requests.iter().zip(&mut waits) {
                    let asked = Instant::now();
                    let response = request.try_clone().unwrap().send().await.unwrap();
                    response.error_for_status().unwrap().bytes().await.unwrap();
                    waits.push(asked.elapsed().as_secs_f64() * 1e3);
                }
                sleep(Duration::from_millis(5)).await;
            }
        };
        let ends = async { tokio::join!(load, sleep(Duration::from_secs(1))).0 };
        let result = tokio::select! { result = ends => result, never = asking => never };
        for ((route, _), waits) in self.requests.iter().zip(waits) {
            figures.note(format!("{name}: {route}, p95 ms"), percentile(&waits, 95));
        }
        figures.note(format!("{name}: peak so far, MiB"), peak_mebibytes(self.server.process_id()).unwrap());
        result
    }
}

async fn limit_descriptors(server: &Service) {
    let status = Command::new("prlimit").args(["--nofile=1024", "--pid", &server.process_id().to_string()]).status();
    assert!(status.await.unwrap().success());
}

fn unpooled() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap()
}

/// Sends them all at once, and gives how many succeeded. The others must have been turned away.
async fn all_at_once(requests: impl Iterator<Item = RequestBuilder>) -> usize {
    let send = |request: RequestBuilder| {
        tokio::spawn(async {
            let mut response = request.send().await.unwrap();
            while response.chunk().await.unwrap().is_some() {}
            assert!(response.status().is_success() || response.headers().contains_key("retry-after"), "{response:?}");
            response.status().is_success()
        })
    };
    join_all(requests.map(send)).await.into_iter().filter(|done| *done.as_ref().unwrap()).count()
}

/// Each sends `start`, then all but the end of a body of `bytes`, and reads nothing.
async fn stalled(server: &Service, count: usize, start: &str, bytes: usize) {
    let body = vec![b' '; bytes.saturating_sub(1)];
    let mut sockets: Vec<TcpStream> = join_all((0..count).map(|_| server.sent(start))).await;
    let writing = join_all(sockets.iter_mut().map(|socket| socket.write_all(&body)));
    tokio::join!(tokio::time::timeout(HELD, writing), sleep(HELD)).0.ok();
}

fn head(request: &str, token: &str, bytes: usize) -> String {
    format!(
        "{request} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {bytes}\r\n\r\n"
    )
}

pub async fn run(figures: &mut Figures) {
    rewards(&App::on_postgres().await, figures).await;
    wallet(&App::on_postgres().await, figures).await;
}

async fn rewards(app: &App, figures: &mut Figures) {
    let rewards = Rewards::beside(app);
    let api = rewards.serve().await;
    let (server, pin, client) = (&api.0, api.of(PIN), unpooled());
    limit_descriptors(server).await;
    let market = Deals::new(1, 12_000, 10);
    api.set_up(market.settings()).await;
    let deals = saved(market.flat_map(|deal| deal.events));
    rewards.run(&format!("ingest {}", deals.path().display())).await.exits(0);
    let pending = pin.all("platform/accruals?status=PendingConfirmation&limit=1000").await;
    let address = |path: &str| format!("{}{ROOT}/{path}", server.base);
    let token_of = |party: &Value| api.of(guid(&text(party))).token;

    let flat = json!({"developerCompanyId": pending[0]["developerCompanyId"], "agencyCompanyId": pending[0]["agencyCompanyId"],
        "propertyType": "Apartment", "areaTotalM2": "70", "basePrice": "17000000", "finalPrice": "17000000", "at": NOON});
    let requests = vec![
        ("a list", client.get(address("platform/accruals")).bearer_auth(&pin.token)),
        ("the catalogue", client.post(address("internal/commission")).bearer_auth(&pin.token).json(&flat)),
    ];
    let bystander = Bystander { server, requests };
    bystander.during("rewards, no load", figures, async {}).await;

    let confirm = |accrual: &Value| {
        let path = format!("developer/accruals/{}/confirm", text(&accrual["id"]));
        client.post(address(&path)).bearer_auth(token_of(&accrual["developerCompanyId"]))
    };
    let confirmations: Vec<_> = pending[..1_000].iter().map(confirm).collect();
    bystander.during("1,000 confirmations", figures, all_at_once(confirmations.into_iter())).await;

    let left = pin.all("platform/accruals?status=PendingConfirmation&limit=1000").await;
    let confirmed = async |accrual| _ = confirm(accrual).send().await.unwrap().error_for_status().unwrap();
    stream::iter(&left).for_each_concurrent(4, confirmed).await;
    api.confirm_and_receive().await;
    let agency = api.of(guid(&text(&pending[0]["agencyCompanyId"])));
    let payable = agency.all("agency/accruals?payable=true&limit=1000").await;
    let (resplit, ordered) = payable.split_first().unwrap();
    let ordered = &ordered[..ordered.len().min(10_000)];
    agency.post("agency/payout-orders", json!({"accrualIds": ids(ordered)})).await;

    let mut lock =
        rewards_storage::Db::open(&app.url, kernel_store::Access::Write).await.unwrap().begin().await.unwrap();
    lock.run(&format!("SELECT FROM deals WHERE id = {} FOR UPDATE", resplit["dealId"]).replace('"', "'"))
        .await
        .unwrap();
    let change = |share: i32| {
        let path = format!("agency/accruals/{}/distribution", text(&resplit["id"]));
        client
            .post(address(&path))
            .bearer_auth(&agency.token)
            .json(&json!({"agentAmount": share.to_string(), "reason": "r"}))
    };
    let release = async {
        sleep(HELD).await;
        lock.commit().await.unwrap();
    };
    let behind_the_lock = async { tokio::join!(all_at_once((1..=600).map(change)), release).0 };
    let done = bystander.during("600 changes behind a lock", figures, behind_the_lock).await;
    assert_eq!(rewards.number("SELECT max(resplits) FROM accruals").await, i64::try_from(done).unwrap());

    let upload = head(&format!("POST {ROOT}/agency/payout-orders"), &agency.token, 2_000_000);
    bystander.during("300 slow uploads", figures, stalled(server, 300, &upload, 2_000_000)).await;
    let download = head(&format!("GET {ROOT}/downloads/{PIN}"), "", 2_000_000);
    bystander.during("300 bodies with no token", figures, stalled(server, 300, &download, 2_000_000)).await;
    figures.note("items in the large order", ordered.len() as f64);
    let list = |_| client.get(address("agency/payout-orders")).bearer_auth(&agency.token);
    bystander.during("60 lists of a large order", figures, all_at_once((0..60).map(list))).await;
    let unread = head(&format!("GET {ROOT}/agency/payout-orders"), &agency.token, 0).repeat(4);
    bystander.during("40 clients that stop reading", figures, stalled(server, 40, &unread, 0)).await;
    bystander.during("1,100 idle connections", figures, stalled(server, 1_100, "", 0)).await;
}

async fn wallet(app: &App, figures: &mut Figures) {
    app.given([commission(1, [1_000, 2, 7])]).await;
    let server = &Service::start(app, with_tokens(app.command("serve"))).await;
    limit_descriptors(server).await;
    let (client, finance) = (unpooled(), token(PIN, PIN));
    let balance = client.get(format!("{}/api/v1/my/wallet", server.base)).bearer_auth(token(AGENT, AGENCY));
    let bystander = Bystander { server, requests: vec![("a balance", balance)] };

    let lock = Database::lock(&app.db().await).await.unwrap();
    let adjust = |number| {
        let adjustment = json!({"id": id(number), "debit": "PlatformRevenue", "credit": "PlatformSettlement", "amount": "0.01", "reason": "r"});
        client.post(format!("{}{PLATFORM}/adjustments", server.base)).bearer_auth(&finance).json(&adjustment)
    };
    let release = async {
        sleep(HELD).await;
        lock.commit().await.unwrap();
    };
    let behind_the_lock = async { tokio::join!(all_at_once((100..700).map(adjust)), release).0 };
    let done = bystander.during("the wallet, 600 changes behind a lock", figures, behind_the_lock).await;
    assert_eq!(app.number("SELECT count(*) FROM manual_facts").await, i64::try_from(done).unwrap());
    let upload = head(&format!("POST {PLATFORM}/bank-reconciliation"), &finance, 2_000_000);
    bystander.during("the wallet, 300 slow uploads", figures, stalled(server, 300, &upload, 2_000_000)).await;
    bystander.during("the wallet, 1,100 idle connections", figures, stalled(server, 1_100, "", 0)).await;
}
