//! The whole money path under faults: deals on Kafka, people on rewards' API, and the wallet at the end.

mod fault;
mod people;
mod returns;
mod services;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use platform_fixtures::deals::{BONDS, Deal, Deals};
use rand::{Rng, seq::IndexedRandom};
use serde_json::{Value, json};
use uuid::Uuid;

use self::{fault::Fault, people::Clerk, services::Services};
use super::rig::Rig;
use crate::support::*;

const DEALS_PER_FAULT: u64 = 2;
/// Then all must be healed. Otherwise later faults would strike processes that have not yet got back to work.
const FAULTS_IN_A_ROW: usize = 10;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka"]
async fn campaign_on_sqlite() {
    run(Rig::on_sqlite().await).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn campaign_on_postgres() {
    run(Rig::on_postgres().await).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn campaign_on_machines_that_are_lost() {
    run(Rig::on_machines().await).await;
}

async fn run(rig: Rig) {
    let (seed, mut random) = seeded();
    let wanted = setting("WALLET_FAULTS").unwrap_or(if rig.machines.is_some() { 4 } else { 10 });
    let mut market = Deals::new(seed, wanted * DEALS_PER_FAULT, 25);
    let mut services = Services::start(rig, market.settings()).await;
    let deals: Vec<_> = market.by_ref().collect();
    // A bond is older than its deal, and would not reach rewards after the deal's money.
    let events = |deals: &[Deal], are_bonds: bool| {
        deals.iter().flat_map(|deal| &deal.events).filter(|it| (it.topic == BONDS) == are_bonds).cloned().collect()
    };
    services.rig.produce(events(&deals, true));
    services.until_healed(0).await;

    let paying = Arc::new(HashSet::from_iter(deals.iter().filter(|it| it.commission.is_some()).map(|it| it.id)));
    let clerks = [0, 1].map(|_| tokio::spawn(Clerk::new(&services, &paying, random.random()).work()));
    let (faults, mut struck, mut shares) = (Fault::all_for(&services.rig), BTreeMap::<Fault, u64>::new(), 0);
    let slices: Vec<_> = deals.chunks(usize::try_from(DEALS_PER_FAULT).unwrap()).collect();
    for row in slices.chunks(FAULTS_IN_A_ROW) {
        for slice in row {
            let untried = faults.iter().find(|fault| !struck.contains_key(fault));
            let fault = *untried.unwrap_or(faults.choose_weighted(&mut random, |fault| fault.weight()).unwrap());
            for _ in 0..if random.random_ratio(1, 10) { 2 } else { 1 } {
                services.rig.produce(events(slice, false));
            }
            let longest = 8_000 << random.random_range(0..6);
            tokio::time::sleep(Duration::from_micros(random.random_range(0..longest))).await;
            fault.strike(&mut services, &mut random).await;
            *struck.entry(fault).or_default() += 1;
            shares += slice.iter().flat_map(shares_of).count();
        }
        assert!(!clerks.iter().any(tokio::task::JoinHandle::is_finished), "a clerk gave up");
        services.until_healed(shares).await;
    }
    clerks.iter().for_each(tokio::task::JoinHandle::abort);

    assert_exact(&services, &deals, &market).await;
    println!("{shares} shares were each paid once, after {wanted} faults: {struck:?}");
    returns::run(&mut services, &paying, &mut random).await;
}

/// Who is to be paid for a deal, and how many kopecks.
fn shares_of(deal: &Deal) -> impl Iterator<Item = (Uuid, i64)> {
    let shares =
        [deal.commission.map(|it| (it.agent, it.shares.agent)), deal.referral.map(|it| (it.partner, it.amount))];
    shares.into_iter().flatten().filter(|(_, kopecks)| *kopecks > 0)
}

async fn assert_exact(services: &Services, deals: &[Deal], market: &Deals) {
    let (rewards, app) = (services.rewards(), &services.rig.app);
    let mut due: Vec<_> = deals.iter().flat_map(shares_of).collect();
    let mut expected = balances_of(market);
    expected.retain(|(kind, _), _| kind != "AgentCommission" && kind != "ReferralCommission");
    *expected.get_mut(&("PlatformSettlement".into(), None)).unwrap() += due.iter().map(|it| it.1).sum::<i64>();
    assert_eq!(rewards.balances().await, expected);
    assert_eq!(balances_in(&app.list("balances").await), expected);

    let is_payout = |entry: &&Value| entry["Direction"] == "Debit";
    let entries = app.list("notifications").await;
    let debit = |entry: &Value| {
        (
            guid(&text(&entry["HolderUserId"])),
            kopecks(&format!("{:.2}", entry["Amount"]["Value"].as_f64().unwrap()).into()),
        )
    };
    let mut paid: Vec<_> = entries.iter().filter(is_payout).map(debit).collect();
    [&mut due, &mut paid].into_iter().for_each(|shares| shares.sort_unstable());
    let only_in =
        |one: &[(Uuid, i64)], other: &[_]| Vec::from_iter(one.iter().copied().filter(|it| !other.contains(it)));
    assert!(paid == due, "debited but not due: {:?}; the reverse: {:?}", only_in(&paid, &due), only_in(&due, &paid));
    assert_eq!(json!([app.letters().await, rewards.list("dlq list").await]), json!([[], []]));

    rewards.run("verify").await.exits(0);
    app.run("verify").await.exits(0);
    app.write("balances.json", rewards.run("balances --json").await.exits(0).stdout);
    app.write("events.jsonl", rewards.run("events --wallet").await.exits(0).stdout);
    for file in ["--balances balances.json", "--events events.jsonl"] {
        app.run(&format!("reconcile {file}")).await.exits(0);
    }
}
