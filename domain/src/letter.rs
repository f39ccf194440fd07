//! The life of a dead letter: an operation that was refused, and is kept until it posts or a person deals with it.
//!
//! | From | Transition | To |
//! |---|---|---|
//! | refused, waiting | [`refuse_again`](Status::refuse_again): a retry fails too | refused, waiting |
//! | refused, waiting | [`resolve`](Status::resolve): a retry leaves nothing to do | resolved |
//! | refused, waiting | [`key_posted`](Status::key_posted) | resolved; posted late if it was waiting and raised |
//! | refused, waiting | [`set_aside`](Status::set_aside): it is found damaged | refused |
//! | refused, waiting, settled | [`settle`](Status::settle): adjustments take its place | settled, or in part |
//! | settled | [`unsettle`](Status::unsettle): they are all reversed | refused |
//! | a conflict | [`reconsider`](Status::reconsider): what it was held against has changed | whatever a retry gives |
//! | any open | [`dismiss`](Status::dismiss) | dismissed |
//! | dismissed | [`reopen`](Status::reopen) | refused; posted late or settled in part if it was |
//!
//! Each says whether it applied. From any other stage it changes nothing.

use kernel_values::phrase;
use uuid::Uuid;

use crate::{Attribution, Awaited, Code, Refusal, Timestamp, named_enum};

named_enum! {
    /// A stage as people and the store name it.
    pub enum State {
        Open = "open",
        Resolved = "resolved",
        /// A manual adjustment has taken its place.
        Settled = "settled",
        Dismissed = "dismissed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Refused,
    /// The wallet will retry it by itself.
    Waiting(Wait),
    /// It posted after it had been raised, perhaps on another deal's money, so a person must look.
    PostedLate,
    /// Still open: manual adjustments stand for some of its money, and the rest is in doubt.
    SettledInPart,
    /// A conflict that is about to be retried. It is stored as refused.
    Reconsidered,
    Resolved,
    Settled,
    Dismissed {
        posted_late: bool,
        settled_in_part: bool,
    },
}

/// An account's id and the kopecks that it must have, or the id of a fact or a split, and zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub on: Uuid,
    pub amount: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dismissal {
    pub at: Timestamp,
    pub by: Attribution,
}

/// All that changes in the life of a letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    stage: Stage,
    refusal: Refusal,
    raised_at: Option<Timestamp>,
    /// The latest, which stays on record if the letter is reopened.
    dismissal: Option<Dismissal>,
}

impl From<Awaited> for Wait {
    fn from(awaited: Awaited) -> Self {
        match awaited {
            Awaited::Funds(account, amount) => Self { on: account.id(), amount: amount.kopecks().0 },
            Awaited::Source(key) => Self { on: key.fact_id(), amount: 0 },
            Awaited::Split(accrual, share) => Self { on: Uuid::new_v5(&accrual, &share.0.to_be_bytes()), amount: 0 },
        }
    }
}

impl Status {
    pub fn new(refusal: Refusal) -> Self {
        Self::stored(Stage::Refused, refusal, None, None)
    }

    /// As it was read back from a store.
    pub fn stored(stage: Stage, refusal: Refusal, raised_at: Option<Timestamp>, dismissal: Option<Dismissal>) -> Self {
        Self { stage, refusal, raised_at, dismissal }
    }

    /// A new refusal under an old letter's number. It will be raised afresh.
    #[must_use]
    pub fn renewed(&self, refusal: Refusal) -> Self {
        Self { dismissal: self.dismissal.clone(), ..Self::new(refusal) }
    }

    pub fn refuse_again(&mut self, refusal: Refusal, awaited: Option<Awaited>) -> bool {
        let stage = awaited.map_or(Stage::Refused, |awaited| Stage::Waiting(awaited.into()));
        let applies = self.can_be_retried() && (stage != self.stage || refusal != self.refusal);
        if applies {
            (self.stage, self.refusal) = (stage, refusal);
        }
        applies
    }

    pub fn resolve(&mut self) -> bool {
        self.go(self.can_be_retried(), Stage::Resolved)
    }

    pub fn key_posted(&mut self) -> bool {
        if self.is_waiting() && self.raised_at.is_some() { self.go(true, Stage::PostedLate) } else { self.resolve() }
    }

    /// It stops waiting, and will be raised afresh.
    pub fn set_aside(&mut self, fault: &str) -> bool {
        let is_refused = matches!(self.stage, Stage::Refused | Stage::Waiting(_) | Stage::Reconsidered);
        let applies = is_refused && !self.is_damaged();
        if applies {
            *self = self.renewed(Code::Damaged.because(phrase!("letter-is-damaged", fault)));
        }
        applies
    }

