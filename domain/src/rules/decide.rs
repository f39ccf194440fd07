use kernel_values::phrase;

use super::{compensation, debts::Cover, referral, resplit, reversal, undoing};
use crate::{Code, Decision, Fact, Key, Ledger, Operation};

/// A key is posted once, for ever. Whatever comes under it again moves nothing.
pub fn decide(ledger: &Ledger, operation: &Operation) -> Decision {
    if let Some(key) = operation.key() {
        if ledger.is_settled(key) {
            return repeat_of_settled(ledger, key, operation);
        }
        if let Some(posted) = ledger.fact(key).filter(|_| *operation != Operation::Zero(key)) {
            return repeat(posted, operation);
        }
    }
    match operation {
        Operation::Post(draft) => ledger.post_if_covered(draft.clone(), Cover::Uncompensated),
        Operation::Compensate(draft) => compensation::decide(ledger, draft),
        Operation::Undo(draft, original_at) => undoing::decide(ledger, draft, *original_at),
        Operation::Resplit(draft, claim) => resplit::decide(ledger, draft, claim),
        Operation::Reverse { original, occurred_at } => {
            reversal::decide(ledger, *original, *occurred_at, Cover::Uncompensated)
        }
        Operation::ReferralPaid { credit, amount } => referral::decide_paid(ledger, *credit, amount),
        Operation::Invalid { refusal, .. } => Decision::Refuse(refusal.clone()),
        Operation::Zero(_) | Operation::Ignore => Decision::Ignore,
    }
}

fn repeat(posted: &Fact, operation: &Operation) -> Decision {
    if operation.draft().is_none_or(|draft| draft.transaction == posted.transaction) {
        return Decision::Duplicate;
    }
    let Fact { key, position, .. } = posted;
    let reason = phrase!("is-posted-at-position-with-other", key, position);
    Decision::Refuse(Code::DuplicateConflict.because(reason))
}

fn repeat_of_settled(ledger: &Ledger, key: Key, operation: &Operation) -> Decision {
    let settlement = ledger.settlement(key);
    let agrees = match operation {
        Operation::Post(draft)
        | Operation::Resplit(draft, _)
        | Operation::Compensate(draft)
        | Operation::Undo(draft, _) => settlement.equals(&draft.transaction),
        Operation::Reverse { original, .. } => {
            ledger.money_of(*original).is_none_or(|it| settlement.equals(&it.mirrored()))
        }
        Operation::Zero(_) => settlement.net().is_none(),
        Operation::ReferralPaid { .. } | Operation::Invalid { .. } | Operation::Ignore => true,
    };
    if agrees {
        return Decision::Duplicate;
    }
    Decision::Refuse(Code::DuplicateConflict.because(phrase!("was-settled-by-hand-with-other", key)))
}

#[cfg(test)]
mod tests {
    use crate::rules::examples::*;

    #[test]
    fn a_posted_key_moves_nothing_again() {
        let ledger = after([deal(1000, [100, 300, 600])]);
        for (again, expected) in [
            (deal(1000, [100, 300, 600]), "duplicate"),
            (deal(1000, [100, 200, 700]), "WALLET_DUPLICATE_CONFLICT"),
            (deal(999, [100, 300, 600]), "duplicate"),
        ] {
            assert_eq!(outcome(&ledger, again), expected);
        }
    }
}
