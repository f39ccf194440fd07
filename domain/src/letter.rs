//! The life of a dead letter: an operation that was refused, and is kept until it posts or a person deals with it.
//!
//! | From | Transition | To |
//! |---|---|---|
//! | refused, waiting | [`refuse_again`](Status::refuse_again): a retry fails too | refused, waiting |
//! | refused, waiting | [`resolve`](Status::resolve): a retry leaves nothing to do | resolved |
//! | refused, waiting | [`key_posted`](Status::key_posted) | resolved; posted late if it was waiting and raised |
//! | any open | [`settle`](Status::settle): a manual adjustment takes its place | settled |
//! | settled | [`unsettle`](Status::unsettle): that is reversed | refused |
//! | any open | [`dismiss`](Status::dismiss) | dismissed |
//! | dismissed | [`reopen`](Status::reopen) | refused, or posted late if it was |
//!
//! Each says whether it applied. From any other stage it changes nothing.

use uuid::Uuid;

use crate::{Attribution, Awaited, Refusal, Timestamp, named_enum};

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
    Resolved,
    Settled,
    Dismissed {
        posted_late: bool,
    },
}

/// An account's id and the kopecks that it must have, or a fact's id and zero.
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

    pub fn settle(&mut self) -> bool {
        self.go(self.is_open(), Stage::Settled)
    }

    pub fn unsettle(&mut self) -> bool {
        self.go(self.stage == Stage::Settled, Stage::Refused)
    }

    pub fn dismiss(&mut self, dismissal: &Dismissal) -> bool {
        let applies = self.go(self.is_open(), Stage::Dismissed { posted_late: self.is_posted_late() });
        if applies {
            self.dismissal = Some(dismissal.clone());
        }
        applies
    }

    pub fn reopen(&mut self) -> bool {
        let stage = if self.is_posted_late() { Stage::PostedLate } else { Stage::Refused };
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
            Stage::Refused | Stage::Waiting(_) | Stage::PostedLate => State::Open,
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
            Stage::Refused | Stage::Resolved | Stage::Settled | Stage::Dismissed { .. } => self.state().name(),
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
        matches!(self.stage, Stage::PostedLate | Stage::Dismissed { posted_late: true })
    }

    /// Open, and not one that only a dismissal can close.
    pub fn can_be_retried(&self) -> bool {
        matches!(self.stage, Stage::Refused | Stage::Waiting(_)) && !self.refusal.code.is_disagreement()
    }

    /// Rewards and the wallet disagree.
    pub fn is_reconciliation_issue(&self) -> bool {
        self.is_open() && (!self.can_be_retried() || self.is_waiting() && self.raised_at.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Code, Key, OperationKind};

    type Transition = fn(&mut Status) -> bool;

    const WAIT: Transition = |it| {
        let source = Key::new(OperationKind::CommissionCredit, Uuid::max());
        it.refuse_again(Code::SourceNotPosted.because(""), Some(Awaited::Source(source)))
    };
    const CONFLICT: Transition = |it| it.refuse_again(Code::DuplicateConflict.because(""), None);
    const RAISE: Transition = |it| it.raise(Timestamp::EPOCH);
    const DISMISS: Transition =
        |it| it.dismiss(&Dismissal { at: Timestamp::EPOCH, by: Attribution::new("a", "b").unwrap() });
    const RESOLVE: Transition = Status::resolve;
    const POST: Transition = Status::key_posted;
    const SETTLE: Transition = Status::settle;
    const UNSETTLE: Transition = Status::unsettle;
    const REOPEN: Transition = Status::reopen;

    fn after(history: &[Transition]) -> Status {
        let mut status = Status::new(Code::Malformed.because(""));
        history.iter().for_each(|transition| assert!(transition(&mut status)));
        status
    }

    #[test]
    fn every_transition_from_every_stage() {
        let transitions = [WAIT, RESOLVE, POST, SETTLE, UNSETTLE, DISMISS, REOPEN];
        // A dash: it does not apply.
        let table: [(&[Transition], &str); 9] = [
            (&[], "waiting, resolved, resolved, settled, -, dismissed, -"),
            (&[WAIT], "-, resolved, resolved, settled, -, dismissed, -"),
            (&[WAIT, RAISE], "-, resolved, posted late, settled, -, dismissed, -"),
            (&[WAIT, RAISE, POST], "-, -, -, settled, -, dismissed, -"),
            (&[CONFLICT], "-, -, -, settled, -, dismissed, -"),
            (&[RESOLVE], "-, -, -, -, -, -, -"),
            (&[WAIT, SETTLE], "-, -, -, -, open, -, -"),
            (&[WAIT, DISMISS], "-, -, -, -, -, -, open"),
            (&[WAIT, RAISE, POST, DISMISS], "-, -, -, -, -, -, posted late"),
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
        let table: [(&[Transition], bool); 6] = [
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
        let renewed = after(&[RAISE, DISMISS, REOPEN]).renewed(Code::SumMismatch.because(""));
        assert_eq!((renewed.raised_at(), renewed.dismissal().is_some()), (None, true));
    }
}
