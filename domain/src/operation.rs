use uuid::Uuid;

use crate::{Account, Amount, Draft, Key, Kopecks, OperationKind, Refusal, Stated, Timestamp};

/// A message, or one item of a payout order, after every check that needs only the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A commission, a payout item, an approved referral or a manual adjustment.
    Post(Draft),
    /// A new split of a posted commission between its agency and its agent.
    Resplit(Draft, Claim),
    /// Takes back a part of a posted commission, or a referral.
    Compensate(Draft),
    /// Gives back a payout or a compensation, which occurred at that time.
    Undo(Draft, Timestamp),
    /// Mirrors a posted fact.
    Reverse {
        original: Key,
        occurred_at: Timestamp,
    },
    /// Moves nothing, but must name the amount that was credited. Until then an unreadable amount does not matter.
    ReferralPaid {
        credit: Key,
        amount: Stated<Kopecks>,
    },
    /// The key, where there is one, still makes this a duplicate of a posted fact.
    Invalid {
        key: Option<Key>,
        refusal: Refusal,
    },
    /// It moves nothing, and so contradicts a settlement of its key.
    Zero(Key),
    Ignore,
}

/// An operation, with what tells it apart from the others of its message.
#[derive(Debug)]
pub struct Item {
    /// Its place in a payout order.
    pub index: Option<i64>,
    /// The item's id, else the message's.
    pub source_id: Option<Uuid>,
    pub operation: Operation,
    /// The users and companies that it names, as far as they can be read.
    pub holders: Vec<Uuid>,
}

impl Item {
    /// `named` finds the holders of an operation that has no accounts to tell them by.
    pub fn new(
        source_id: Option<Uuid>,
        key: Option<Key>,
        checked: Result<Operation, Refusal>,
        named: impl FnOnce() -> Vec<Uuid>,
    ) -> Self {
        let operation = checked.unwrap_or_else(|refusal| Operation::Invalid { key, refusal });
        let holders = match operation.draft() {
            Some(draft) => {
                let entries = draft.transaction.entries().iter().filter_map(|entry| entry.account.holder());
                entries.chain(draft.concerns.agency).chain(draft.concerns.agent).collect()
            }
            None => named(),
        };
        Self { index: None, source_id, operation, holders }
    }
}

/// What a re-split says about the commission that it amends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub accrual: Uuid,
    pub agency: Uuid,
    pub agent: Uuid,
    pub total: Kopecks,
    pub platform_share: Kopecks,
    /// A letter does not keep it, and is read from its message again before it posts.
    pub previous_agent_share: Option<Kopecks>,
}

impl Claim {
    pub fn commission(&self) -> Key {
        Key::new(OperationKind::CommissionCredit, self.accrual)
    }
}

/// What has to happen before a waiting operation can post.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    Funds(Account, Amount),
    Source(Key),
    /// A commission, by its id, is split so that the agent has this much.
    Split(Uuid, Kopecks),
}

impl Operation {
    /// The key that this would post.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Post(draft) | Self::Resplit(draft, _) | Self::Compensate(draft) | Self::Undo(draft, _) => {
                Some(draft.key)
            }
            Self::Reverse { original, .. } => Some(original.correction()),
            Self::Invalid { key, .. } => *key,
            Self::Zero(key) => Some(*key),
            Self::ReferralPaid { .. } | Self::Ignore => None,
        }
    }

    /// The key of the earlier fact that this depends on.
    pub fn source(&self) -> Option<Key> {
        match self {
            Self::Resplit(_, claim) => Some(claim.commission()),
            Self::Compensate(draft) | Self::Undo(draft, _) => draft.source(),
            Self::Reverse { original: key, .. } | Self::ReferralPaid { credit: key, .. } => Some(*key),
            Self::Post(_) | Self::Invalid { .. } | Self::Zero(_) | Self::Ignore => None,
        }
    }

    /// The commission that this re-splits.
    pub fn resplit_of(&self) -> Option<Uuid> {
        if let Self::Resplit(_, claim) = self { Some(claim.accrual) } else { None }
    }

    /// The order that it pays an item of.
    pub fn paid_order(&self) -> Option<Uuid> {
        self.draft().filter(|draft| draft.key.kind == OperationKind::PayoutDebit)?.concerns.payout_order
    }

    pub fn draft(&self) -> Option<&Draft> {
        match self {
            Self::Post(draft) | Self::Resplit(draft, _) | Self::Compensate(draft) | Self::Undo(draft, _) => Some(draft),
            Self::Reverse { .. } | Self::ReferralPaid { .. } | Self::Invalid { .. } | Self::Zero(_) | Self::Ignore => {
                None
            }
        }
    }
}
