//! Adjustments made by hand. One that is refused is an error to its caller, never a dead letter.

use std::sync::Arc;

use kernel_store::{Result, StoreError};
use uuid::Uuid;
use wallet_domain::{
    Attribution, Key, Operation, OperationKind, Refusal, Timestamp,
    rules::{
        adjustment::{Adjustment, Manual, NamedLetter},
        reversal,
    },
};
use wallet_journal as journal;

use crate::{Reader, Writer, batch::Batch, letters};

#[derive(Clone, Copy, Debug)]
pub struct Adjusted {
    pub key: Key,
    pub position: i64,
    /// `false` if it had been posted before.
    pub is_new: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ManualError {
    /// With the adjustment's place among those given.
    #[error("{1}")]
    Refused(usize, Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Writer {
    /// Posts all of them, in their order, or none. Also returns how many waiting letters they let through.
    pub async fn adjust(
        &mut self,
        adjustments: &[Adjustment],
        reader: Reader,
        dry_run: bool,
    ) -> Result<(Vec<Adjusted>, usize), ManualError> {
        let mut batch = self.begin().await?;
        let head = batch.head_position();
        let last = journal::fact_at(&mut batch.tx, head).await?;
        let currency = reader.currency.id.or(last.and_then(|record| record.fact.concerns.currency));
        let mut operations = Vec::new();
        for (index, adjustment) in adjustments.iter().enumerate() {
            let letter = named_letter(&mut batch, adjustment).await?;
            let draft = adjustment.draft(&batch.ledger, letter.as_ref(), currency, batch.now);
            operations.push(Operation::Post(draft.map_err(|refusal| ManualError::Refused(index, refusal))?));
        }
        batch.load(&operations.iter().collect::<Vec<_>>()).await?;

        let mut adjusted = Vec::new();
        let drafts = operations.iter().filter_map(Operation::draft);
        for (index, (adjustment, draft)) in adjustments.iter().zip(drafts).enumerate() {
            let decided = adjustment.decide(&batch.ledger, draft);
            let decided = decided.map_err(|refusal| ManualError::Refused(index, refusal))?;
            adjusted.push(carry_out(&mut batch, decided, &adjustment.by).await?);
        }
        let woken = batch.facts_posted() - adjusted.iter().filter(|it| it.is_new).count();
        if !dry_run {
            self.commit(batch).await?;
        }
        Ok((adjusted, woken))
    }

    /// Undoes the manual adjustment with this id, once.
    pub async fn reverse(
        &mut self,
        id: Uuid,
        by: &Attribution,
        occurred_at: Option<Timestamp>,
    ) -> Result<Adjusted, ManualError> {
        let mut batch = self.begin().await?;
        let original = Key::new(OperationKind::Adjustment, id);
        batch.load(&[&Operation::Reverse { original, occurred_at: batch.now }]).await?;
        let decided = reversal::by_hand(&batch.ledger, id, occurred_at, batch.now);
        let adjusted = carry_out(&mut batch, decided.map_err(|refusal| ManualError::Refused(0, refusal))?, by).await?;
        self.commit(batch).await?;
        Ok(adjusted)
    }
}

/// The letter that an adjustment settles, if it names one and there is such a letter.
async fn named_letter(batch: &mut Batch<'_>, adjustment: &Adjustment) -> Result<Option<NamedLetter>> {
    let Some(id) = adjustment.settles else { return Ok(None) };
    let Some(letter) = letters::by_ids(&mut batch.tx, &[id]).await?.pop() else { return Ok(None) };
    batch.load_keys(letter.key().into_iter().chain([adjustment.key()]).collect()).await?;
    if letter.draft().is_some_and(|draft| adjustment.opposes(draft)) {
        tracing::warn!("this moves money the other way than letter {id} would, and that letter will not post");
    }
    let concerns = letters::concerns_of(&mut batch.tx, &letter).await?;
    Ok(Some(NamedLetter { key: letter.key(), status: letter.status, concerns }))
}

async fn carry_out(batch: &mut Batch<'_>, decided: Manual, by: &Attribution) -> Result<Adjusted> {
    Ok(match decided {
        Manual::Post(draft) => {
            Adjusted { key: draft.key, position: batch.post(draft, &Arc::new(by.into())).await?, is_new: true }
        }
        Manual::PostedBefore { key, position } => Adjusted { key, position, is_new: false },
    })
}
