use borsh::BorshSerialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;
use wallet_domain::{Claim, Draft, Operation};
use wallet_events::Message;
use wallet_journal::stored::to_bytes;

/// What makes two refusals the same letter. It is stored, so what goes into it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(pub Uuid);

impl Fingerprint {
    pub fn of_bytes(message: &Message, item: Option<i64>) -> Self {
        Self::of(&("bytes", message.hash(), item))
    }

    /// What an operation means, however it was spelled. `None` if it is too broken to mean anything.
    pub fn of_meaning(operation: &Operation) -> Option<Self> {
        let without_split = Self::without_previous_split(operation)?;
        if let Operation::Resplit(_, Claim { previous_agent_share: Some(share), .. }) = operation {
            return Some(Self::of(&(without_split.0.as_bytes(), share.0)));
        }
        Some(without_split)
    }

    /// Today's, and then the one that an older letter may have.
    pub fn of_meanings(operation: &Operation) -> impl Iterator<Item = Self> {
        let older = operation.resplit_of().and_then(|_| Self::without_previous_split(operation));
        Self::of_meaning(operation).into_iter().chain(older)
    }

    /// Format 1 knew a re-split by this.
    fn without_previous_split(operation: &Operation) -> Option<Self> {
        let money = |draft: &Draft| {
            let entries = draft.transaction.entries().iter().map(|entry| (entry.account.to_string(), entry.change().0));
            (draft.key.to_string(), entries.collect::<Vec<_>>())
        };
        match operation {
            Operation::Post(draft) | Operation::Compensate(draft) | Operation::Undo(draft, _) => {
                Some(Self::of(&("post", money(draft))))
            }
            Operation::Resplit(draft, claim) => Some(Self::of(&(
                "resplit",
                money(draft),
                claim.accrual.as_bytes(),
                claim.total.0,
                claim.platform_share.0,
            ))),
            Operation::Reverse { original, .. } => Some(Self::of(&("reverse", original.to_string()))),
            Operation::ReferralPaid { credit, amount: Ok(paid) } => {
                Some(Self::of(&("paid", credit.to_string(), paid.0)))
            }
            Operation::ReferralPaid { amount: Err(_), .. }
            | Operation::Invalid { .. }
            | Operation::Zero(_)
            | Operation::Ignore => None,
        }
    }

    fn of(parts: &impl BorshSerialize) -> Self {
        let hash = Sha256::digest(to_bytes(parts));
        Self(Uuid::from_bytes(std::array::from_fn(|index| hash[index])))
    }
}
