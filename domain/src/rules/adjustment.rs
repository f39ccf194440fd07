//! A person moves money between any two accounts, under an id of their choosing.
//!
//! It may take a dead letter's place: see [`settling`](super::settling). One that is refused is an error to its
//! caller, never a dead letter.
//!
//! One that names a debt is posted to the holder's own account, and the wallet then [sets the two off](super::debts).

use std::sync::Arc;

use kernel_values::{Phrase, phrase, words};
use uuid::Uuid;

use super::{debts::Cover, settling::NamedLetter};
use crate::{
    Account, Amount, Attribution, Code, Concerns, Decision, Draft, Fact, Key, Ledger, Operation, OperationKind, Origin,
    Purpose, Refusal, Timestamp, Transaction, directory::one_line, term,
};

const DOCUMENT_CHARS_MAX: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjustment {
    pub id: Uuid,
    pub debit: Account,
    pub credit: Account,
    pub amount: Amount,
    /// The rows of a file mostly share one.
    pub by: Arc<Attribution>,
    /// The default is the time of the letter that it settles, or else now, or else the first open day.
    pub occurred_at: Option<Timestamp>,
    pub agency: Option<Uuid>,
    /// The letter whose place it takes, alone or with others.
    pub settles: Option<i64>,
    /// It is meant to differ from that letter's message, and completes the settlement.
    pub accepts_difference: bool,
    pub purpose: Option<Purpose>,
    /// The number of the paper behind it, such as a payment order.
    pub document: Option<String>,
}

/// What comes of a person's request, unless it is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Manual {
    Post(Draft),
    PostedBefore { draft: Draft, position: i64 },
}

impl Manual {
    pub(super) fn posted_before(fact: &Fact) -> Self {
        let Fact { key, occurred_at, transaction, concerns, position, .. } = fact.clone();
        Self::PostedBefore { draft: Draft { key, occurred_at, transaction, concerns }, position }
    }
}

/// A person's request never waits.
impl TryFrom<Decision> for Manual {
    type Error = Refusal;

    fn try_from(decision: Decision) -> Result<Self, Refusal> {
        match decision {
            Decision::Post(draft) => Ok(Self::Post(draft)),
            Decision::Refuse(refusal) | Decision::Wait(refusal, _) => Err(refusal),
            Decision::Duplicate | Decision::Ignore => Err(Code::DuplicateConflict.because(phrase!("its-key-is-taken"))),
        }
    }
}

impl Adjustment {
    pub fn key(&self) -> Key {
        Key::new(OperationKind::Adjustment, self.id)
    }

    /// `letter` is the one that it settles, if there is such a letter. `id_taken_by` is one whose key it would take.
    pub fn decide(
        &self,
        ledger: &Ledger,
        (letter, id_taken_by): (Option<&NamedLetter>, Option<i64>),
        currency: Option<Uuid>,
        now: Timestamp,
    ) -> Result<Manual, Refusal> {
        let wrong = |reason: Phrase| Err(Code::Malformed.because(reason));
        let conflict = |reason: Phrase| Err(Code::DuplicateConflict.because(reason));
        let Ok(transaction) = Transaction::transfer(self.debit.without_debt(), self.credit.without_debt(), self.amount)
        else {
            return wrong(phrase!("it-debits-and-credits-same"));
        };
        if self.id.is_nil() || self.agency.is_some_and(|agency| agency.is_nil()) {
            return wrong(phrase!("it-has-nil-guid-for-id"));
        }
        match (self.settles, letter) {
            (Some(id), None) => return wrong(phrase!("there-is-no-dead-letter", id)),
            (None, _) if self.accepts_difference => return wrong(phrase!("it-accepts-difference-but-settles")),
            _ => {}
        }
        if let Some(purpose) = self.purpose {
            if let Err(accounts) = purpose.allows(self.debit, self.credit) {
                return wrong(phrase!("adjustment-with-purpose", purpose = term(purpose), accounts));
            }
            if self.settles.is_some() && purpose != Purpose::Correction {
                return wrong(phrase!("adjustment-that-settles-letter-has-no-purpose"));
            }
        }
        if let Some(Err(fault)) = self.document.as_ref().map(|text| one_line(text, DOCUMENT_CHARS_MAX)) {
            return wrong(fault.of(words!("document")));
        }
        match ledger.fact(self.key()) {
            Some(fact) if self.is_the_same_as(fact, &transaction, letter) => return Ok(Manual::posted_before(fact)),
            Some(Fact { position, .. }) => {
                return conflict(phrase!("id-is-posted", id = self.id, position = *position));
            }
            None => {}
        }
        let is_its_own_letters = letter.is_some_and(|it| it.intents.iter().any(|intent| intent.key == self.key()));
        if id_taken_by.is_some() || is_its_own_letters || ledger.is_settled(self.key()) {
            let taken = phrase!("id-of-resplit", id = self.id);
            return conflict(match id_taken_by {
                Some(letter) => phrase!("id-of-letter", id = self.id, letter),
                None => taken,
            });
        }
        self.occurred_at.map(|time| check_date(time, now)).transpose()?;
        let concerns = letter.map(|letter| self.in_place_of(ledger, letter)).transpose()?.unwrap_or_default();
        let concerns =
            Concerns { currency: concerns.currency.or(currency), agency: self.agency.or(concerns.agency), ..concerns };
        let concerns = Concerns { purpose: self.purpose, ..concerns };
        let own_time = letter.and_then(|letter| letter.occurred_at).unwrap_or(now);
        let occurred_at = self.occurred_at.unwrap_or(ledger.closed.or_first_open(own_time));
        ledger.closed.admits(occurred_at)?;
        let cover = self.cover(ledger, concerns.settles)?;
        ledger.post_if_covered(Draft { key: self.key(), occurred_at, transaction, concerns }, cover).try_into()
    }

