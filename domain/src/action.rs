//! What people do that posts no fact, and so is kept in a log of its own.

use uuid::Uuid;

use crate::{Attribution, Timestamp, named_enum};

named_enum! {
    pub enum ActionKind {
        Dismiss = "dismiss",
        Reopen = "reopen",
        Replay = "replay",
        Rewind = "rewind",
        /// Asks for a second person's approval.
        Request = "request",
        Approval = "approval",
        Decline = "decline",
        Withdraw = "withdraw",
        /// Sets the amount above which approvals are needed, or turns them off.
        RequireApprovals = "require-approvals",
        Close = "close",
        ReopenPeriod = "reopen-period",
        /// Changes or erases names. It says how many, and not which.
        Directory = "directory",
        /// Saves a bank's statement, or deletes what was saved of some days.
        BankSave = "bank-save",
        BankForget = "bank-forget",
        /// Matches lines or sets them aside, or takes that back.
        BankDecision = "bank-decision",
        BankUndo = "bank-undo",
        Seal = "seal",
        Export = "export",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub kind: ActionKind,
    pub at: Timestamp,
    pub actor: String,
    pub reason: String,
    pub letter: Option<i64>,
    /// The request's id, or the letter's fingerprint: another store may give its number to another letter.
    pub about: Option<Uuid>,
    /// The state that the letter was left in, what was requested, the threshold that was set, where a rewind led, or the
    /// day that was closed.
    pub detail: Option<String>,
}

impl Action {
    pub fn new(kind: ActionKind, by: &Attribution, at: Timestamp) -> Self {
        let Attribution { actor, reason } = by.clone();
        Self { kind, at, actor, reason, letter: None, about: None, detail: None }
    }

    pub fn by(&self) -> Attribution {
        Attribution { actor: self.actor.clone(), reason: self.reason.clone() }
    }
}
