use std::sync::Arc;

use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Attribution, Draft, Item, Key, Operation, OperationKind, Origin, Refusal, Timestamp,
    letter::Status,
};
use wallet_events::Topic;
use wallet_journal::stored::Fault;

use super::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Letter {
    /// Letters are numbered in the order in which they were made.
    pub id: i64,
    pub status: Status,
    pub topic: Topic,
    pub source_id: Option<Uuid>,
    pub holders: Vec<Uuid>,
    /// The item's place in its payout order.
    pub item: Option<i64>,
    pub origin: Arc<Origin>,
    pub made_at: Timestamp,
    /// The journal's head when the letter was made.
    pub made_after: i64,
    /// What its message says, if that can be read.
    pub occurred_at: Option<Timestamp>,
    pub message_hash: [u8; 32],
    /// The text of the mapping that its message was read by.
    pub(crate) mapping: Option<Arc<str>>,
    /// What it is looked up by: its key's source, or else the best id that there is.
    pub subject: Uuid,
    pub(crate) key_kind: Option<OperationKind>,
    pub(crate) fingerprint: Fingerprint,
    /// Kept if it passed every check that needs only the message. It posts only once the message bears it out.
    pub(crate) operation: Option<Box<Operation>>,
    /// Why its row cannot be read whole. The fields at fault are blank.
    pub(crate) unreadable: Option<Fault>,
}

pub(crate) fn item_at(index: Option<i64>, items: &[Item]) -> Option<&Item> {
    let place = index.and_then(|index| usize::try_from(index).ok()).unwrap_or(0);
    items.get(place).filter(|item| item.index == index)
}

impl Letter {
    pub fn key(&self) -> Option<Key> {
        self.key_kind.map(|kind| Key::new(kind, self.subject))
    }

    /// What it would post.
    pub fn draft(&self) -> Option<&Draft> {
        self.operation.as_deref()?.draft()
    }

    pub fn refusal(&self) -> &Refusal {
        self.status.refusal()
    }

    /// Its own operation among those of its message, as that reads today.
    pub(crate) fn item_in<'a>(&self, items: &'a [Item]) -> Option<&'a Item> {
        item_at(self.item, items)
    }

    /// A person's action that has left it as it is now.
    pub(crate) fn action(&self, kind: ActionKind, by: &Attribution, at: Timestamp) -> Action {
        let (about, detail) = (Some(self.fingerprint.0), Some(self.status.state().name().into()));
        Action { letter: Some(self.id), about, detail, ..Action::new(kind, by, at) }
    }
}
