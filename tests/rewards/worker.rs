//! Both services' workers, on a real broker.

use std::collections::BTreeSet;

use platform_fixtures::deals::Deals;
use rdkafka::{
    Message,
    message::{Header, OwnedHeaders},
    producer::FutureRecord,
};

use super::*;

const CREATED: &str = "pin.rewards.commission-accrual-created.v1";

async fn until_there_are(rewards: &Rewards<'_>, count: usize, rows: &str) {
    let sql = format!("SELECT count(*) FROM {rows}");
    eventually(&format!("there are {count} {rows}"), async || {
        rewards.number(&sql).await == i64::try_from(count).unwrap()
    })
    .await;
}

async fn until_they_agree(rewards: &Rewards<'_>, kafka: &Kafka) {
    eventually("the outbox is published", async || rewards.run("status --json").await.json()["unpublished"] == 0).await;
    kafka.until_caught_up(rewards.app).await;
    assert_eq!(balances_in(&rewards.app.list("balances").await), rewards.balances().await);
    assert!(rewards.app.letters().await.is_empty());
}

#[apply(on_kafka!)]
async fn deals_go_through_both_workers_to_paid_agents(app: &App, kafka: &Kafka) {
    let (rewards, mut market) = (Rewards::beside(app), Deals::new(5, 200, 25));
    let (api, ()) = tokio::join!(rewards.serve(), Rewards::create_topics(kafka));
    api.set_up(market.settings()).await;
    let deals: Vec<_> = market.by_ref().collect();
    let events = |deals: &[platform_fixtures::deals::Deal]| {
        deals.iter().flat_map(|deal| deal.events.clone()).collect::<Vec<_>>()
    };
    // A backlog, in which no topic is ahead of another.
    kafka.produce(events(&deals)).await;
    let (first, _wallet) = (rewards.worker(kafka).await, kafka.worker(app, "").await);
    eventually("it consumes", async || rewards.number("SELECT count(*) FROM accruals").await > 0).await;
    first.signal("TERM");
    let second = rewards.worker(kafka).await;
    kafka.produce(events(&deals[50..150])).await;
    let sent = events(&deals).len() + events(&deals[50..150]).len();
    until_there_are(
        &rewards,
        1,
        &format!("(SELECT sum(next_offset) AS read FROM offsets WHERE topic NOT LIKE '%pin.wallet.%') AS total WHERE read = {sent}"),
    )
    .await;
    second.until_ready().await;

    api.confirm_and_receive().await;
    assert_eq!(rewards.balances().await, balances_of(&market));
    until_they_agree(&rewards, kafka).await;
    api.pay_everyone().await;
    until_they_agree(&rewards, kafka).await;
    assert!(rewards.balances().await.keys().all(|(kind, _)| kind != "AgentCommission"));
    let published = BTreeSet::from_iter(kafka.read(CREATED).iter().map(|it| it.key().unwrap().to_vec()));
    until_there_are(&rewards, published.len(), "accruals").await;
    rewards.run("verify").await.exits(0);
}

