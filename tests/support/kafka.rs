use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use platform_fixtures::{
    Totals,
    events::{Event, TOPICS},
};
use rdkafka::{
    ClientConfig, Message, Offset, TopicPartitionList,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    client::DefaultClientContext,
    consumer::{BaseConsumer, Consumer},
    error::KafkaError,
    message::{Headers, OwnedMessage},
    producer::{DeliveryFuture, FutureProducer, FutureRecord},
};
use serde_json::Value;
use tokio::process::Command;
use uuid::Uuid;

use super::{App, Service, eventually, text};

pub const NOTIFICATIONS: &str = "pin.wallet.transaction-recorded.v1";
pub const PARTITIONS: i32 = 3;
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A broker, and a prefix that makes topics and groups one test's own.
pub struct Kafka {
    pub brokers: String,
    pub prefix: String,
    pub replicas: i32,
}

impl Kafka {
    pub async fn shared() -> Self {
        Self::on(std::env::var("WALLET_TEST_KAFKA").expect("WALLET_TEST_KAFKA is not set; scripts/test sets it")).await
    }

    /// Each topic is kept on every one of the brokers.
    pub async fn on(brokers: String) -> Self {
        let replicas = brokers.split(',').count().try_into().unwrap();
        let kafka = Self { brokers, replicas, prefix: format!("t{}.", Uuid::new_v4().simple()) };
        for topic in TOPICS {
            kafka.create(topic, PARTITIONS).await;
            kafka.create(&format!("{topic}.dlq"), 1).await;
        }
        kafka.create(NOTIFICATIONS, PARTITIONS).await;
        kafka
    }

    pub fn name(&self, topic: &str) -> String {
        format!("{}{topic}", self.prefix)
    }

