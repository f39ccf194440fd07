//! Rewards with a million accruals, on PostgreSQL.

use std::{process::Stdio, time::Instant};

use futures_util::future::join_all;
use platform_fixtures::deals::Deals;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use uuid::Uuid;

use crate::{
    figures::{Figures, percentile},
    measure::{peak_mebibytes, saved, settle, timed_command},
    support::{
        App, Kafka, NOON, PIN, Rewards, RewardsApi, User, eventually, guid, lines_of, postgres, receipt_of, text,
    },
};

const CLIENTS: usize = 4;
const REQUESTS_EACH: usize = 25;
const RECEIPT_ACCRUALS: usize = 5_000;

pub async fn run(accruals: u64, figures: &mut Figures) {
    let app = App::on_postgres().await;
    let rewards = Rewards::beside(&app);
    let api = rewards.serve().await;
    // Nine deals in ten make an accrual.
    let (own, others) = (Deals::new(1, accruals / 10, 200), Deals::new(2, accruals, 2_000));
    api.set_up(own.settings()).await;
    api.set_up(others.settings().into_iter().filter(|it| it.company.is_some())).await;

    load(&rewards, own).await;
    let routes = routes(&api).await;
    let alone = waits(&routes, 50).await;
    let (seconds, peak) = load(&rewards, others).await;
    figures.note("accruals in the store", rewards.number("SELECT count(*) FROM accruals").await as f64);
    figures.note("ingest, deals a second", accruals as f64 / seconds);
    figures.note("ingest's peak memory, MiB", peak);
    let crowded = waits(&routes, 50).await;
    for ((name, ..), (alone, crowded)) in routes
        .iter()
        .zip(alone.iter().zip(crowded))
        .filter(|((name, ..), _)| !name.starts_with("platform") && !name.starts_with('/'))
    {
        figures.note(format!("{name}, beside others' data / alone"), crowded / alone);
    }

    let under_load = while_ingesting(&rewards, waits(&routes, 95)).await;
    routes.iter().zip(under_load).for_each(|((name, ..), wait)| figures.note(format!("{name}, p95 ms"), wait));
    // So that it does not pay for the vacuum that the backlog has called for.
    postgres::execute(&app.url, "VACUUM").await.unwrap();
    let seconds = [register(&api).await, register(&api).await, register(&api).await];
    figures.note("a receipt of 5,000 registers, median of three, seconds", percentile(&seconds, 50));
    backlog(&rewards, accruals / 10, figures).await;
}

/// Ingests the deals, names a third of them, and ages nine in ten.
async fn load(rewards: &Rewards<'_>, deals: Deals) -> (f64, f64) {
    let [_, _, agents] = deals.parties();
    let mut names = String::from("Id;Name;Number\n");
    names.extend(agents.iter().zip(0..).map(|(id, number)| format!("{id};Агент {number};\n")));
    let events = deals.zip(0..).flat_map(|(deal, number)| {
        names.extend((number % 3 == 0).then(|| format!("{};;ДДУ-{number}\n", deal.id)));
        deal.events
    });
    let file = saved(events);
    let timed = timed_command(rewards.app, rewards.command(&format!("ingest {}", file.path().display()))).await;
    rewards.app.write("names.csv", names);
    rewards.run("directory import names.csv").await.exits(0);
    postgres::execute(&rewards.app.url, include_str!("ageing.sql")).await.unwrap();
    postgres::execute(&rewards.app.url, "ANALYZE").await.unwrap();
    rewards.run("rebuild").await.exits(0);
    postgres::execute(&rewards.app.url, "VACUUM ANALYZE").await.unwrap();
    settle(rewards.app).await;
    (timed.seconds, timed.peak_mebibytes)
}

