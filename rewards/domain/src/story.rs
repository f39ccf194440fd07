//! A share's steps, as a person would tell them.

use crate::{AdjustmentKind, Step, Timestamp, stage::Stage};

const RECEIVED: &str = "MoneyReceived";
const RETURNED: &str = "Returned";

/// `own` is its history, `approval` that of the order which holds it, and `payments` the times of all that were made.
pub fn of(
    own: Vec<Step>,
    approval: Option<&Step>,
    received_at: Option<Timestamp>,
    payments: &[Timestamp],
) -> Vec<Step> {
    let (mut steps, mut receipt, mut payments) = (own, received_at, payments.iter().copied());
    for step in &mut steps {
        if step.action == RECEIVED {
            // A payment that comes back leads to the same status.
            step.occurred_at = receipt.take();
            step.action = if step.occurred_at.is_some() { RECEIVED } else { RETURNED }.into();
        } else if step.action == Stage::Paid.name() {
            step.occurred_at = payments.next();
        }
    }
    if let Some(approval) = approval {
        let place = steps.partition_point(|step| step.at <= approval.at);
        steps.insert(place, Step { action: Stage::InApprovedOrder.name().into(), ..approval.clone() });
    }
    steps
}

/// A developer is not told how its commission is divided, or how the shares are paid.
pub fn for_developer(mut steps: Vec<Step>) -> Vec<Step> {
    steps.retain(|step| ![AdjustmentKind::Distribution.name(), Stage::InApprovedOrder.name()].contains(&&*step.action));
    steps.iter_mut().filter(|step| step.action == RETURNED).for_each(|step| step.reason = None);
    steps
}
