//! Nothing is passed over in silence, whatever happens to the topics or the store.

use platform_fixtures::events::{COMMISSIONS, Event};

use crate::support::*;

fn rubles(numbers: std::ops::Range<u128>) -> Vec<Event> {
    numbers.map(|number| commission(number, [0, 0, 1])).collect()
}

async fn stops_then_goes_on_when_told(app: &App, kafka: &Kafka, worker: &Service, cause: &str, balance: &str) {
    worker.until_not_ready(cause).await;
    let stopped = "SELECT count(fault) FROM offsets";
    eventually("all have stopped", async || {
        app.number(stopped).await == 3 && worker.metric("wallet_partitions_stopped").await == 3
    })
    .await;
    app.run("status").await.exits(1).says(cause);
    kafka.run(app, "replay --from-start --topic commissions").await.exits(0);
    kafka.until_caught_up(app).await;
    worker.until_ready().await;
    assert!(app.balances().await.contains(balance), "{}", app.balances().await);
}

async fn read_thirty(app: &App, kafka: &Kafka) -> Service {
    kafka.produce(rubles(1..31)).await;
    let worker = kafka.worker(app, "").await;
    kafka.until_caught_up(app).await;
    worker
}

async fn recreate(kafka: &Kafka, events: Vec<Event>) {
    kafka.delete(COMMISSIONS).await;
    kafka.create(COMMISSIONS, PARTITIONS).await;
    kafka.produce(events).await;
}

#[apply(on_kafka!)]
async fn a_topic_made_anew_and_shorter_is_an_alert(app: &App, kafka: &Kafka) {
    read_thirty(app, kafka).await.stop().await;
    recreate(kafka, rubles(100..102)).await;
    stops_then_goes_on_when_told(app, kafka, &kafka.worker(app, "").await, "made anew", "AGENT 32.00").await;
}

#[apply(on_kafka!)]
async fn a_topic_made_anew_and_longer_is_an_alert(app: &App, kafka: &Kafka) {
    read_thirty(app, kafka).await.stop().await;
    recreate(kafka, rubles(100..200)).await;
    stops_then_goes_on_when_told(app, kafka, &kafka.worker(app, "").await, "made anew", "AGENT 130.00").await;
}

#[apply(on_kafka!)]
async fn a_topic_made_anew_under_a_running_worker_is_an_alert(app: &App, kafka: &Kafka) {
    let worker = read_thirty(app, kafka).await;
    worker.signal("STOP");
    recreate(kafka, rubles(100..200)).await;
    worker.signal("CONT");
    stops_then_goes_on_when_told(app, kafka, &worker, "made anew", "AGENT 130.00").await;
}

#[apply(on_kafka!)]
async fn retention_that_passes_the_offset_is_an_alert(app: &App, kafka: &Kafka) {
    read_thirty(app, kafka).await.stop().await;
    kafka.produce(rubles(100..130)).await;
    kafka.delete_all_records(COMMISSIONS).await;
    kafka.produce(rubles(200..205)).await;
    stops_then_goes_on_when_told(app, kafka, &kafka.worker(app, "").await, "deleted before", "AGENT 35.00").await;
}

#[apply(on_kafka!)]
async fn a_first_start_on_a_topic_whose_beginning_is_gone_is_an_alert(app: &App, kafka: &Kafka) {
    kafka.produce(rubles(1..31)).await;
    kafka.delete_all_records(COMMISSIONS).await;
    kafka.produce(rubles(200..205)).await;
    stops_then_goes_on_when_told(app, kafka, &kafka.worker(app, "").await, "deleted before", "AGENT 5.00").await;
}

#[apply(on_kafka!)]
async fn a_replay_reads_again_and_posts_nothing(app: &App, kafka: &Kafka) {
    let worker = read_thirty(app, kafka).await;
    let between = kernel_values::now();
    kafka.produce(rubles(31..36)).await;
    let mut duplicates = 0;
    for from in [
        format!("--from-time {between}"),
        "--topic commissions --partition 1 --from-offset 2".into(),
        "--from-start".into(),
    ] {
        kafka.until_caught_up(app).await;
        let moves = kafka.run(app, &format!("replay --json {from}")).await.exits(0).lines();
        duplicates += moves.iter().map(|it| it["from"].as_u64().unwrap() - it["to"].as_u64().unwrap()).sum::<u64>();
        assert!(duplicates == 5 || !from.contains("time"));
        eventually("it is read again", async || worker.metric("wallet_duplicates_total").await == duplicates).await;
    }
    assert!(duplicates > 40);
    assert_eq!(kafka.notifications().len(), 35);
    kafka.run(app, "replay --topic commissions --from-offset 999").await.exits(2).says("has no offset 999");
}

#[apply(on_kafka!)]
async fn a_replay_sees_what_no_worker_has_yet(app: &App, kafka: &Kafka) {
    read_thirty(app, kafka).await.stop().await;
    kafka.delete(COMMISSIONS).await;
    kafka.create(COMMISSIONS, 1).await;
    kafka.produce(rubles(100..200)).await;
    let moved =
        kafka.run(app, "replay --json --topic commissions --from-offset 2").await.exits(0).says("made anew").json();
    assert_eq!(moved["to"], 0);
    assert_eq!(app.number("SELECT count(*) FROM offsets").await, 16);
}

#[apply(on_kafka!)]
async fn a_replay_skips_unread_messages_only_when_told_to(app: &App, kafka: &Kafka) {
    kafka.produce(rubles(1..31)).await;
    let to = async |more: &str| {
        let replay = format!("replay --json --topic commissions --partition 0 --from-offset 3 {more}");
        kafka.run(app, &replay).await.exits(0).json()["to"].clone()
    };
    assert_eq!([to("").await, to("--skip-unread").await], [0, 3]);
}
