//! What an answer costs on a history, and on ten times that history with the same accounts and the same last year.

use std::{
    collections::{HashMap, HashSet},
    time::Instant,
};

use platform_fixtures::{
    Options,
    events::{Event, RUB},
};
use serde_json::Value;
use uuid::Uuid;

use crate::{
    figures::{Figures, percentile},
    measure::{Timed, saved, timed, timed_ingest},
    support::{AGENCY, App, PIN, Service, http, simulated, text, token, with_tokens},
};

/// They give about 100,000 facts, of which 20,000 are in the period.
const DEALS_A_YEAR: u64 = 46_000;
const PERIOD: &str = "--from 2026-03-01 --to 2026-04-05";
const REPEATS: usize = 3;

/// Seconds, and peak memory in MiB.
type Cost = (f64, f64);
type Commands = [(&'static str, String); 11];

/// The machine's speed drifts, so the two stores take turns.
pub async fn run(like: &App, figures: &mut Figures) {
    let (history, apps) = (History::new(), [like.another().await, like.another().await]);
    let (before, for_short) = prepare(&apps[0], &history, 2).await;
    let (ingest, for_long) = prepare(&apps[1], &history, 20).await;
    let (after, _) = prepare(&like.another().await, &history, 2).await;
    let mut costs = vec![("ingest of 1,000 facts", [(f64::midpoint(before.0, after.0), before.1), ingest])];
    for ((name, on_short), (_, on_long)) in for_short.into_iter().zip(for_long) {
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..REPEATS {
            for ((app, command), runs) in apps.iter().zip([&on_short, &on_long]).zip(&mut runs) {
                runs.push(cost(app, command).await);
                if name == "close" {
                    timed(app, "period reopen --reason Again").await;
                }
            }
        }
        runs.iter_mut().for_each(|runs| runs.sort_by(|one, other| one.0.total_cmp(&other.0)));
        costs.push((name, runs.map(|runs| runs[REPEATS / 2])));
    }
    let verify = cost(&apps[1], "verify").await;
    costs.push(("verify", [cost(&apps[0], "verify").await, verify]));
    costs.push(("console's overview", [overview(&apps[0]).await, overview(&apps[1]).await]));

    for (name, [(before, _), (seconds, peak)]) in costs {
        figures.note(format!("{name}: ms at 2,000,000"), seconds * 1e3);
        figures.note(format!("{name}: time / that at 200,000"), seconds / before);
        figures.note(format!("{name}: peak MiB"), peak);
        if name.starts_with("explain") || name == "trial balance" {
            figures.note(format!("{name}: time of verify / its time"), verify.0 / seconds);
        }
    }
}

async fn cost(app: &App, command: &str) -> Cost {
    let Timed { seconds, peak_mebibytes, .. } = timed(app, command).await;
    (seconds, peak_mebibytes)
}

/// A mixed year, to be repeated with the same holders.
pub struct History {
    year: Vec<Event>,
    holders: HashSet<Uuid>,
}

impl History {
    pub fn new() -> Self {
        let (year, totals) = simulated(Options { deals: DEALS_A_YEAR, agents: 2_000, ..Options::default() });
        let mut receipts = HashMap::new();
        let year = year.into_iter().map(|event| with_number(event, &mut receipts)).collect();
        Self { year, holders: totals.balances.keys().filter_map(|(_, holder)| *holder).chain([RUB]).collect() }
    }

    /// The last of them is 2026.
    pub fn of_years(&self, years: u8) -> impl Iterator<Item = Event> {
        let in_turn = move |year| self.year.iter().map(move |event| in_year(event, year, &self.holders));
        (2027 - u128::from(years)..=2026).flat_map(in_turn)
    }
}

/// Rewards gives each receipt a number, such as `RC-2026-17`.
fn with_number(mut event: Event, receipts: &mut HashMap<String, usize>) -> Event {
    if let Some((before, after)) = event.payload.split_once(r#""PlatformReceiptId":""#) {
        let next = receipts.len() + 1;
        let number = receipts.entry(after[..36].into()).or_insert(next);
        event.payload = format!(r#"{before}"PlatformReceiptNumber":"RC-2026-{number}","PlatformReceiptId":"{after}"#);
    }
    event
}

/// The same event in an earlier year, with other ids and numbers for all but the holders.
fn in_year(event: &Event, year: u128, holders: &HashSet<Uuid>) -> Event {
    let other = |id: Uuid| {
        if year == 2026 || holders.contains(&id) {
            id
        } else {
            Uuid::from_u128(id.as_u128().wrapping_mul(2 * year + 1))
        }
    };
    let part = |part: &str| match Uuid::try_parse(part) {
        Ok(id) => other(id).to_string(),
        Err(_) => match part.split_once("2026-") {
            Some((series @ ("" | "RC-"), rest)) => format!("{series}{year}-{rest}"),
            _ => part.into(),
        },
    };
    Event {
        topic: event.topic,
        key: other(event.key),
        payload: event.payload.split('"').map(part).collect::<Vec<_>>().join("\""),
    }
}

/// Ingests the history. Returns what 1,000 of its facts cost, and the commands to time.
async fn prepare(app: &App, history: &History, years: u8) -> (Cost, Commands) {
    let (last_year, last_month) = history.year.split_at(history.year.len() * 4 / 5);
    let all_but_last_month = history.of_years(years).take(history.year.len() * usize::from(years) - last_month.len());
    let ingest = timed_ingest(app, &saved(all_but_last_month)).await;
    let facts = ingest.run.json()["posted"].as_f64().unwrap();

    timed(app, "period close --to 2026-01-31 --reason Done").await;
    timed_ingest(app, &saved(last_month.iter().cloned())).await;
    let report = timed(app, &format!("trial-balance {PERIOD}")).await.run.lines();
    let receipts: Vec<_> = report.iter().filter(|row| row["row"] == "receipt").collect();
    let table = |head: &str, row: fn(&Value) -> String| {
        receipts.iter().fold(format!("{head}\n"), |all, it| all + &row(it) + "\n")
    };
    let paid = |it: &Value| {
        format!("{};Receipt {};{}", &text(&it["firstOccurredAt"])[..10], text(&it["number"]), text(&it["amount"]))
    };
    app.write("bank.csv", table("Дата;Назначение платежа;Сумма", paid));
    app.write("register.csv", table("Id;Amount", |it| format!("{};{}", text(&it["receiptId"]), text(&it["amount"]))));
    let id_of = |field: &str| {
        let mut payloads = last_year.iter().rev().map(|it| serde_json::from_str::<Value>(&it.payload).unwrap());
        text(&payloads.find(|it| it[field].is_string()).unwrap()["Id"])
    };

    let commands = [
        ("trial balance", format!("trial-balance {PERIOD}")),
        ("postings", format!("postings {PERIOD}")),
        ("statement", format!("statement PlatformSettlement {PERIOD}")),
        ("bank reconciliation", format!("reconcile --bank bank.csv {PERIOD}")),
        ("register reconciliation", format!("reconcile register.csv {PERIOD}")),
        ("explain a receipt", format!("explain {}", text(&receipts[0]["receiptId"]))),
        ("explain a receipt by its number", format!("explain {}", text(&receipts[0]["number"]))),
        ("explain an order", format!("explain {}", id_of("PaidAt"))),
        ("explain an accrual", format!("explain {}", id_of("PlatformReceiptId"))),
        ("balances as of a day", "balances --as-of 2026-03-31".into()),
        ("close", "period close --to 2026-02-28 --reason Done".into()),
    ];
    ((ingest.seconds / facts * 1e3, ingest.peak_mebibytes), commands)
}

async fn overview(app: &App) -> Cost {
    let (server, client, mut waits) =
        (Service::start(app, with_tokens(app.command("serve"))).await, http(), Vec::new());
    let cookie = crate::support::session_cookie(&format!("{}/console", server.base), &token(PIN, AGENCY)).await;
    for _ in 0..21 {
        let request = client.get(format!("{}/console", server.base)).header("cookie", &cookie);
        let asked = Instant::now();
        assert_eq!(request.send().await.unwrap().status(), 200);
        waits.push(asked.elapsed().as_secs_f64());
    }
    (percentile(&waits, 50), crate::measure::peak_mebibytes(server.process_id()).unwrap())
}
