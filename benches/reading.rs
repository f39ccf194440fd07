//! Finance's reports, and the API while an ingest runs flat out.

use std::{process::Stdio, time::Instant};

use futures_util::future::join_all;
use tokio::io::AsyncWriteExt;

use crate::{
    figures::{Figures, percentile},
    measure::{AGENTS, holders, new_commission, timed},
    support::{App, PLATFORM, Service, http, lines_of, token, with_tokens},
};

const CLIENTS: usize = 4;
const REQUESTS_EACH: usize = 100;

pub async fn run(app: &App, figures: &mut Figures) {
    let year = "--from 2026-01-01 --to 2026-12-31";
    for (name, command) in [
        ("an agency's statement", format!("statement AgencyCommission:{} {year}", holders(0).1)),
        ("the trial balance", format!("trial-balance {year}")),
    ] {
        let report = timed(app, &command).await;
        figures.note(format!("{name}, seconds"), report.seconds);
        figures.note(format!("{name}, peak MiB"), report.peak_mebibytes);
    }

    let server = Service::start(app, with_tokens(app.command("serve"))).await;
    let mut ingest = app.command("ingest -").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = ingest.stdin.take().unwrap();
    let (stop, mut stopped) = tokio::sync::oneshot::channel();
    let feeding = tokio::spawn(async move {
        while stopped.try_recv().is_err() {
            input.write_all(&lines_of((0..1_000).map(|_| new_commission()))).await.unwrap();
        }
    });
    let head = async || app.number("SELECT head_position FROM ledger").await;
    let before = head().await;
    crate::support::eventually("it posts", async || head().await > before).await;
    for route in [
        "/api/v1/my/wallet",
        "/api/v1/my/wallet/entries",
        "/api/v1/agency/wallet/entries",
        "/api/v1/agency/wallet/agent-balances",
        &format!("{PLATFORM}/facts"),
    ] {
        let client = async || {
            let (http, mut waits) = (http(), Vec::new());
            for _ in 0..REQUESTS_EACH {
                let (agent, agency) = holders(rand::random_range(0..AGENTS));
                let request = http.get(format!("{}{route}", server.base)).bearer_auth(token(agent, agency));
                let asked = Instant::now();
                request.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap();
                waits.push(asked.elapsed().as_secs_f64() * 1e3);
            }
            waits
        };
        let waits = join_all([(); CLIENTS].map(|()| client())).await.concat();
        figures.note(format!("{route}, p95 ms"), percentile(&waits, 95));
    }
    stop.send(()).unwrap();
    feeding.await.unwrap();
    assert!(ingest.wait().await.unwrap().success());
}
