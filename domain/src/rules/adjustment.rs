//! A person moves money between any two accounts, under an id of their choosing.
//!
//! The adjustment may *settle* a dead letter, that is, take its place: the letter's key then counts as posted, until
//! the adjustment is reversed. One that is refused is an error to its caller, never a dead letter.

use uuid::Uuid;

use crate::{
    Account, Amount, Attribution, Code, Concerns, Decision, Draft, Fact, Key, Ledger, OperationKind, Origin, Refusal,
    Timestamp, Transaction, letter::Status,
};

#[derive(Clone, Debug)]
pub struct Adjustment {
    pub id: Uuid,
    pub debit: Account,
    pub credit: Account,
    pub amount: Amount,
    pub by: Attribution,
    /// The default is now.
    pub occurred_at: Option<Timestamp>,
    pub agency: Option<Uuid>,
    /// The open letter whose place it takes, alone or with others that are posted together with it.
    pub settles: Option<i64>,
}

/// The letter that an adjustment names.
#[derive(Clone, Debug)]
pub struct NamedLetter {
    pub key: Option<Key>,
    pub status: Status,
    pub concerns: Concerns,
}

/// What comes of a person's request, unless it is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Manual {
    Post(Draft),
    PostedBefore { key: Key, position: i64 },
}

impl Manual {
    pub(super) fn posted_before(fact: &Fact) -> Self {
        Self::PostedBefore { key: fact.key, position: fact.position }
    }
}

/// A person's request never waits.
impl TryFrom<Decision> for Manual {
    type Error = Refusal;

    fn try_from(decision: Decision) -> Result<Self, Refusal> {
        match decision {
            Decision::Post(draft) => Ok(Self::Post(draft)),
            Decision::Refuse(refusal) | Decision::Wait(refusal, _) => Err(refusal),
            Decision::Duplicate | Decision::Ignore => {
                Err(Code::DuplicateConflict.because("its id is that of a settled letter"))
            }
        }
    }
}

impl Adjustment {
    pub fn key(&self) -> Key {
        Key::new(OperationKind::Adjustment, self.id)
    }

    /// `letter` is the one that it settles, if there is such a letter, as it was before any of this batch was posted.
    pub fn draft(
        &self,
        ledger: &Ledger,
        letter: Option<&NamedLetter>,
        currency: Option<Uuid>,
        now: Timestamp,
    ) -> Result<Draft, Refusal> {
        let Ok(transaction) = Transaction::transfer(self.debit, self.credit, self.amount) else {
            return Err(Code::Malformed.because("it debits and credits the same account"));
        };
        if self.id.is_nil() || self.agency.is_some_and(|agency| agency.is_nil()) {
            return Err(Code::Malformed.because("it has the nil Guid for an id"));
        }
        if self.occurred_at.is_some_and(|time| !time.is_plausible()) {
            return Err(Code::Malformed.because("its date is not in the years 2000 to 9999"));
        }
        let concerns = self.settles.map(|id| self.in_place_of(ledger, id, letter)).transpose()?.unwrap_or_default();
        let concerns =
            Concerns { currency: concerns.currency.or(currency), agency: self.agency.or(concerns.agency), ..concerns };
        Ok(Draft { key: self.key(), occurred_at: self.occurred_at.unwrap_or(now), transaction, concerns })
    }

    fn in_place_of(&self, ledger: &Ledger, id: i64, letter: Option<&NamedLetter>) -> Result<Concerns, Refusal> {
        let wrong = |reason: String| Err(Code::Malformed.because(reason));
        let Some(letter) = letter else { return wrong(format!("there is no dead letter {id}")) };
        let Some(settled) = letter.key.filter(|settled| *settled != self.key()) else {
            return wrong(format!("letter {id} has no key of its own to settle; adjust without it, then dismiss it"));
        };
        if !letter.status.can_be_retried() && ledger.fact(self.key()).is_none() {
            let is_open = letter.status.is_open();
            let remedy = if is_open { "its key is posted; adjust without it, then dismiss it" } else { "it is closed" };
            return wrong(format!("letter {id} cannot be settled: {remedy}"));
        }
        Ok(Concerns { settles: Some(settled), ..letter.concerns })
    }

