//! What is logged after a commit: ids, and never an amount.

use tracing::{field::display, info};
use wallet_domain::{Booked, Concerns, Key, Transaction, rules::payout::Kind};

use crate::{Delivery, Outcome};

pub fn logs_operations() -> bool {
    tracing::enabled!(tracing::Level::INFO)
}

pub(crate) fn facts(facts: &[Booked]) {
    for Booked { fact, .. } in facts {
        posted(fact.key, &fact.transaction, &fact.concerns, fact.position);
    }
}

pub(crate) fn posted(key: Key, transaction: &Transaction, concerns: &Concerns, position: i64) {
    info!(
        kind = key.kind.name(),
        source_id = %key.source,
        fact_id = %key.fact_id(),
        receipt_id = concerns.receipt.map(display),
        order_id = concerns.payout_order.map(display),
        order_kind = Kind::of(key, transaction).map(Kind::name),
        position,
        "posted"
    );
}

pub(crate) fn outcomes(deliveries: &[&Delivery], outcomes: &[Outcome]) {
    let items = deliveries.iter().flat_map(|it| it.items.iter().map(|item| (item, it.order_kind.map(Kind::name))));
    for ((item, order_kind), outcome) in items.zip(outcomes) {
        let source_id = item.source_id.map(display);
        let concerns = item.operation.draft().map(|draft| &draft.concerns);
        let receipt_id = concerns.and_then(|concerns| concerns.receipt).map(display);
        let order_id = concerns.and_then(|concerns| concerns.payout_order).map(display);
        match *outcome {
            Outcome::Duplicate => {
                let fact_id = || item.operation.key().map(|key| display(key.fact_id()));
                info!(source_id, receipt_id, order_id, order_kind, fact_id = fact_id(), "skipped-duplicate");
            }
            Outcome::Refused { letter, code } => {
                info!(source_id, receipt_id, order_id, order_kind, letter, %code, "failed")
            }
            Outcome::Suppressed { letter } => {
                info!(source_id, receipt_id, order_id, order_kind, letter, "skipped-dismissed")
            }
            Outcome::Posted { .. } | Outcome::Ignored => {}
        }
    }
}
