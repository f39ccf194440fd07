//! What is logged after a commit: ids, and never an amount.

use tracing::{field::display, info};
use wallet_domain::{Fact, rules::payout::Kind};

use crate::{Delivery, Outcome};

pub fn posted(fact: &Fact) {
    info!(
        kind = fact.key.kind.name(),
        source_id = %fact.key.source,
        fact_id = %fact.id(),
        receipt_id = fact.concerns.receipt.map(display),
        order_id = fact.concerns.payout_order.map(display),
        order_kind = Kind::of(fact.key, &fact.transaction).map(Kind::name),
        position = fact.position,
        "posted"
    );
}

/// Takes an outcome for each of its items.
pub fn consumed(delivery: &Delivery, outcomes: impl Iterator<Item = Outcome>) {
    let order_kind = delivery.order_kind.map(Kind::name);
    info!(source_id = delivery.id.map(display), order_kind, origin = %delivery.message.origin, "consumed");
    for (item, outcome) in delivery.items.iter().zip(outcomes) {
        let source_id = item.source_id.map(display);
        let concerns = item.operation.draft().map(|draft| &draft.concerns);
        let receipt_id = concerns.and_then(|concerns| concerns.receipt).map(display);
        let order_id = concerns.and_then(|concerns| concerns.payout_order).map(display);
        match outcome {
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
