//! Taking in a new fact, and what that does to the letters of its key.

use std::sync::Arc;

use kernel_store::{Result, StoreError};
use wallet_domain::{Decision, Direction, Draft, Fact, Key, Origin, letter::Status, rules};

use super::{Batch, Trigger};
use crate::letters::Letter;

impl Batch<'_> {
    /// Posts a draft that the rules allowed, then every waiting letter that fits after it. Returns its position.
    pub async fn post(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<i64> {
        let settles = draft.concerns.settles;
        // Before the fact is taken in, or the store's older word on the key would overrule it.
        self.load_keys(settles.into_iter().collect()).await?;
        let position = self.record(draft, origin)?;
        if let Some(settled) = settles {
            self.follow_settlement(settled).await?;
        }
        self.wake().await?;
        Ok(position)
    }

    pub(super) fn record(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<i64> {
        let (key, position) = (draft.key, self.head_position() + 1);
        let booked = self.ledger.record(Fact::new(draft, Arc::clone(origin), position, self.now));
        let booked = booked.map_err(|overflow| StoreError::Unreadable(overflow.to_string()))?;
        if !self.queues.is_idle() {
            let credits = booked.lines.iter().map(|line| line.entry).filter(|e| e.direction == Direction::Credit);
            self.triggers.extend(credits.map(|entry| Trigger::Credited(entry.account)));
            self.triggers.extend(self.queues.source_wait(key).map(Trigger::Posted));
        }
        self.facts.push(booked);
        self.follow_posting(key);
        Ok(position)
    }

    /// Each letter of a key that has just been posted is now a duplicate of that fact, or in conflict with it.
    fn follow_posting(&mut self, key: Key) {
        let open = self.letters.of_key(key).filter(|letter| letter.status.can_be_retried());
        let decide = |letter: &Letter| Some(rules::decide(&self.ledger, letter.operation.as_deref()?));
        for (id, decision) in open.map(|letter| (letter.id, decide(letter))).collect::<Vec<_>>() {
            if let Some(Decision::Refuse(conflict)) = decision {
                self.refuse_again(id, conflict, None);
            } else {
                self.letters.change(id, Status::key_posted);
            }
        }
    }

    /// Manual adjustments close the letters of the key that they settle. Reversing the last opens them again.
    async fn follow_settlement(&mut self, key: Key) -> Result<()> {
        let transition = if self.ledger.is_settled(key) { Status::settle } else { Status::unsettle };
        let mut ids: Vec<_> = self.letters.of_key(key).map(|letter| letter.id).collect();
        ids.sort_unstable();
        ids.retain(|id| self.letters.change(*id, transition));
        for id in ids {
            self.retry(id, key.source).await?;
        }
        Ok(())
    }
}
