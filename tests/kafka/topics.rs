//! Topics as an administrator may have made them.

use std::sync::Arc;

use kernel_kafka::{Connection, Consumer, Intake, Source};
use kernel_store::ReadTx;
use platform_fixtures::events::{COMMISSIONS, REFERRALS};
use rdkafka::{admin::TopicReplication, producer::FutureRecord};

use crate::support::*;

#[apply(on_kafka!)]
async fn a_compacted_source_is_reported_and_a_small_limit_stalls_no_notification(app: &App, kafka: &Kafka) {
    kafka.recreate(REFERRALS, TopicReplication::Fixed(1), &[("cleanup.policy", "compact,delete")]).await;
    kafka.recreate(NOTIFICATIONS, TopicReplication::Fixed(1), &[("max.message.bytes", "20000")]).await;
    let (events, totals) = history(1_000);
    app.given(events).await;
    let worker = kafka.worker(app, "").await;
    kafka.assert_totals(app, &totals).await;
    eventually("it alerts", async || worker.metric("wallet_topics_compacted").await == 1).await;
    assert_eq!(worker.logged("topic-compacted").len(), 1);
    assert_eq!(worker.metric("wallet_publish_errors_total").await, 0);
    for status in [app.run("status").await, kafka.run(app, "status").await] {
        status.exits(1).says(&format!("{} is compacted", kafka.name(REFERRALS)));
    }
}

#[apply(on_kafka!)]
async fn a_cursor_that_could_not_be_moved_repeats_no_notification(app: &App, kafka: &Kafka) {
    app.given([commission(1, [1, 2, 7])]).await;
    // A sequence is not rolled back, so the cursor is refused only once.
    app.sql(
        "CREATE SEQUENCE tries;
         CREATE FUNCTION refuse_once() RETURNS trigger LANGUAGE plpgsql AS $$
         BEGIN IF nextval('tries') = 1 THEN RAISE 'unlucky'; END IF; RETURN NEW; END $$;
         CREATE TRIGGER unlucky BEFORE UPDATE OF position ON publisher FOR EACH ROW EXECUTE FUNCTION refuse_once()",
    )
    .await;
    let _worker = kafka.worker(app, "").await;
    kafka.until_caught_up(app).await;
    assert_eq!(app.number("SELECT last_value FROM tries").await, 2);
    assert_eq!(kafka.notifications().len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn a_partition_with_no_leader_holds_back_no_other() {
    let (brokers, app) = (Server::brokers(2), &App::on_postgres().await);
    let kafka = Kafka::on(format!("{},{}", brokers[0].address(), brokers[1].address())).await;
    kafka.recreate(COMMISSIONS, TopicReplication::Variable(&[&[2], &[1], &[1]]), &[("retention.ms", "-1")]).await;
    let (producer, topic) = (kafka.producer(&[]), kafka.name(COMMISSIONS));
    for partition in 0..PARTITIONS {
        let payload = commission(1 + u128::from(partition.unsigned_abs()), [0, 0, 1]).payload;
        producer
            .send(FutureRecord::<(), _>::to(&topic).partition(partition).payload(&payload), PATIENCE)
            .await
            .unwrap();
    }
    kafka.produce([referral(9, 5, "Pending", "Approved")]).await;
    brokers[1].order("crash");
    let worker = kafka.worker(app, "").await;
    worker.until_not_ready("partition 0 has no leader").await;
    eventually("the rest is posted", async || app.number("SELECT count(*) FROM journal").await == 3).await;
    brokers[1].order("start");
    kafka.until_caught_up(app).await;
    assert!(app.balances().await.contains("AGENT 3.00"));
}

#[apply(on_kafka!)]
async fn a_consumer_ends_when_a_thread_that_fetches_for_it_panics(app: &App, kafka: &Kafka) {
    kafka.produce([commission(1, [1, 2, 7])]).await;
    let source = Source::<()> {
        topic: kafka.name(COMMISSIONS).into(),
        group: kafka.name("group").into(),
        must_keep_all: true,
        is_optional: false,
        decode: Box::new(|_| panic!("a fault in a decoder")),
    };
    let connection = &Connection::new("wallet", &kafka.brokers, Vec::new()).unwrap();
    let (database, health, progress) = (&app.db().await, &Default::default(), &Default::default());
    let (intake, stop) = (Arc::new(Intake::new(1, 1)), Default::default());
    let consumer = Consumer { database, connection, health, progress };
    let run = consumer.run(vec![source], &intake, async |_: &mut ReadTx| Ok(()), &stop);
    let error = tokio::time::timeout(PATIENCE, run).await.unwrap().unwrap_err();
    assert_eq!(error.to_string(), format!("the thread that reads {} has ended", kafka.name(COMMISSIONS)));
}
