//! What is logged after a commit: ids, and never an amount.

use tracing::{field::display, info};
use wallet_domain::Booked;

use crate::{Delivery, Outcome};

pub(crate) fn facts(facts: &[Booked]) {
    for Booked { fact, .. } in facts {
        info!(
            kind = fact.key.kind.name(),
            source_id = %fact.key.source,
            fact_id = %fact.id(),
            receipt_id = fact.concerns.receipt.map(display),
            order_id = fact.concerns.payout_order.map(display),
            position = fact.position,
            "posted"
        );
    }
}

pub(crate) fn outcomes(deliveries: &[&Delivery], outcomes: &[Outcome]) {
    let items = deliveries.iter().flat_map(|delivery| &delivery.items);
    for (item, outcome) in items.zip(outcomes) {
        let source_id = item.source_id.map(display);
        let concerns = item.operation.draft().map(|draft| &draft.concerns);
        let receipt_id = concerns.and_then(|concerns| concerns.receipt).map(display);
        let order_id = concerns.and_then(|concerns| concerns.payout_order).map(display);
        match *outcome {
            Outcome::Duplicate => {
                let fact_id = || item.operation.key().map(|key| display(key.fact_id()));
                info!(source_id, receipt_id, order_id, fact_id = fact_id(), "skipped-duplicate");
            }
            Outcome::Refused { letter, code } => info!(source_id, receipt_id, order_id, letter, %code, "failed"),
            Outcome::Suppressed { letter } => info!(source_id, receipt_id, order_id, letter, "skipped-dismissed"),
            Outcome::Posted { .. } | Outcome::Ignored => {}
        }
    }
}
