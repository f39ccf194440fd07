//! What people post by hand. One that is refused is an error to its caller, never a dead letter.

pub mod approvals;
mod facts;
mod shapes;
mod warnings;

use kernel_store::StoreError;
use wallet_domain::{
    Decision, Draft, Fact, Operation, Origin, Refusal,
    rules::{self, approval::Instruction, warnings::Warning},
};

use self::approvals::Request;
use crate::{Reader, Writer, letters::Letter};

/// What is known of the person who gives an instruction, beyond their name.
#[derive(Clone, Copy, Debug)]
pub struct Authority {
    /// A token has shown who they are. Nobody else can ask for an approval.
    pub is_proven: bool,
    /// They may close a letter by settling it, and open it again by reversing that.
    pub manages_letters: bool,
}

impl Authority {
    /// Whoever can run commands against the store.
    pub const OPERATOR: Self = Self { is_proven: false, manages_letters: true };
}

#[derive(Clone, Debug)]
pub struct Adjusted {
    pub draft: Draft,
    pub position: i64,
    /// `false` if it had been posted before.
    pub is_new: bool,
    pub warnings: Vec<Warning>,
}

/// What an instruction did, or would do if it were carried out now.
#[derive(Debug, Default)]
pub struct Answer {
    pub adjusted: Vec<Adjusted>,
    /// The letters that its adjustments name, as it leaves them.
    pub settled: Vec<Letter>,
    /// How many waiting letters it lets through.
    pub woken: usize,
    /// It is above the threshold, so nothing was done.
    pub needs_approval: bool,
    /// What asks for that approval. A dry run makes none.
    pub request: Option<Request>,
}

#[derive(Debug, thiserror::Error)]
pub enum ManualError {
    /// With the adjustment's place among those given.
    #[error("{1}")]
    Refused(usize, Refusal),
    #[error("{1}")]
    Forbidden(usize, String),
    #[error("a second person must approve this, so it takes a token to show who asks")]
    NeedsToken,
    #[error("there is no request {0}")]
    NoRequest(uuid::Uuid),
    #[error("the request has been {0}")]
    Decided(approvals::RequestState),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl ManualError {
    /// The place of the adjustment at fault.
    pub fn place(&self) -> Option<usize> {
        if let Self::Refused(place, _) | Self::Forbidden(place, _) = self { Some(*place) } else { None }
    }
}

type Result<T, E = ManualError> = std::result::Result<T, E>;

impl Writer {
    /// Posts another store's manual fact as it stands, asking nobody. It is only for a scratch store.
    pub async fn repeat_manual(&mut self, fact: &Fact) -> Result<()> {
        let (mut batch, operation) = (self.begin().await?, Operation::Post(fact.draft()));
        batch.load(&[&operation]).await?;
        match rules::decide(&batch.ledger, &operation) {
            Decision::Post(draft) => _ = batch.record_manual(draft, Origin::clone(&fact.origin), None).await?,
            Decision::Refuse(refusal) | Decision::Wait(refusal, _) => return Err(ManualError::Refused(0, refusal)),
            Decision::Duplicate | Decision::Ignore => {}
        }
        batch.follow_manual_facts().await?;
        Ok(self.commit(batch).await.map(drop)?)
    }

    /// Carries out all of it or none, or else makes it a request.
    pub async fn instruct(
        &mut self,
        instruction: &Instruction,
        authority: Authority,
        reader: Reader,
        dry_run: bool,
    ) -> Result<Answer> {
        let mut batch = self.begin().await?;
        let threshold = approvals::threshold(&mut batch.tx).await?;
        let mut answer = facts::carry_out(&mut batch, instruction, (authority, None), reader).await?;
        answer.needs_approval = match instruction {
            Instruction::SetThreshold { threshold: new, .. } => threshold.is_loosened_by(*new),
            Instruction::Adjust(_) | Instruction::Reverse { .. } => threshold
                .is_passed_by(answer.adjusted.iter().filter(|it| it.is_new).map(|it| it.draft.transaction.total())),
        };
        match (dry_run, answer.needs_approval) {
            (true, _) => {}
            (false, false) => _ = self.commit(batch).await?,
            (false, true) if !authority.is_proven => return Err(ManualError::NeedsToken),
            (false, true) => {
                // Nothing of the batch has been written.
                let mut tx = batch.tx;
                answer.request = Some(approvals::request(&mut tx, instruction).await?);
                tx.commit().await?;
            }
        }
        Ok(answer)
    }
}
