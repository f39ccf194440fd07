//! One span for each operation, from its receipt to its commit, in the trace of its message.

use std::time::SystemTime;

use foldhash::HashSet;
use opentelemetry::{
    KeyValue,
    trace::{Span, Status},
};
use uuid::Uuid;
use wallet_domain::Origin;
use wallet_posting::{Delivery, Outcome, Posted};

pub(super) fn export<'a>(batch: impl Iterator<Item = (&'a Delivery, SystemTime)>, posted: &Posted) {
    let items = batch.flat_map(|(delivery, at)| delivery.items.iter().map(move |item| (delivery, item, at)));
    let mut delivered = HashSet::default();
    for ((delivery, item, received_at), outcome) in items.zip(&posted.outcomes) {
        if let Outcome::Posted { position } = outcome {
            delivered.insert(*position);
        }
        span(&delivery.message.origin, item.source_id, received_at, *outcome);
    }
    // A waiting letter's first span ended when it was refused.
    for fact in posted.facts.iter().filter(|fact| !delivered.contains(&fact.position)) {
        span(
            &fact.origin,
            Some(fact.key.source),
            fact.recorded_at.utc().into(),
            Outcome::Posted { position: fact.position },
        );
    }
}

fn span(origin: &Origin, source_id: Option<Uuid>, start: SystemTime, outcome: Outcome) {
    let Some(envelope) = origin.envelope() else { return };
    let mut span = kernel_kafka::span("wallet", &envelope.topic, envelope.traceparent.as_deref(), start);
    span.set_attributes(source_id.map(|id| KeyValue::new("wallet.source_id", id.to_string())));
    let (name, number) = match outcome {
        Outcome::Posted { position } => ("posted", Some(("wallet.position", position))),
        Outcome::Duplicate => ("skipped-duplicate", None),
        Outcome::Ignored => ("ignored", None),
        Outcome::Suppressed { letter } => ("skipped-dismissed", Some(("wallet.letter", letter))),
        Outcome::Refused { letter, code } => {
            span.set_status(Status::error(code.name()));
            ("failed", Some(("wallet.letter", letter)))
        }
    };
    span.set_attribute(KeyValue::new("wallet.outcome", name));
    span.set_attributes(number.map(|(key, number)| KeyValue::new(key, number)));
    span.end();
}
