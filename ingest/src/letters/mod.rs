//! Dead letters: refused operations, kept with their messages until they are resolved or dismissed.

mod accepted;
mod actions;
mod fingerprint;
mod query;
mod shapes;
pub(crate) mod table;

use std::sync::Arc;

use uuid::Uuid;
use wallet_domain::{Awaited, Draft, Key, Operation, OperationKind, Origin, Refusal, Timestamp, named_enum};

pub(crate) use self::fingerprint::Fingerprint;
pub use self::{
    actions::{Attribution, Retried},
    query::{Group, LetterFilter, Listing, by_ids, count_open, summary},
    table::{concerns_of, message_of},
};
use crate::Topic;

named_enum! {
    pub enum State {
        Open = "open",
        Resolved = "resolved",
        /// A manual adjustment has taken its place.
        Settled = "settled",
        Dismissed = "dismissed",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Letter {
    /// Letters are numbered in the order in which they were made.
    pub id: i64,
    pub topic: Topic,
    pub source_id: Option<Uuid>,
    pub holders: Vec<Uuid>,
    /// The item's place in its payout order.
    pub item: Option<i64>,
    pub origin: Arc<Origin>,
    pub made_at: Timestamp,
    /// What its message says, if that can be read.
    pub occurred_at: Option<Timestamp>,
    pub refusal: Refusal,
    pub state: State,
    /// It posted after it had been raised, perhaps on another deal's money, so a person must look.
    pub posted_late: bool,
    pub raised_at: Option<Timestamp>,
    /// The latest, which stays on record if the letter is reopened.
    pub dismissal: Option<Dismissal>,
    pub(crate) subject: Uuid,
    pub(crate) key_kind: Option<OperationKind>,
    pub(crate) fingerprint: Fingerprint,
    pub message_hash: [u8; 32],
    /// Kept if it passed every check that needs only the message, so that a retry need not read the message again.
    pub(crate) operation: Option<Box<Operation>>,
    /// The journal's head when the letter was made.
    pub made_after: i64,
    pub(crate) wait: Option<Wait>,
    pub(crate) copied_at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dismissal {
    pub at: Timestamp,
    pub by: Attribution,
}

/// An account's id and the kopecks that it must have, or a fact's id and zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait {
    pub on: Uuid,
    pub amount: i64,
}

impl From<Awaited> for Wait {
    fn from(awaited: Awaited) -> Self {
        match awaited {
            Awaited::Funds(account, amount) => Self { on: account.id(), amount: amount.kopecks().0 },
            Awaited::Source(key) => Self { on: key.fact_id(), amount: 0 },
        }
    }
}

impl Letter {
    pub fn key(&self) -> Option<Key> {
        self.key_kind.map(|kind| Key::new(kind, self.subject))
    }

    /// What it would post.
    pub fn draft(&self) -> Option<&Draft> {
        self.operation.as_deref()?.draft()
    }

    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    /// The wallet will retry it by itself.
    pub fn is_waiting(&self) -> bool {
        self.wait.is_some()
    }

    /// Open, and not one that only a dismissal can close.
    pub fn can_be_retried(&self) -> bool {
        self.is_open() && !self.posted_late && !self.refusal.code.is_disagreement()
    }

    /// Rewards and the wallet disagree.
    pub fn is_reconciliation_issue(&self) -> bool {
        self.is_open() && (!self.can_be_retried() || self.is_waiting() && self.raised_at.is_some())
    }

    /// Its state, and what kind of open letter it is.
    pub fn standing(&self) -> &'static str {
        match self.state {
            State::Open if self.posted_late => "posted late",
            State::Open if self.is_waiting() => "waiting",
            State::Open | State::Resolved | State::Settled | State::Dismissed => self.state.name(),
        }
    }

    pub(crate) fn close(&mut self, state: State) {
        (self.state, self.wait) = (state, None);
    }
}
