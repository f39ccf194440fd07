use borsh::BorshSerialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;
use wallet_domain::{Draft, Operation};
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
        let money = |draft: &Draft| {
            let entries = draft.transaction.entries().iter().map(|entry| (entry.account.to_string(), entry.change().0));
            (draft.key.to_string(), entries.collect::<Vec<_>>())
        };
        match operation {
            Operation::Post(draft) => Some(Self::of(&("post", money(draft)))),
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
            Operation::ReferralPaid { amount: Err(_), .. } | Operation::Invalid { .. } | Operation::Ignore => None,
        }
    }

    fn of(parts: &impl BorshSerialize) -> Self {
        let hash = Sha256::digest(to_bytes(parts));
        Self(Uuid::from_bytes(std::array::from_fn(|index| hash[index])))
    }
}
