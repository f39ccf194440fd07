//! Letters that wait for a credit or a fact, and post by themselves when it comes.

use std::sync::Arc;

use kernel_store::Result;
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Awaited, Code, Decision, Refusal,
    letter::{Status, Wait},
    verdict::{self, Precedents},
};

use super::{Batch, Trigger};
use crate::letters::waiters::{self, Waiter};

impl Batch {
    /// Brings an open letter's cause up to date, and queues it if it waits.
    pub(super) fn refuse_again(&mut self, id: i64, refusal: Refusal, awaited: Option<Awaited>) {
        if self.letters.change(id, |status| status.refuse_again(refusal, awaited))
            && let Some(letter) = self.letters.get(id)
            && let Some(Wait { on, amount }) = letter.status.wait()
        {
            self.queues.insert(on, Waiter { letter: id, amount, subject: letter.subject });
        }
    }

    /// Retries waiting letters, oldest first, until none fits.
    pub(super) async fn wake(&mut self) -> Result<()> {
        while !self.triggers.is_empty() {
            let mut oldest: Option<(Uuid, Waiter)> = None;
            for trigger in std::mem::take(&mut self.triggers) {
                let limit = match trigger {
                    Trigger::Credited(account) if account.may_be_negative() => continue,
                    Trigger::Credited(account) => self.funds(account),
                    Trigger::Posted(source) => source,
                };
                self.queues.load(&mut self.tx, [limit]).await?;
                let Some(waiter) = self.queues.oldest_covered(limit) else { continue };
                if !self.triggers.contains(&trigger) {
                    self.triggers.push(trigger);
                }
                oldest = oldest.filter(|(_, older)| older.letter < waiter.letter).or(Some((limit.on, waiter)));
            }
            if let Some((on, waiter)) = oldest {
                self.queues.remove(on, waiter.letter);
                self.letters.load(&mut self.tx, vec![waiter.subject]).await?;
                let wait = Some(Wait { on, amount: waiter.amount });
                if self.letters.get(waiter.letter).is_some_and(|letter| letter.status.wait() == wait) {
                    self.retry(waiter.letter, waiter.subject).await?;
                }
            }
        }
        Ok(())
    }

    /// Decides again the operation that a letter keeps, if it keeps one.
    pub(super) async fn retry(&mut self, id: i64, subject: Uuid) -> Result<()> {
        self.load_letters(vec![(id, subject)]).await?;
        let Some(letter) = self.letters.sound(id).filter(|it| it.status.can_be_retried()) else { return Ok(()) };
        let origin = Arc::clone(&letter.origin);
        let Some(operation) = letter.operation.clone() else { return Ok(()) };
        let settled_unnamed_by = self.may_be_settled_unnamed(&operation, letter.item).await?;
        let precedents = Precedents { settled_unnamed_by, ..Precedents::default() };
        match verdict::decide(&self.ledger, &operation, &precedents) {
            // Only a letter of format 1 can be dated so.
            Decision::Post(draft) if draft.occurred_at.is_far_ahead_of(self.now) => {
                self.refuse_again(id, Code::Malformed.because(phrase!("it-is-dated-more-than-year")), None);
            }
            Decision::Post(draft) => _ = self.record_operation(draft, &operation, &origin)?,
            Decision::Refuse(refusal) => self.refuse_again(id, refusal, None),
            Decision::Wait(refusal, awaited) => self.refuse_again(id, refusal, Some(awaited)),
            Decision::Duplicate | Decision::Ignore => _ = self.letters.change(id, Status::resolve),
        }
        Ok(())
    }

    pub(crate) async fn wake_overlooked(&mut self) -> Result<()> {
        for (id, subject) in waiters::covered(&mut self.tx).await? {
            self.retry(id, subject).await?;
            self.wake().await?;
        }
        Ok(())
    }
}
