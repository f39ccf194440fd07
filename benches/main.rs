//! The figures of `docs/performance.md`. Run it with `scripts/bench`, which starts the servers.
#![allow(clippy::unwrap_used, clippy::float_arithmetic, reason = "it times the wallet, and moves no money")]

#[path = "../tests/support/mod.rs"]
#[allow(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
mod support;

mod bank;
mod figures;
mod history;
mod kafka;
mod load;
mod measure;
mod memory;
mod order;
mod posting;
mod reading;
mod references;
mod rewards;

use clap::{Parser, ValueEnum};

use crate::{figures::Figures, support::App};

#[derive(Parser)]
struct Cli {
    /// The default is all of them
    parts: Vec<Part>,
    #[arg(long, default_value_t = 200_000)]
    commissions: u32,
    /// In the store of rewards
    #[arg(long, default_value_t = 1_000_000)]
    accruals: u64,
    /// Each figure is the median of this many
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Only this store
    #[arg(long, value_parser = ["sqlite", "postgres"])]
    store: Option<String>,
    /// `cargo bench` passes it
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Ingest beside the references, then verify, rebuild and a redelivery
    Posting,
    /// Reports and the API
    Reading,
    /// Payouts ahead of their credits
    Order,
    /// Replaying and dismissing the letters of one large order
    Letters,
    /// Saving and comparing a bank's statement of 100,000 payments
    Bank,
    /// Reports at 200,000 facts and at 2,000,000
    History,
    /// Peak memory over a whole history of 2,000,000 facts
    Memory,
    /// A backlog through the worker, and one message on an idle one
    Kafka,
    /// A backlog after a short history, and after a long one
    Growth,
    /// The rewards service, on PostgreSQL
    Rewards,
    /// Both servers on PostgreSQL, under one client's load
    Load,
}

#[tokio::main]
async fn main() {
    let Cli { parts, commissions, accruals, runs, store, .. } = Cli::parse();
    let wants = |part| parts.is_empty() || parts.contains(&part);
    if wants(Part::Rewards) && store.as_deref() != Some("sqlite") {
        let mut figures = Figures::default();
        for _ in 0..runs {
            rewards::run(accruals, &mut figures).await;
        }
        println!("rewards: the median of {runs}, with the least and the most\n{figures}");
    }
    if wants(Part::Load) && store.as_deref() != Some("sqlite") {
        let mut figures = Figures::default();
        for _ in 0..runs {
            load::run(&mut figures).await;
        }
        println!("load: the median of {runs}, with the least and the most\n{figures}");
    }
    if !parts.is_empty() && parts.iter().all(|part| [Part::Rewards, Part::Load].contains(part)) {
        return;
    }
    let workload = measure::Workload::new(commissions);
    for name in ["sqlite", "postgres"].into_iter().filter(|name| store.as_ref().is_none_or(|only| only == name)) {
        let mut figures = Figures::default();
        for _ in 0..runs {
            let app = if name == "sqlite" { App::on_sqlite() } else { App::on_postgres().await };
            if wants(Part::Letters) {
                order::letters(&app, &mut figures).await;
            }
            if wants(Part::Bank) {
                bank::run(&app.another().await, &mut figures).await;
            }
            if wants(Part::History) {
                history::run(&app, &mut figures).await;
            }
            if wants(Part::Memory) {
                memory::run(&app, &mut figures).await;
            }
            if wants(Part::Growth) {
                kafka::growth(&app, commissions, &mut figures).await;
            }
            if ![Part::Posting, Part::Reading, Part::Order, Part::Kafka].into_iter().any(wants) {
                continue;
            }
            let ingest = posting::ingest(&app, &workload, &mut figures).await;
            if wants(Part::Posting) {
                posting::run(&app, &workload, ingest, &mut figures).await;
            }
            if wants(Part::Reading) {
                reading::run(&app, &mut figures).await;
            }
            if wants(Part::Order) {
                order::run(&app, commissions, &mut figures).await;
                kafka::mixed_backlog(&app.another().await, &mut figures).await;
            }
            if wants(Part::Kafka) {
                kafka::run(&app.another().await, &workload, ingest, &mut figures).await;
            }
        }
        println!("{name}, {commissions} commissions: the median of {runs}, with the least and the most\n{figures}");
    }
}
