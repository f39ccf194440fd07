//! Taking in a new fact, and what that does to the letters of its key.

use std::sync::Arc;

use kernel_store::{Result, StoreError};
use wallet_domain::{
    Decision, Direction, Draft, Fact, Key, Operation, Origin,
    letter::Status,
    rules::{self, debts, undoing},
};

use super::{Batch, Trigger};
use crate::letters::Letter;

impl Batch {
    /// Posts a draft that the rules allowed, then every waiting letter that fits after it. Returns its position.
    pub(super) async fn post(&mut self, draft: Draft, operation: &Operation, origin: &Arc<Origin>) -> Result<i64> {
        let position = self.record_operation(draft, operation, origin)?;
        self.wake().await.map(|()| position)
    }

    /// With what it gives back, if that is not posted.
    pub(super) fn record_operation(
        &mut self,
        draft: Draft,
        operation: &Operation,
        origin: &Arc<Origin>,
    ) -> Result<i64> {
        let position = self.record(draft, origin)?;
        if let Some(original) = undoing::unposted_original(&self.ledger, operation) {
            self.record(original, origin)?;
        }
        Ok(position)
    }

    /// Between the debt transfers that it causes.
    pub(super) fn record(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<i64> {
        for transfer in debts::incurred_by(&self.ledger, &draft) {
            self.record_alone(transfer, origin)?;
        }
        let fact = self.record_alone(draft, origin)?;
        for transfer in debts::repaid_by(&self.ledger, &fact) {
            self.record_alone(transfer, origin)?;
        }
        Ok(fact.position)
    }

    fn record_alone(&mut self, draft: Draft, origin: &Arc<Origin>) -> Result<Arc<Fact>> {
        let (key, position, recorded_at) =
            (draft.key, self.head_position() + 1, self.now.max(self.appender.chain.recorded_at));
        let booked_on = self.ledger.closed.booking_day(draft.occurred_at);
        let booked =
            self.ledger.record(Fact { booked_on, ..Fact::new(draft, Arc::clone(origin), position, recorded_at) });
        let booked = booked.map_err(|overflow| StoreError::Unreadable(overflow.to_string()))?;
        if !self.queues.is_idle() {
            let credits = booked.lines.iter().map(|line| line.entry).filter(|e| e.direction == Direction::Credit);
            self.triggers.extend(credits.map(|entry| Trigger::Credited(entry.account)));
            let resplit = booked.fact.resplit_of().filter(|_| self.queues.awaits_a_fact());
            let split = resplit.and_then(|accrual| rules::resplit::split_now(&self.ledger, accrual));
            self.triggers.extend(
                self.queues.source_wait(booked.fact.counts_as()).or(split.map(Into::into)).map(Trigger::Posted),
            );
        }
        let order = booked.fact.concerns.payout_order;
        self.orders_to_measure.extend(order.filter(|order| self.letters.is_settled_in_part(*order)));
        let fact = Arc::clone(&booked.fact);
        self.facts.push(Arc::clone(&fact));
        self.unwritten.push(booked);
        self.follow_posting(key);
        Ok(fact)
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
}
