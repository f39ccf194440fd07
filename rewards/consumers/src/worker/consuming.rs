//! Reads the topics, and commits what each batch causes together with its offsets.

use kernel_kafka::{Consumer, Record, Result, Source, Step, advance_bookmarks, span};
use kernel_store::{Locked, ReadTx};
use opentelemetry::{
    KeyValue,
    trace::{Span, Status},
};
use rewards_domain::{Refusal, incoming::Incoming};
use rewards_messages::{Delivery, Message, Topic};
use rewards_service::{Service, consuming::Consumed};
use rewards_storage::letters::Letter;
use tracing::field::display;

use super::{Context, metrics};

pub(super) async fn fetch(context: &Context) -> Result<()> {
    let Context { worker, service, health, intake, progress, stop, .. } = context;
    let source = |topic: Topic| {
        let (currency_id, mappings) = (service.currency_id, worker.mappings);
        let decode = move |Record { partition, offset, key, value, headers }| {
            let message = Message::new(topic, format!("partition {partition}, offset {offset}"), key, value, &headers);
            let weight = message.weight();
            (message.mapped(mappings).read(currency_id), weight)
        };
        let (name, group) = (worker.kafka.topic(topic.name()), worker.kafka.group(topic));
        let is_optional = topic == Topic::Wallet;
        Source { topic: name, group, must_keep_all: topic.must_keep_all(), is_optional, decode: Box::new(decode) }
    };
    let consumer = Consumer { database: &service.db, connection: &worker.kafka.connection, health, progress };
    consumer.run(Topic::ALL.map(source).into(), intake, async |_: &mut ReadTx| Ok(()), stop).await
}

pub(super) async fn apply(Context { worker, service, health, intake, stop, .. }: &Context) -> Result<()> {
    while let Some(steps) = stop.run_until_cancelled(intake.take()).await.flatten() {
        health.retry("consuming", async || commit(service, &steps, worker.exports_spans).await).await?;
        steps.iter().for_each(Step::acknowledge);
    }
    Ok(())
}

/// Of the messages that are this worker's to take.
async fn commit<'a>(service: &Service, steps: &'a [Step<Delivery>], exports_spans: bool) -> Result<()> {
    let take = async |tx: &mut Locked, part: &'a [Step<Delivery>]| {
        let taken =
            advance_bookmarks(tx, part, |it: &Delivery| [it.message.key.as_deref(), it.message.value.as_deref()]);
        let taken = part.iter().zip(taken.await?).filter(|(_, is_taken)| *is_taken);
        Ok(taken.filter_map(|(step, _)| Some((step, step.decoded.as_ref()?))).collect())
    };
    let done = |taken: Vec<(&Step<Delivery>, &Delivery)>, consumed: Consumed| {
        consumed.announce();
        for ((step, delivery), refusal) in taken.iter().zip(&consumed.refusals) {
            tell(delivery);
            if exports_spans {
                trace(delivery, step, refusal.as_ref());
            }
        }
        consumed.letters.iter().filter(|left| left.is_new).for_each(|left| tell_of_letter(&left.letter));
    };
    Ok(service.consume_all(steps, None, take, done).await?)
}

fn deal_id(delivery: &Delivery) -> Option<uuid::Uuid> {
    delivery.incoming.as_ref().ok().and_then(Incoming::deal_id)
}

fn tell(delivery: &Delivery) {
    let (Message { topic, place, .. }, deal_id) = (&delivery.message, deal_id(delivery).map(display));
    metrics::consumed(*topic);
    tracing::info!(deal_id, %topic, place, "consumed");
}

fn tell_of_letter(Letter { id, topic, place, refusal: Refusal { code, reason }, deal_id, .. }: &Letter) {
    tracing::error!(letter = id, %code, %reason, deal_id = deal_id.map(display), %topic, place, "dead-letter");
    metrics::refused(*code);
}

fn trace(delivery: &Delivery, step: &Step<Delivery>, refusal: Option<&Refusal>) {
    let Message { topic, traceparent, .. } = &delivery.message;
    let mut span = span("rewards", topic.name(), traceparent.as_deref(), step.received_at);
    span.set_attributes(deal_id(delivery).map(|id| KeyValue::new("rewards.deal_id", id.to_string())));
    refusal.inspect(|refusal| span.set_status(Status::error(refusal.code.name())));
}
