//! The frozen shape of a letter's operation. A released variant is never edited: add another.

use borsh::{BorshDeserialize, BorshSerialize};
use uuid::Uuid;
use wallet_domain::{Claim, Draft, Kopecks, Operation};
use wallet_journal::stored::{DraftV1, Fault, KeyV1, from_bytes, time, to_bytes};

#[derive(BorshSerialize, BorshDeserialize)]
enum StoredOperation {
    PostV1(DraftV1),
    ResplitV1 { draft: DraftV1, accrual: [u8; 16], agency: [u8; 16], agent: [u8; 16], total: i64, platform_share: i64 },
    ReverseV1 { original: KeyV1, occurred_at: i64 },
    CompensateV3(DraftV1),
    UndoV3 { draft: DraftV1, original_at: i64 },
}

/// `None` for an operation that posts nothing.
pub(super) fn encode(operation: &Operation) -> Option<Vec<u8>> {
    let stored = |draft: &Draft| DraftV1::new(draft.key, draft.occurred_at, &draft.transaction, &draft.concerns);
    Some(to_bytes(&match operation {
        Operation::Post(draft) => StoredOperation::PostV1(stored(draft)),
        Operation::Compensate(draft) => StoredOperation::CompensateV3(stored(draft)),
        Operation::Undo(draft, at) => StoredOperation::UndoV3 { draft: stored(draft), original_at: at.micros() },
        Operation::Resplit(draft, claim) => StoredOperation::ResplitV1 {
            draft: stored(draft),
            accrual: claim.accrual.into_bytes(),
            agency: claim.agency.into_bytes(),
            agent: claim.agent.into_bytes(),
            total: claim.total.0,
            platform_share: claim.platform_share.0,
        },
        Operation::Reverse { original, occurred_at } => {
            StoredOperation::ReverseV1 { original: (*original).into(), occurred_at: occurred_at.micros() }
        }
        Operation::ReferralPaid { .. } | Operation::Invalid { .. } | Operation::Zero(_) | Operation::Ignore => {
            return None;
        }
    }))
}

pub(super) fn decode(bytes: &[u8]) -> Result<Operation, Fault> {
    Ok(match from_bytes(bytes)? {
        StoredOperation::PostV1(draft) => Operation::Post(draft.try_into()?),
        StoredOperation::CompensateV3(draft) => Operation::Compensate(draft.try_into()?),
        StoredOperation::UndoV3 { draft, original_at } => Operation::Undo(draft.try_into()?, time(original_at)?),
        StoredOperation::ResplitV1 { draft, accrual, agency, agent, total, platform_share } => {
            let [accrual, agency, agent] = [accrual, agency, agent].map(Uuid::from_bytes);
            let claim = Claim {
                accrual,
                agency,
                agent,
                total: Kopecks(total),
                platform_share: Kopecks(platform_share),
                previous_agent_share: None,
            };
            Operation::Resplit(draft.try_into()?, claim)
        }
        StoredOperation::ReverseV1 { original, occurred_at } => {
            Operation::Reverse { original: original.try_into()?, occurred_at: time(occurred_at)? }
        }
    })
}