    /// A person makes a debt only by naming it, and only for money that has left already.
    fn cover(&self, ledger: &Ledger, settles: Option<Key>) -> Result<Cover, Refusal> {
        let debtor = self.credit.without_debt();
        if self.credit.kind().is_debt() && ledger.arrears(debtor).debt < self.amount.kopecks() {
            return Err(Code::InvalidAmount.because(phrase!("it-is-more-than-debt", debtor)));
        }
        let may_incur = settles.is_some() || self.purpose == Some(Purpose::OpeningBalance);
        match (self.debit.kind().is_debt(), settles.map(|key| key.kind)) {
            (_, Some(OperationKind::Compensation)) => Ok(Cover::Compensation),
            (true, _) if may_incur => Ok(Cover::Debt),
            (true, _) if self.purpose.is_some_and(Purpose::pays_a_holder) => Ok(Cover::Uncompensated),
            (true, _) => Err(Code::Malformed.because(phrase!("may-not-debit-debt"))),
            (false, _) => Ok(Cover::Balance),
        }
    }

    fn in_place_of(&self, ledger: &Ledger, letter: &NamedLetter) -> Result<Concerns, Refusal> {
        let accepts_difference = self.accepts_difference;
        let money = (self.debit.without_debt(), self.credit.without_debt(), self.amount);
        let intent = letter.intent_for(ledger, money, accepts_difference)?;
        Ok(Concerns { settles: Some(intent.key), letter: letter.filed_under, accepts_difference, ..intent.concerns })
    }

    fn is_the_same_as(&self, fact: &Fact, transaction: &Transaction, letter: Option<&NamedLetter>) -> bool {
        let intent = letter.and_then(|it| it.intents.iter().find(|intent| Some(intent.key) == fact.concerns.settles));
        let (by, agency) =
            ((&self.by.actor, &self.by.reason), self.agency.or(intent.and_then(|intent| intent.concerns.agency)));
        (transaction, agency) == (&fact.transaction, fact.concerns.agency)
            && (intent.is_some() || letter.is_none() && fact.concerns.settles.is_none())
            && (self.purpose, self.document.as_deref()) == (fact.concerns.purpose, fact.origin.document())
            && self.accepts_difference == fact.concerns.accepts_difference
            && self.occurred_at.is_none_or(|time| time == fact.occurred_at)
            && matches!(&*fact.origin, Origin::Manual { actor, reason, .. } if (actor, reason) == by)
    }
}

/// Of another store's manual fact. That store has judged whether it may make a debt.
pub fn repeat(ledger: &Ledger, fact: &Fact) -> Decision {
    let may_incur = fact.concerns.settles.is_some()
        || fact.concerns.purpose == Some(Purpose::OpeningBalance)
        || fact.key.kind == OperationKind::Correction;
    let decision = super::decide(ledger, &Operation::Post(fact.draft()));
    if may_incur && matches!(decision, Decision::Wait(..)) {
        return ledger.post_if_covered(fact.draft(), Cover::Debt);
    }
    decision
}

/// A date that a person has typed.
pub(super) fn check_date(time: Timestamp, now: Timestamp) -> Result<(), Refusal> {
    if time.is_far_ahead_of(now) {
        Err(Code::Malformed.because(phrase!("its-date-is-more-than-year")))
    } else if !time.is_plausible() {
        Err(Code::Malformed.because(phrase!("its-date-is-before-year")))
    } else {
        Ok(())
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
        let dated = |day| Adjustment {
            occurred_at: Timestamp::parse_typed(day).ok(),
            ..adjustment(PlatformSettlement, PlatformRevenue, 1)
        };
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
            (dated("16.03.2027"), "Dr settlement 1, Cr revenue 1"),
            (dated("16.03.2062"), "WALLET_MALFORMED_MESSAGE"),
            (dated("31.12.1999"), "WALLET_MALFORMED_MESSAGE"),
        ] {
            assert_eq!(manual_outcome(decide_by_hand(&ledger, &adjustment, None)), expected);
        }
    }

    #[test]
    fn the_id_of_a_letters_resplit_is_not_free() {
        let opening = adjustment(PlatformSettlement, PlatformRevenue, 1);
        let decided = opening.decide(&Ledger::default(), (None, Some(1)), None, noon());
        assert_eq!(manual_outcome(decided), "WALLET_DUPLICATE_CONFLICT");
    }
}