    pub fn decide(&self, ledger: &Ledger, draft: &Draft) -> Result<Manual, Refusal> {
        let conflict = |reason: String| Err(Code::DuplicateConflict.because(reason));
        match (ledger.fact(draft.key), draft.concerns.settles.filter(|key| ledger.fact(*key).is_some())) {
            (Some(fact), _) if self.is_the_same_as(draft, fact) => Ok(Manual::posted_before(fact)),
            (Some(fact), _) => {
                conflict(format!("the id {} is posted at position {} with other content", self.id, fact.position))
            }
            (None, Some(settled)) => conflict(format!("{settled} is already posted")),
            (None, None) if ledger.is_settled(draft.key) => Decision::Duplicate.try_into(),
            (None, None) => ledger.post_if_covered(draft.clone()).try_into(),
        }
    }

    fn is_the_same_as(&self, draft: &Draft, fact: &Fact) -> bool {
        (&draft.transaction, draft.concerns.agency, draft.concerns.settles)
            == (&fact.transaction, fact.concerns.agency, fact.concerns.settles)
            && self.occurred_at.is_none_or(|time| time == fact.occurred_at)
            && *fact.origin == Origin::from(&self.by)
    }

    /// Whether it moves some account the other way than the letter would.
    pub fn opposes(&self, letter: &Draft) -> bool {
        letter.transaction.change_of(self.debit).0 > 0 || letter.transaction.change_of(self.credit).0 < 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Account::{Agent, PlatformRevenue, PlatformSettlement},
        rules::examples::*,
    };

    #[test]
    fn what_a_manual_adjustment_posts() {
        let mut ledger = after([deal(1000, [100, 300, 600])]);
        let earlier = Adjustment { id: Uuid::max(), ..adjustment(PlatformRevenue, Agent(AGENT), 40) };
        let decided = decide_by_hand(&ledger, &earlier, None);
        post_by_hand(&mut ledger, decided, &earlier.by);
        for (adjustment, expected) in [
            (adjustment(PlatformRevenue, PlatformSettlement, 60), "Dr revenue 60, Cr settlement 60"),
            (adjustment(PlatformRevenue, PlatformSettlement, 61), "WALLET_BALANCE_NEGATIVE_FORBIDDEN"),
            (adjustment(PlatformRevenue, PlatformRevenue, 1), "WALLET_MALFORMED_MESSAGE"),
            (
                Adjustment { settles: Some(7), ..adjustment(PlatformSettlement, Agent(AGENT), 1) },
                "WALLET_MALFORMED_MESSAGE",
            ),
            (Adjustment { debit: PlatformSettlement, ..earlier.clone() }, "WALLET_DUPLICATE_CONFLICT"),
            (earlier.clone(), "posted before"),
        ] {
            assert_eq!(manual_outcome(decide_by_hand(&ledger, &adjustment, None)), expected);
        }
    }

    #[test]
    fn a_settled_key_counts_as_posted() {
        let letter = NamedLetter {
            key: Some(Key::new(OperationKind::CommissionCredit, DEAL)),
            status: Status::new(Code::SumMismatch.because("")),
            concerns: Concerns::default(),
        };
        let (mut ledger, share) = (Ledger::default(), adjustment(PlatformSettlement, Agent(AGENT), 600));
        let decided = decide_by_hand(&ledger, &Adjustment { settles: Some(1), ..share.clone() }, Some(&letter));
        post_by_hand(&mut ledger, decided, &share.by);
        assert_eq!(outcome(&ledger, deal(600, [0, 0, 600])), "duplicate");
    }
}
