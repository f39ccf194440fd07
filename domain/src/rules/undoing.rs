//! A payout's return and a compensation's reversal each give back the fact with the same source.
//!
//! Their messages say all that the original did, so they never wait for it: it may itself be waiting for the money that
//! they bring. If it is not posted, it is posted straight after them, and the two come to nothing.

use super::debts::Cover;
use crate::{Concerns, Decision, Draft, Ledger, Operation, OperationKind, Timestamp};

pub(super) fn decide(ledger: &Ledger, draft: &Draft, original_at: Timestamp) -> Decision {
    match original(draft, original_at).map(|original| super::decide(ledger, &Operation::Post(original))) {
        Some(Decision::Refuse(conflict)) => Decision::Refuse(conflict),
        _ => ledger.post_if_covered(draft.clone(), Cover::Balance),
    }
}

/// What must be posted straight after this operation.
pub fn unposted_original(ledger: &Ledger, operation: &Operation) -> Option<Draft> {
    let Operation::Undo(draft, original_at) = operation else { return None };
    original(draft, *original_at).filter(|it| ledger.fact(it.key).is_none() && !ledger.is_settled(it.key))
}

fn original(draft: &Draft, occurred_at: Timestamp) -> Option<Draft> {
    let key = draft.source()?;
    // That a payout was a mistake is known only from its return.
    let purpose = draft.concerns.purpose.filter(|_| key.kind != OperationKind::PayoutDebit);
    let concerns = Concerns { purpose, ..draft.concerns };
    Some(Draft { key, occurred_at, transaction: draft.transaction.mirrored(), concerns })
}