    pub fn settle(&mut self, is_whole: bool) -> bool {
        let stage = if is_whole { Stage::Settled } else { Stage::SettledInPart };
        self.go((self.can_be_retried() || self.has_settlement()) && stage != self.stage, stage)
    }

    pub fn unsettle(&mut self) -> bool {
        self.go(self.has_settlement(), Stage::Refused)
    }

    pub fn reconsider(&mut self) -> bool {
        self.go(self.stage == Stage::Refused && self.refusal.code == Code::DuplicateConflict, Stage::Reconsidered)
    }

    pub fn dismiss(&mut self, dismissal: &Dismissal) -> bool {
        let (posted_late, settled_in_part) = (self.is_posted_late(), self.is_settled_in_part());
        let applies = self.go(self.is_open(), Stage::Dismissed { posted_late, settled_in_part });
        if applies {
            self.dismissal = Some(dismissal.clone());
        }
        applies
    }

    pub fn reopen(&mut self) -> bool {
        let stage = match (self.is_posted_late(), self.is_settled_in_part()) {
            (true, _) => Stage::PostedLate,
            (_, true) => Stage::SettledInPart,
            _ => Stage::Refused,
        };
        self.go(self.state() == State::Dismissed, stage)
    }

    /// Operators are told of it, once.
    pub fn raise(&mut self, at: Timestamp) -> bool {
        let applies = self.is_open() && self.raised_at.is_none();
        if applies {
            self.raised_at = Some(at);
        }
        applies
    }

    fn go(&mut self, applies: bool, to: Stage) -> bool {
        if applies {
            self.stage = to;
        }
        applies
    }

    pub fn refusal(&self) -> &Refusal {
        &self.refusal
    }

    pub fn raised_at(&self) -> Option<Timestamp> {
        self.raised_at
    }

    pub fn dismissal(&self) -> Option<&Dismissal> {
        self.dismissal.as_ref()
    }

    pub fn state(&self) -> State {
        match self.stage {
            Stage::Refused | Stage::Waiting(_) | Stage::PostedLate | Stage::SettledInPart | Stage::Reconsidered => {
                State::Open
            }
            Stage::Resolved => State::Resolved,
            Stage::Settled => State::Settled,
            Stage::Dismissed { .. } => State::Dismissed,
        }
    }