/// A path, who asks for it, and a body if it is posted. One that starts with a slash is a page of the cabinet.
type Route = (&'static str, User, Option<Value>);

async fn routes(api: &RewardsApi) -> Vec<Route> {
    let newest = async |list: &str| api.of(PIN).get(list).await["items"][0].take();
    let (accrual, referral) = (newest("platform/accruals").await, newest("platform/referral-accruals").await);
    let user = |party: &Value| api.of(guid(&text(party)));
    let [developer, agency, agent] =
        ["developerCompanyId", "agencyCompanyId", "agentUserId"].map(|it| user(&accrual[it]));
    let lists = [
        (
            developer,
            "developer/rules developer/accruals developer/accruals?status=PendingConfirmation developer/receivables
             developer/months developer/accruals?q=ДДУ-300",
        ),
        (
            agency,
            "agency/accruals agency/accruals?payable=true agency/accruals?to=2026-01-31 agency/payout-orders
             agency/summary agency/summary?by=Paid&from=2026-02-10&to=2026-05-20 agency/months agency/accruals?q=агент+7
             /agency/summary /agency/orders /agency/orders/new /search?q=ДДУ-300",
        ),
        (agent, "my/accruals my/summary my/months my/payouts my/performance my/accruals?q=54,3 /my/accruals /my/payouts"),
        (user(&referral["partnerUserId"]), "my/referral-accruals my/referral-summary my/referral-months my/referral-payouts"),
        (
            api.of(PIN),
            "platform/accruals platform/accruals?status=Confirmed platform/accruals?payable=true
             platform/accruals?from=2026-02-01&to=2026-02-01 platform/referral-accruals platform/receipts
             platform/receivables platform/receivables?asOf=2026-03-31 platform/months platform/accruals?q=54,37
             platform/accruals?q=01.03.2026 /platform/receivables /platform/names /search?q=ДДУ-3000 /search?q=RC-2026-17",
        ),
    ];
    let flat = json!({"developerCompanyId": accrual["developerCompanyId"], "agencyCompanyId": accrual["agencyCompanyId"],
        "propertyType": "Apartment", "areaTotalM2": "70", "basePrice": "17000000", "finalPrice": "17000000", "at": NOON});
    let lists = lists
        .into_iter()
        .flat_map(|(user, paths)| paths.split_whitespace().map(move |path| (path, user.clone(), None)));
    lists.chain([("internal/commission", api.of(PIN), Some(flat))]).collect()
}

/// That percentile of each route's, in milliseconds.
async fn waits(routes: &[Route], percent: usize) -> Vec<f64> {
    let mut found = Vec::new();
    for (path, user, body) in routes {
        let client = async || {
            let mut waits = Vec::new();
            for _ in 0..REQUESTS_EACH {
                let asked = Instant::now();
                match (path.strip_prefix('/'), body) {
                    (Some(page), _) => _ = user.open(page).await.error_for_status().unwrap().bytes().await.unwrap(),
                    (None, Some(body)) => _ = user.post(path, body.clone()).await,
                    (None, None) => _ = user.get(path).await,
                }
                waits.push(asked.elapsed().as_secs_f64() * 1e3);
            }
            waits
        };
        found.push(percentile(&join_all([(); CLIENTS].map(|()| client())).await.concat(), percent));
    }
    found
}

/// The larger market's deals, under new ids.
fn more_deals(count: u64) -> impl Iterator<Item = platform_fixtures::events::Event> {
    Deals::new(2, count, 2_000).flat_map(|deal| {
        let (old, key) = (deal.id.to_string(), Uuid::new_v4());
        let renamed = move |it: platform_fixtures::events::Event| platform_fixtures::events::Event {
            key,
            payload: it.payload.replace(&old, &key.to_string()),
            ..it
        };
        deal.events.into_iter().map(renamed)
    })
}

async fn while_ingesting<T>(rewards: &Rewards<'_>, work: impl Future<Output = T>) -> T {
    let mut ingest = rewards.command("ingest -").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, before) = (ingest.stdin.take().unwrap(), rewards.number("SELECT max(seq) FROM accruals").await);
    let (stop, mut stopped) = tokio::sync::oneshot::channel();
    let feeding = tokio::spawn(async move {
        while stopped.try_recv().is_err() {
            input.write_all(&lines_of(more_deals(1_000))).await.unwrap();
        }
    });
    eventually("it consumes", async || rewards.number("SELECT max(seq) FROM accruals").await > before).await;
    let result = work.await;
    stop.send(()).unwrap();
    feeding.await.unwrap();
    assert!(ingest.wait().await.unwrap().success());
    result
}

async fn register(api: &RewardsApi) -> f64 {
    let (pin, mut accruals, mut cursor) = (api.of(PIN), Vec::new(), String::new());
    let developer = text(&pin.get("platform/accruals").await["items"][0]["developerCompanyId"]);
    while accruals.len() < RECEIPT_ACCRUALS {
        let list =
            format!("platform/accruals?status=Confirmed&developerCompanyId={developer}&limit=1000&cursor={cursor}");
        let mut page = pin.get(&list).await;
        accruals.append(page["items"].as_array_mut().unwrap());
        let Some(next) = page["nextCursor"].as_str() else { break };
        cursor = next.into();
    }
    let developer = api.of(guid(&developer));
    while accruals.len() < RECEIPT_ACCRUALS {
        let pending = developer.get("developer/accruals?status=PendingConfirmation&limit=1").await["items"][0].take();
        accruals.push(developer.act("developer/accruals", &pending, "confirm", json!({})).await);
    }
    let draft = pin.post("platform/receipts", receipt_of(&accruals)).await;
    let asked = Instant::now();
    pin.act("platform/receipts", &draft, "register", json!({})).await;
    asked.elapsed().as_secs_f64()
}

async fn backlog(rewards: &Rewards<'_>, deals: u64, figures: &mut Figures) {
    let (kafka, events) = (Kafka::shared().await, Vec::from_iter(more_deals(deals)));
    Rewards::create_topics(&kafka).await;
    for some in events.chunks(10_000) {
        kafka.produce(some.to_vec()).await;
    }
    // The earlier deals' events stand for ones that were published long ago.
    postgres::execute(&rewards.app.url, "TRUNCATE rewards.outbox").await.unwrap();
    settle(rewards.app).await;
    let (started, mut worker) = (Instant::now(), rewards.worker(&kafka).await);
    while rewards.number("SELECT CAST(coalesce(sum(next_offset), 0) AS bigint) FROM offsets").await
        < events.len().try_into().unwrap()
    {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
    figures.note("a Kafka backlog, with publishing on, deals a second", deals as f64 / started.elapsed().as_secs_f64());
    figures.note("the worker's peak memory, MiB", peak_mebibytes(worker.process_id()).unwrap());
    worker.stop().await;
}
