//! librdkafka's mock cluster, for errors that a real broker cannot be made to give.

use platform_fixtures::events::TOPICS;
use rdkafka::{
    mocking::MockCluster,
    types::{RDKafkaApiKey, RDKafkaRespErr::*},
};

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn refused_fetches_and_publishes_lose_nothing_and_keep_the_order() {
    let cluster = MockCluster::new(1).unwrap();
    TOPICS.iter().chain([&NOTIFICATIONS]).for_each(|topic| cluster.create_topic(topic, PARTITIONS, 1).unwrap());
    let (app, kafka) =
        (&App::on_sqlite(), Kafka { replicas: 1, brokers: cluster.bootstrap_servers(), prefix: String::new() });
    let (events, totals) = history(150);
    kafka.produce(events).await;
    cluster.request_errors(RDKafkaApiKey::Fetch, &[RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED; 2]);
    let refusals = [
        RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,
        RD_KAFKA_RESP_ERR_INVALID_RECORD,
        RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED,
    ];
    cluster.request_errors(RDKafkaApiKey::Produce, &refusals);
    let worker = kafka.worker(app, "").await;
    kafka.assert_totals(app, &totals).await;
    assert!(worker.metric("wallet_publish_errors_total").await > 0);
}
