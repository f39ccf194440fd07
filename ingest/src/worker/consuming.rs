//! Reads the topics into the intake.

use std::sync::Arc;

use kernel_kafka::{Consumer, Record, Result, Source};
use kernel_store::ReadTx;
use wallet_domain::Place;
use wallet_events::{Message, Topic};
use wallet_posting::letters::{self, alerts::Overdue};

use super::{Worker, context::Context};

pub(super) async fn run(Context { worker, db, health, intake, progress, stop, .. }: &Context) -> Result<()> {
    let Worker { kafka, reader, .. } = worker;
    let source = |topic: Topic| {
        let (name, reader) = (Arc::clone(kafka.topics.of(topic)), *reader);
        let decode = move |Record { partition, offset, key, value, headers }| {
            let place = Place::Kafka { partition, offset };
            let delivery = reader.read(Message::new((topic, Arc::clone(&name)), place, key, value, headers));
            let weight = delivery.weight();
            (delivery, weight)
        };
        let (topic, group) = (Arc::clone(kafka.topics.of(topic)), Arc::clone(&kafka.groups[topic as usize]));
        Source { topic, group, must_keep_all: true, is_optional: false, decode: Box::new(decode) }
    };
    let letters_so_far = async |tx: &mut ReadTx| {
        Ok(Overdue { last_id: letters::last_id(tx).await?, made_by_micros: tx.now().await?.micros() })
    };
    let consumer = Consumer { database: db, connection: &kafka.connection, health, progress };
    consumer.run(Topic::ALL.map(source).into(), intake, letters_so_far, stop).await
}
