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
use crate::{Reader, Writer, batch::Batch, letters::Letter, log};

/// A request is stored and read whole, so it holds no more. Up to this many, none is written before all are decided,
/// because they may yet become a request.
const REQUEST_ADJUSTMENTS_MAX: usize = 20_000;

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
    #[error("a second person must approve this, and a request holds at most {REQUEST_ADJUSTMENTS_MAX} adjustments")]
    TooManyToRequest,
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
        match rules::adjustment::repeat(&batch.ledger, fact) {
            Decision::Post(draft) => {
                batch.record_manual(draft.clone(), Origin::clone(&fact.origin), None).await?;
                batch.follow_manual_facts(&[&draft]).await?;
            }
            Decision::Refuse(refusal) | Decision::Wait(refusal, _) => return Err(ManualError::Refused(0, refusal)),
            Decision::Duplicate | Decision::Ignore => {}
        }
        Ok(self.commit(batch).await.map(drop)?)
    }

    /// Carries out all of it or none, or else makes it a request.
    pub async fn instruct(
        &mut self,
        instruction: Instruction,
        authority: Authority,
        reader: Reader,
        dry_run: bool,
    ) -> Result<Answer> {
        let mut batch = self.begin().await?;
        let threshold = approvals::threshold(&mut batch.tx).await?;
        let is_too_many = matches!(&instruction, Instruction::Adjust(all) if all.len() > REQUEST_ADJUSTMENTS_MAX);
        let to_request = (!is_too_many).then(|| instruction.clone());
        let loosens =
            matches!(instruction, Instruction::SetThreshold { threshold: new, .. } if threshold.is_loosened_by(new));
        let mut answer = facts::carry_out(&mut batch, self.db(), instruction, (authority, None), reader).await?;
        let amounts = answer.adjusted.iter().filter(|it| it.is_new).map(|it| it.draft.transaction.total());
        answer.needs_approval = loosens || threshold.is_passed_by(amounts);
        match (answer.needs_approval, to_request) {
            (true, None) => return Err(ManualError::TooManyToRequest),
            _ if dry_run => {}
            (false, _) => self.commit_answer(batch, &answer).await?,
            (true, _) if !authority.is_proven => return Err(ManualError::NeedsToken),
            (true, Some(instruction)) => {
                // Nothing of the batch has been written.
                let mut tx = batch.tx;
                answer.request = Some(approvals::request(&mut tx, &instruction).await?);
                tx.commit().await?;
            }
        }
        Ok(answer)
    }

    /// The batch no longer holds the facts of the earlier parts, so those are logged from the answer.
    async fn commit_answer(&mut self, batch: Batch<'_>, answer: &Answer) -> Result<(), StoreError> {
        let written = batch.head_position() - batch.facts().len() as i64;
        let (open, last_part) = batch.write(self.db()).await?;
        self.commit_open(open).await?;
        for Adjusted { draft, position, .. } in answer.adjusted.iter().filter(|it| it.is_new && it.position <= written)
        {
            log::posted(draft.key, &draft.transaction, &draft.concerns, *position);
        }
        log::facts(&last_part.facts);
        Ok(())
    }
}