#[apply(on_kafka!)]
async fn an_operator_sees_what_went_wrong_and_reads_the_deals_again(app: &App, kafka: &Kafka) {
    let (stage, ()) = tokio::join!(Stage::new(app), Rewards::create_topics(kafka));
    let (rewards, trace) = (&stage.rewards, format!("00-{}-{}-01", "a".repeat(32), "b".repeat(16)));
    let headers = OwnedHeaders::new().insert(Header { key: "traceparent", value: Some(&trace) });
    let (topic, traced) = (kafka.name(COMPLETED), deal(1).payload);
    kafka
        .producer(&[])
        .send(FutureRecord::<(), _>::to(&topic).payload(&traced).headers(headers), PATIENCE)
        .await
        .unwrap();
    kafka.produce([edited(deal(2), "RUB", "USD"), edited(deal(3), "2026-03", "2025-03")]).await;
    let (worker, _wallet) = (rewards.worker(kafka).await, app.run("migrate").await);
    eventually("all is consumed", async || worker.metric("rewards_messages_consumed_total").await == 3).await;
    eventually("the gauges are set", async || worker.get("/metrics").await.1.contains("rewards_consumer_lag{")).await;
    eventually("the letter is counted", async || worker.metric("rewards_dead_letters_open").await == 1).await;
    assert_eq!((worker.metric("rewards_accrual_no_rule_total").await, worker.logged("dead-letter").len()), (1, 1));
    eventually("it is published", async || worker.metric("rewards_outbox_published_total").await == 3).await;
    assert_eq!(header(&kafka.read(CREATED)[0], "traceparent"), Some(trace));

    eventually("the topics are checked", async || worker.get("/metrics").await.1.contains("\nrewards_topics_unfit"))
        .await;
    let metrics = worker.get("/metrics").await.1 + &stage.api.0.get("/metrics").await.1;
    let files = [ALERTS, include_str!("../../deploy/grafana/rewards.json"), RUNBOOK];
    let words = files.into_iter().flat_map(|file| file.split(|c: char| c != '_' && !c.is_alphanumeric()));
    for name in words.filter(|word| word.starts_with("rewards_") && !ROLES.contains(word)) {
        assert!(metrics.contains(&format!("\n{name} ")) || metrics.contains(&format!("\n{name}{{")), "{name}");
    }
    assert!(!worker.log().contains("10000000.00") && !worker.log().contains("300000.00"));

    kafka.produce([bond()]).await;
    until_there_are(rewards, 1, "referrals").await;
    let early = json!({"name": "Early", "basis": "FinalPrice", "percent": "3", "priority": 2, "effectiveFrom": "2025-01-01T00:00:00Z"});
    stage.activate(early).await;
    let again = rewards.on_kafka(kafka, "replay --from-start --topic deal-completed --actor me").output().await;
    Run::from(again.unwrap()).exits(0);
    until_there_are(rewards, 2, "accruals, letters, rewinds").await;
}

#[apply(on_kafka!)]
async fn a_new_worker_counts_what_waits_for_people_until_they_deal_with_it(app: &App, kafka: &Kafka) {
    let (stage, ()) = tokio::join!(Stage::new(app), Rewards::create_topics(kafka));
    let [received] = stage.receive([1]).await;
    let early = json!({"name": "Early", "basis": "FinalPrice", "percent": "3", "priority": 2, "effectiveFrom": "2025-01-01T00:00:00Z"});
    stage.activate(early).await;
    stage.given([cancellation(1), edited(deal(2), "2026-03", "2025-03"), edited(deal(3), "2026-03", "2024-03")]).await;

    let worker = stage.rewards.worker(kafka).await;
    let until_each_is = async |count| {
        for gauge in ["deals_without_rule", "accruals_without_terms", "shares_cancelled_after_money"] {
            let line = format!("\nrewards_{gauge} {count}\n");
            eventually(&line, async || worker.get("/metrics").await.1.contains(&line)).await;
        }
    };
    until_each_is(1).await;
    stage.refund(&received, json!({})).await;
    stage.given([cancellation(2), cancellation(3)]).await;
    until_each_is(0).await;
    stage.rewards.audit().await;
}

const ALERTS: &str = include_str!("../../deploy/prometheus/rewards.yml");
const ROLES: &str = include_str!("../../deploy/postgres/roles.sql");
const RUNBOOK: &str = include_str!("../../docs/rewards/runbook.md");

#[test]
fn the_runbook_covers_every_alert_and_code() {
    let alerts = ALERTS.lines().filter_map(|line| line.trim().strip_prefix("- alert: "));
    for name in alerts.chain(rewards_domain::Code::OF_LETTERS.map(|code| code.name())) {
        assert!(RUNBOOK.contains(name), "{name}");
    }
}
