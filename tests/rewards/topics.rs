//! Topics as an administrator may have made them.

use rdkafka::{Message, admin::TopicReplication::Fixed, producer::FutureRecord};
use rewards_messages::{OutTopic, Topic};

use super::*;

async fn topics(rewards: &Rewards<'_>, kafka: &Kafka, arguments: &str) -> Run {
    rewards.on_kafka(kafka, &format!("topics {arguments}")).output().await.unwrap().into()
}

#[apply(on_kafka!)]
async fn missing_topics_are_named_and_created(app: &App, kafka: &Kafka) {
    let rewards = Rewards::beside(app);
    app.skip_audit();
    kafka.run(app, "topics --check").await.exits(0);
    topics(&rewards, kafka, "--check").await.exits(1).says("it is missing");
    let made = topics(&rewards, kafka, "--create --json").await.exits(0).lines();
    assert_eq!(made.iter().filter(|it| it["created"] == true).count(), 11);
    eventually("all are in order", async || topics(&rewards, kafka, "--check").await.code == Some(0)).await;

    kafka.recreate(COMPLETED, Fixed(1), &[("cleanup.policy", "compact")]).await;
    topics(&rewards, kafka, "--create").await.exits(1).says("it is compacted");
    for row in [app.list("topics").await, rewards.list("topics").await].concat() {
        let name = text(&row["topic"]).replace(".dlq", "");
        assert!(include_str!("../../docs/deploying.md").contains(&name), "{name}");
    }
}

#[apply(on_kafka!)]
async fn an_event_that_its_topic_refuses_is_named_and_nothing_is_sent_again(app: &App, kafka: &Kafka) {
    let (stage, ()) = tokio::join!(Stage::new(app), Rewards::create_topics(kafka));
    let orders = OutTopic::Orders.name();
    kafka.recreate(orders, Fixed(1), &[("compression.type", "uncompressed"), ("max.message.bytes", "1000")]).await;
    let order = stage.agency.pay(ORDERS, &stage.receive([1, 2, 3, 4]).await).await;

    let worker = stage.rewards.worker(kafka).await;
    worker.until_not_ready(&format!("about {} to {}", text(&order["id"]), kafka.name(orders))).await;
    worker.until_not_ready("max.message.bytes of 1000").await;
    eventually("it alerts", async || worker.get("/metrics").await.1.contains("\nrewards_topics_unfit 1")).await;
    assert_eq!(worker.logged("topic-unfit")[0]["topic"], kafka.name(orders));

    let sent = || OutTopic::ALL.map(|topic| kafka.read(topic.name()).len());
    let attempts = async || worker.metric("rewards_outbox_errors_total").await;
    eventually("it has tried twice", async || attempts().await >= 2).await;
    let (before, so_far) = (sent(), attempts().await);
    eventually("it has tried again", async || attempts().await > so_far).await;
    assert_eq!(sent(), before);

    kafka.recreate(orders, Fixed(1), &[]).await;
    eventually("all is published", async || stage.rewards.run("status --json").await.json()["unpublished"] == 0).await;
    assert_eq!(kafka.read(orders).len(), 2);
    stage.rewards.audit().await;
}

#[apply(on_kafka!)]
async fn layouts_are_read_on_after_compaction_and_a_tombstone(app: &App, kafka: &Kafka) {
    let (rewards, layouts) = (Rewards::beside(app), Topic::Layouts.name());
    Rewards::create_topics(kafka).await;
    let eager = [("cleanup.policy", "compact"), ("segment.ms", "1"), ("min.cleanable.dirty.ratio", "0")];
    kafka.recreate(layouts, Fixed(1), &eager).await;
    let layout = |developer| event(layouts, id(1), &json!({"LayoutId": id(1), "DeveloperCompanyId": developer}));
    let until_owned_by = async |developer| {
        let sql = format!("SELECT count(*) FROM layouts WHERE developer_id = '{developer}'");
        eventually("it is consumed", async || rewards.number(&sql).await == 1).await;
    };
    rewards.run("migrate").await.exits(0);
    kafka.produce([layout(id(2))]).await;
    let mut worker = rewards.worker(kafka).await;
    until_owned_by(id(2)).await;
    worker.stop().await;

    eventually("the record that was read is gone", async || {
        kafka.produce([layout(id(3))]).await;
        kafka.read(layouts)[0].offset() > 0
    })
    .await;
    let (topic, key) = (kafka.name(layouts), id(1).to_string());
    kafka.producer(&[]).send(FutureRecord::<_, ()>::to(&topic).key(&key), PATIENCE).await.unwrap();
    kafka.produce([layout(id(4))]).await;
    let worker = rewards.worker(kafka).await;
    until_owned_by(id(4)).await;
    worker.until_ready().await;
    rewards.run("status").await.exits(0);
    rewards.audit().await;
}