    pub fn config(&self) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", &self.brokers);
        config
    }

    pub fn admin(&self) -> AdminClient<DefaultClientContext> {
        self.config().create().unwrap()
    }

    pub async fn create(&self, topic: &str, partitions: i32) {
        self.create_with(
            topic,
            partitions,
            TopicReplication::Fixed(self.replicas),
            &[("max.message.bytes", "8000000")],
        )
        .await;
    }

    pub async fn recreate(&self, topic: &str, replication: TopicReplication<'_>, settings: &[(&str, &str)]) {
        self.delete(topic).await;
        self.create_with(topic, PARTITIONS, replication, settings).await;
    }

    async fn create_with(
        &self,
        topic: &str,
        partitions: i32,
        replication: TopicReplication<'_>,
        settings: &[(&str, &str)],
    ) {
        let name = self.name(topic);
        let mut topic = NewTopic::new(&name, partitions, replication);
        topic.config.extend(settings);
        self.admin().create_topics([&topic], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
    }

    pub async fn delete(&self, topic: &str) {
        self.admin().delete_topics(&[&self.name(topic)], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
    }

    /// As retention would.
    pub async fn delete_all_records(&self, topic: &str) {
        self.admin().delete_records(&self.partitions(topic, Offset::End), &AdminOptions::new()).await.unwrap();
    }

    pub fn partitions(&self, topic: &str, offset: Offset) -> TopicPartitionList {
        let mut list = TopicPartitionList::new();
        let count = if topic.ends_with(".dlq") { 1 } else { PARTITIONS };
        (0..count).for_each(|number| list.add_partition_offset(&self.name(topic), number, offset).unwrap());
        list
    }

    pub fn producer(&self, properties: &[(&str, &str)]) -> FutureProducer {
        let mut config = self.config();
        config.set("enable.idempotence", "true").set("message.max.bytes", "8000000");
        properties.iter().for_each(|(name, value)| _ = config.set(*name, *value));
        config.create().unwrap()
    }

    pub async fn produce(&self, events: impl IntoIterator<Item = Event>) {
        self.produce_with(&self.producer(&[]), events).await;
    }

    pub async fn produce_with(&self, producer: &FutureProducer, events: impl IntoIterator<Item = Event>) {
        for sent in self.send(producer, events) {
            sent.await.unwrap().unwrap();
        }
    }

    pub fn send(&self, producer: &FutureProducer, events: impl IntoIterator<Item = Event>) -> Vec<DeliveryFuture> {
        let send = |event: Event| {
            let (topic, key) = (self.name(event.topic), event.key.to_string());
            producer.send_result(FutureRecord::to(&topic).key(&key).payload(&event.payload)).unwrap()
        };
        events.into_iter().map(send).collect()
    }

    /// Everything that the topic holds now, in order within each partition.
    pub fn read(&self, topic: &str) -> Vec<OwnedMessage> {
        let mut config = self.config();
        config.set("group.id", "tests").set("enable.auto.commit", "false").set("enable.partition.eof", "true");
        let consumer: BaseConsumer = config.set("fetch.wait.max.ms", "10").create().unwrap();
        let partitions = self.partitions(topic, Offset::Beginning);
        consumer.assign(&partitions).unwrap();
        let (mut messages, mut ended) = (Vec::new(), HashSet::new());
        while ended.len() < partitions.count() {
            match consumer.poll(PATIENCE).unwrap() {
                Ok(message) => messages.push(message.detach()),
                Err(KafkaError::PartitionEOF(number)) => _ = ended.insert(number),
                Err(error) => panic!("{error}"),
            }
        }
        messages
    }

    pub fn command(&self, app: &App, arguments: &str) -> Command {
        let mut command = app.command(arguments);
        command.env("WALLET_BROKERS", &self.brokers).env("WALLET_GROUP_PREFIX", &self.prefix);
        let names = ["COMMISSIONS", "PAYOUTS", "REFERRALS", "ADJUSTMENTS", "COMPENSATIONS", "RETURNS", "NOTIFICATIONS"];
        for (name, topic) in names.iter().zip(TOPICS.iter().chain([&NOTIFICATIONS])) {
            command.env(format!("WALLET_{name}_TOPIC"), self.name(topic));
        }
        command
    }

    pub async fn run(&self, app: &App, arguments: &str) -> super::Run {
        self.command(app, arguments).output().await.unwrap().into()
    }

    pub async fn worker(&self, app: &App, arguments: &str) -> Service {
        Service::start(app, self.command(app, &format!("worker {arguments}"))).await
    }

    /// Until every partition is read to its end and every notification is published.
    pub async fn until_caught_up(&self, app: &App) {
        let is_idle = async || {
            let status = self.run(app, "status --json").await;
            let is_done = |status: &Value| {
                let partitions = status["partitions"].as_array().unwrap();
                status["unpublishedNotifications"] == 0
                    && partitions.len() == TOPICS.len() * PARTITIONS as usize
                    && partitions.iter().all(|it| it["lag"] == 0)
            };
            status.stderr.is_empty() && is_done(&status.json())
        };
        eventually("the workers have caught up", is_idle).await;
    }

    /// Once caught up: exact balances, and every holder's entry published in order, with any repeat the same.
    pub async fn assert_totals(&self, app: &App, totals: &Totals) {
        self.until_caught_up(app).await;
        app.assert_totals(totals).await;
        let by_account = |notifications: Vec<Value>| {
            let mut accounts = BTreeMap::<_, Vec<_>>::new();
            let mut seen = HashSet::new();
            for notification in notifications.into_iter().filter(|notification| seen.insert(notification.to_string())) {
                accounts.entry(text(&notification["AccountId"])).or_default().push(notification);
            }
            accounts
        };
        let expected = app.list("notifications").await;
        assert_eq!(expected.len() as u64, totals.holder_entries);
        assert!(by_account(self.notifications()) == by_account(expected), "other notifications were published");
    }

    pub fn notifications(&self) -> Vec<Value> {
        let read = |message: &OwnedMessage| {
            let payload: Value = serde_json::from_slice(message.payload().unwrap()).unwrap();
            assert_eq!(message.key().unwrap(), text(&payload["AccountId"]).as_bytes());
            assert_eq!(header(message, "MessageId").unwrap(), payload["EntryId"]);
            payload
        };
        self.read(NOTIFICATIONS).iter().map(read).collect()
    }
}

pub fn header(message: &OwnedMessage, name: &str) -> Option<String> {
    let found = message.headers()?.iter().find(|header| header.key == name)?;
    Some(String::from_utf8_lossy(found.value?).into())
}
