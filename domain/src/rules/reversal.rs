//! A posted fact is undone, once, by a `Correction` with its entries mirrored.
//!
//! Rewards does it by cancelling an approved referral, and a person by reversing a manual adjustment.

use kernel_values::phrase;
use uuid::Uuid;

use super::{
    Intent,
    adjustment::{Manual, check_date},
    debts::Cover,
};
use crate::{Code, Concerns, Decision, Draft, Fact, Key, Ledger, OperationKind, Refusal, Timestamp};

pub(super) fn decide(ledger: &Ledger, original: Key, occurred_at: Timestamp, cover: Cover) -> Decision {
    ledger.with_source(original, |fact| {
        let transaction = fact.transaction.mirrored();
        let concerns = Concerns { accepts_difference: false, ..fact.concerns };
        ledger.post_if_covered(Draft { key: original.correction(), occurred_at, transaction, concerns }, cover)
    })
}

/// Undoes the manual adjustment with this id: by default on its own day, or else on the first open one.
///
/// A time earlier on the adjustment's own day means the adjustment's time.
pub fn by_hand(ledger: &Ledger, id: Uuid, given: Option<Timestamp>, now: Timestamp) -> Result<Manual, Refusal> {
    let original = Key::new(OperationKind::Adjustment, id);
    let Some(posted) = ledger.fact(original).filter(|fact| fact.is_manual()) else {
        return Err(Code::SourceNotPosted.because(phrase!("no-manual-adjustment-has-id", id)));
    };
    if let Some(reversal) = ledger.fact(original.correction()) {
        return Ok(Manual::posted_before(reversal));
    }
    let occurred_at = match given {
        Some(time) if time.day() < posted.occurred_at.day() => {
            let reason = phrase!("reversal-cannot-be-dated-before", day = posted.occurred_at.day());
            return Err(Code::Malformed.because(reason));
        }
        Some(time) if time > posted.occurred_at => check_date(time, now).map(|()| time)?,
        Some(_) => posted.occurred_at,
        None => ledger.closed.or_first_open(posted.occurred_at),
    };
    ledger.closed.admits(occurred_at)?;
    decide(ledger, original, occurred_at, Cover::of_reversal(ledger, posted)).try_into()
}

/// The adjustments that have settled the letter with these intents, newest first, as they are to be reversed.
pub fn of_settlement<'a>(ledger: &'a Ledger, intents: &[Intent]) -> Vec<&'a Fact> {
    let mut adjustments: Vec<_> = intents.iter().flat_map(|it| ledger.settlement(it.key).adjustments()).collect();
    adjustments.sort_unstable_by_key(|fact| -fact.position);
    adjustments.dedup_by_key(|fact| fact.position);
    adjustments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Account, rules::examples::*};

    #[test]
    fn a_manual_adjustment_is_reversed_once_and_never_before_its_day() {
        let mut ledger = after([deal(1000, [100, 300, 600])]);
        let bonus = adjustment(Account::PlatformRevenue, Account::Agent(AGENT), 40);
        let decided = decide_by_hand(&ledger, &bonus, None);
        post_by_hand(&mut ledger, decided, &bonus.by);
        let on = |day: &str| Some(day.parse::<crate::Day>().unwrap().start());
        for (id, day, expected) in [
            (bonus.id, None, "Dr agent 40, Cr revenue 40"),
            (bonus.id, on("16.03.2026"), "Dr agent 40, Cr revenue 40"),
            (bonus.id, on("15.03.2026"), "WALLET_MALFORMED_MESSAGE"),
            (bonus.id, on("16.03.2062"), "WALLET_MALFORMED_MESSAGE"),
            (DEAL, None, "WALLET_SOURCE_NOT_POSTED"),
        ] {
            assert_eq!(manual_outcome(by_hand(&ledger, id, day, noon())), expected);
        }
        ledger.closed = crate::Closed("31.03.2026".parse().ok());
        assert_eq!(manual_outcome(by_hand(&ledger, bonus.id, on("31.03.2026"), noon())), "WALLET_PERIOD_CLOSED");
        let reversal = by_hand(&ledger, bonus.id, None, noon());
        assert!(matches!(&reversal, Ok(Manual::Post(draft)) if draft.occurred_at.day().to_string() == "2026-04-01"));
        post_by_hand(&mut ledger, reversal, &bonus.by);
        assert_eq!(manual_outcome(by_hand(&ledger, bonus.id, None, noon())), "posted before");
    }
}
