//! Reads the topics, and commits what each batch causes together with its offsets.

use kernel_kafka::{Consumer, Record, Result, Source, Step, advance_bookmarks, span};
use kernel_store::{Database, Snapshot};
use opentelemetry::{
    KeyValue,
    trace::{Span, Status},
};
use rewards_domain::{Refusal, incoming::Incoming};
use rewards_messages::{Delivery, Message, Topic};
use rewards_service::{Service, consuming::Consumed};
use tokio::runtime::Handle;
use tracing::field::display;

use super::{Context, metrics};

pub(super) async fn fetch(context: &Context) -> Result<()> {
    let Context { worker, service, health, intake, progress, stop, .. } = context;
    let source = |topic: Topic| {
        let (currency_id, has_bonds, runtime) = (service.currency_id, context.has_bonds.subscribe(), Handle::current());
        let decode = move |Record { partition, offset, key, value, headers }| {
            // A deal that overtook its investor's bond would get no referral, so deals wait while bonds are behind.
            if topic == Topic::DealCompleted && !*has_bonds.borrow() {
                runtime.block_on(has_bonds.clone().wait_for(|has| *has)).ok();
            }
            let message = Message::new(topic, format!("partition {partition}, offset {offset}"), key, value, &headers);
            let weight = message.weight();
            (message.read(currency_id), weight)
        };
        let (name, group) = (worker.kafka.topic(topic.name()), worker.kafka.group(topic));
        let is_optional = topic == Topic::Wallet;
        Source { topic: name, group, must_keep_all: topic.must_keep_all(), is_optional, decode: Box::new(decode) }
    };
    let consumer = Consumer { database: &service.db, connection: &worker.kafka.connection, health, progress };
    consumer.run(Topic::ALL.map(source).into(), intake, async |_: &mut Snapshot| Ok(()), stop).await
}

pub(super) async fn apply(Context { worker, service, health, intake, stop, .. }: &Context) -> Result<()> {
    while let Some(steps) = stop.run_until_cancelled(intake.take()).await.flatten() {
        let (taken, consumed) = health.retry("consuming", async || commit(service, &steps).await).await?;
        steps.iter().for_each(Step::acknowledge);
        consumed.announce();
        for (step, (refusal, letter)) in taken.into_iter().zip(consumed.refusals.iter().zip(&consumed.letters)) {
            let Some(delivery) = &step.decoded else { continue };
            tell(delivery, refusal.as_ref().zip(letter.filter(|(_, is_new)| *is_new).map(|(id, _)| id)));
            if worker.exports_spans {
                trace(delivery, step, refusal.as_ref());
            }
        }
    }
    Ok(())
}

/// Also gives the steps over the messages that were this worker's to take.
async fn commit<'a>(service: &Service, steps: &'a [Step<Delivery>]) -> Result<(Vec<&'a Step<Delivery>>, Consumed)> {
    let mut tx = service.db.lock().await?;
    let mut taken =
        advance_bookmarks(&mut tx, steps, |it: &Delivery| [it.message.key.as_deref(), it.message.value.as_deref()])
            .await?;
    taken.retain(|step| step.decoded.is_some());
    let batch: Vec<_> = taken.iter().filter_map(|step| step.decoded.as_ref()).collect();
    let consumed = service.consume(&mut tx, &batch, None).await?;
    tx.commit().await?;
    Ok((taken, consumed))
}

fn deal_id(delivery: &Delivery) -> Option<uuid::Uuid> {
    delivery.incoming.as_ref().ok().and_then(Incoming::deal_id)
}

fn tell(delivery: &Delivery, new_letter: Option<(&Refusal, i64)>) {
    let (Message { topic, place, .. }, deal_id) = (&delivery.message, deal_id(delivery).map(display));
    metrics::consumed(*topic);
    match new_letter {
        Some((Refusal { code, reason }, letter)) => {
            tracing::error!(letter, %code, reason, deal_id, %topic, place, "dead-letter");
            metrics::refused(*code);
        }
        None => tracing::info!(deal_id, %topic, place, "consumed"),
    }
}

fn trace(delivery: &Delivery, step: &Step<Delivery>, refusal: Option<&Refusal>) {
    let Message { topic, traceparent, .. } = &delivery.message;
    let mut span = span("rewards", topic.name(), traceparent.as_deref(), step.received_at);
    span.set_attributes(deal_id(delivery).map(|id| KeyValue::new("rewards.deal_id", id.to_string())));
    refusal.inspect(|refusal| span.set_status(Status::error(refusal.code.name())));
}