    /// Its state, and what kind of open letter it is.
    pub fn name(&self) -> &'static str {
        match self.stage {
            Stage::Waiting(_) => "waiting",
            Stage::PostedLate => "posted late",
            Stage::SettledInPart => "settled in part",
            Stage::Refused | Stage::Reconsidered | Stage::Resolved | Stage::Settled | Stage::Dismissed { .. } => {
                self.state().name()
            }
        }
    }

    pub fn wait(&self) -> Option<Wait> {
        if let Stage::Waiting(wait) = self.stage { Some(wait) } else { None }
    }

    pub fn is_open(&self) -> bool {
        self.state() == State::Open
    }

    pub fn is_waiting(&self) -> bool {
        self.wait().is_some()
    }

    pub fn is_posted_late(&self) -> bool {
        matches!(self.stage, Stage::PostedLate | Stage::Dismissed { posted_late: true, .. })
    }

    /// Also once it is dismissed.
    pub fn is_settled_in_part(&self) -> bool {
        matches!(self.stage, Stage::SettledInPart | Stage::Dismissed { settled_in_part: true, .. })
    }

    /// Settled, wholly or in part.
    pub fn has_settlement(&self) -> bool {
        matches!(self.stage, Stage::Settled | Stage::SettledInPart)
    }

    /// The same, or dismissed after a part was settled.
    pub fn is_held_against_a_settlement(&self) -> bool {
        self.has_settlement() || self.is_settled_in_part()
    }

    pub fn is_damaged(&self) -> bool {
        self.refusal.code == Code::Damaged
    }

    /// Open, and with nothing posted for it.
    pub fn can_be_retried(&self) -> bool {
        matches!(self.stage, Stage::Refused | Stage::Waiting(_)) && !self.refusal.code.is_disagreement()
            || self.stage == Stage::Reconsidered
    }

    /// Money is in doubt, and neither waiting nor a corrected message will put that right.
    pub fn is_reconciliation_issue(&self) -> bool {
        let waits_in_vain =
            if self.is_waiting() { self.raised_at.is_some() } else { self.refusal.code == Code::SourceNotPosted };
        self.is_open() && (!self.can_be_retried() || waits_in_vain || self.is_damaged())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Key, OperationKind};

    type Transition = fn(&mut Status) -> bool;

    const WAIT: Transition = |it| {
        let source = Key::new(OperationKind::CommissionCredit, Uuid::max());
        it.refuse_again(
            Code::SourceNotPosted.because(kernel_values::Phrase::verbatim("")),
            Some(Awaited::Source(source)),
        )
    };
    const CONFLICT: Transition =
        |it| it.refuse_again(Code::DuplicateConflict.because(kernel_values::Phrase::verbatim("")), None);
    const RAISE: Transition = |it| it.raise(Timestamp::EPOCH);
    const DISMISS: Transition =
        |it| it.dismiss(&Dismissal { at: Timestamp::EPOCH, by: Attribution::new("a", "b").unwrap() });
    const RESOLVE: Transition = Status::resolve;
    const POST: Transition = Status::key_posted;
    const SETTLE: Transition = |it| it.settle(true);
    const PART: Transition = |it| it.settle(false);
    const DAMAGE: Transition = |it| it.set_aside("");
    const RECONSIDER: Transition = Status::reconsider;
    const UNSETTLE: Transition = Status::unsettle;
    const REOPEN: Transition = Status::reopen;

    fn after(history: &[Transition]) -> Status {
        let mut status = Status::new(Code::Malformed.because(kernel_values::Phrase::verbatim("")));
        history.iter().for_each(|transition| assert!(transition(&mut status)));
        status
    }

    #[test]
    fn every_transition_from_every_stage() {
        let transitions = [WAIT, RESOLVE, POST, SETTLE, PART, UNSETTLE, DISMISS, REOPEN, DAMAGE];
        // A dash: it does not apply.
        let table: [(&[Transition], &str); 13] = [
            (&[], "waiting, resolved, resolved, settled, settled in part, -, dismissed, -, open"),
            (&[WAIT], "-, resolved, resolved, settled, settled in part, -, dismissed, -, open"),
            (&[WAIT, RAISE], "-, resolved, posted late, settled, settled in part, -, dismissed, -, open"),
            (&[WAIT, RAISE, POST], "-, -, -, -, -, -, dismissed, -, -"),
            (&[WAIT, DAMAGE], "waiting, resolved, resolved, settled, settled in part, -, dismissed, -, -"),
            (&[CONFLICT], "-, -, -, -, -, -, dismissed, -, open"),
            (&[CONFLICT, RECONSIDER], "waiting, resolved, resolved, settled, settled in part, -, dismissed, -, open"),
            (&[RESOLVE], "-, -, -, -, -, -, -, -, -"),
            (&[WAIT, SETTLE], "-, -, -, -, settled in part, open, -, -, -"),
            (&[WAIT, PART], "-, -, -, settled, -, open, dismissed, -, -"),
            (&[WAIT, DISMISS], "-, -, -, -, -, -, -, open, -"),
            (&[PART, DISMISS], "-, -, -, -, -, -, -, settled in part, -"),
            (&[WAIT, RAISE, POST, DISMISS], "-, -, -, -, -, -, -, posted late, -"),
        ];
        for (history, expected) in table {
            let outcomes = transitions.map(|transition| {
                let mut status = after(history);
                let applies = transition(&mut status);
                assert_eq!(applies, status != after(history));
                if applies { status.name() } else { "-" }
            });
            assert_eq!(outcomes.join(", "), expected);
        }
    }

    #[test]
    fn which_letters_are_reconciliation_issues() {
        let table: [(&[Transition], bool); 9] = [
            (&[PART], true),
            (&[PART, SETTLE], false),
            (&[DAMAGE], true),
            (&[RAISE], false),
            (&[WAIT], false),
            (&[WAIT, RAISE], true),
            (&[WAIT, RAISE, POST], true),
            (&[CONFLICT], true),
            (&[CONFLICT, DISMISS], false),
        ];
        assert_eq!(table.map(|(history, _)| after(history).is_reconciliation_issue()), table.map(|(_, is)| is));
    }

    #[test]
    fn a_letter_is_raised_once_and_its_dismissal_stays_on_record() {
        assert!(!RAISE(&mut after(&[RAISE])) && !RAISE(&mut after(&[RESOLVE])));
        let renewed =
            after(&[RAISE, DISMISS, REOPEN]).renewed(Code::SumMismatch.because(kernel_values::Phrase::verbatim("")));
        assert_eq!((renewed.raised_at(), renewed.dismissal().is_some()), (None, true));
    }
}
