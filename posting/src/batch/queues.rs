//! Who waits for what: a few bytes for each waiting letter, so that a credit finds the oldest that it can cover.

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, Result};
use uuid::Uuid;
use wallet_domain::{Awaited, Key, OperationKind, letter::Wait};
use wallet_journal as journal;

use crate::letters::waiters::{self, Waiter};

/// A queue is searched block by block, and then within one block.
const BLOCK_WAITERS_MAX: usize = 256;
/// A shorter queue is read again when needed. A longer one is kept, or reading it for each batch would be quadratic.
const KEPT_WAITERS_MIN: usize = 16;

/// It may still list letters that no longer wait, but lacks none that it was asked to load.
#[derive(Debug, Default)]
pub(super) struct Queues {
    queues: HashMap<Uuid, Queue>,
    /// The store's stamp when this was last known to be true.
    stamp: Option<Uuid>,
    /// No letter in the store was waiting when the batch began.
    store_has_none: bool,
    /// The same, of letters that wait for a fact. Few do, so most facts need not be looked for.
    store_awaits_no_fact: bool,
    batch_awaits_a_fact: bool,
    changed: bool,
}

#[derive(Debug, Default)]
struct Queue {
    /// Every stored waiter for this much or less is here.
    loaded_up_to: Option<i64>,
    blocks: Vec<Block>,
}

#[derive(Debug)]
struct Block {
    least: i64,
    /// Oldest first, and never empty.
    waiters: Vec<Waiter>,
}

impl Queues {
    /// Forgets everything unless the store's stamp is as this writer left it, and says whether it is.
    pub async fn refresh(&mut self, tx: &mut ReadTx) -> Result<bool> {
        let stamp = journal::stamp(tx).await?;
        self.store_has_none = !waiters::any(tx).await?;
        self.store_awaits_no_fact = self.store_has_none || !waiters::any_for_a_fact(tx).await?;
        let is_as_left = stamp == self.stamp;
        if self.store_has_none || !is_as_left {
            self.queues.clear();
        }
        (self.stamp, self.changed, self.batch_awaits_a_fact) = (stamp, false, false);
        Ok(is_as_left)
    }

    pub async fn save(&mut self, tx: &mut Locked) -> Result<()> {
        self.queues
            .retain(|_, queue| queue.blocks.iter().map(|block| block.waiters.len()).sum::<usize>() >= KEPT_WAITERS_MIN);
        if self.changed {
            self.stamp = Some(journal::renew_stamp(tx).await?);
        }
        Ok(())
    }

    /// Nothing waits, here or in the store.
    pub fn is_idle(&self) -> bool {
        self.store_has_none && self.queues.is_empty()
    }

    /// What a letter that amends this key's fact waits for, if any may.
    pub fn source_wait(&self, key: Key) -> Option<Wait> {
        let can_be_amended = matches!(key.kind, OperationKind::CommissionCredit | OperationKind::ReferralCredit);
        (can_be_amended && self.awaits_a_fact()).then(|| Awaited::Source(key).into())
    }

    /// Some letter may wait for a fact or a split.
    pub fn awaits_a_fact(&self) -> bool {
        self.batch_awaits_a_fact || !self.store_awaits_no_fact
    }

    /// Reads the stored waiters that each of these sums could cover.
    pub async fn load(&mut self, tx: &mut ReadTx, limits: impl IntoIterator<Item = Wait>) -> Result<()> {
        if self.store_has_none {
            return Ok(());
        }
        let mut ranges = Vec::new();
        for Wait { on, amount } in limits {
            if amount == 0 && self.store_awaits_no_fact {
                continue;
            }
            let loaded = &mut self.queues.entry(on).or_default().loaded_up_to;
            if *loaded < Some(amount) {
                // At least double, or a balance that creeps up would ask the store at every credit.
                let up_to = amount.max(loaded.unwrap_or(0).saturating_mul(2));
                ranges.push((on, loaded.replace(up_to).unwrap_or(-1), up_to));
            }
        }
        for (on, waiter) in waiters::within(tx, ranges).await? {
            self.queues.entry(on).or_default().insert(waiter);
        }
        Ok(())
    }

    pub fn insert(&mut self, on: Uuid, waiter: Waiter) {
        self.changed = true;
        self.batch_awaits_a_fact |= waiter.amount == 0;
        let loaded_up_to = self.store_has_none.then_some(i64::MAX);
        self.queues.entry(on).or_insert(Queue { loaded_up_to, blocks: Vec::new() }).insert(waiter);
    }

    pub fn oldest_covered(&self, limit: Wait) -> Option<Waiter> {
        self.queues.get(&limit.on)?.oldest_covered(limit.amount)
    }

    pub fn remove(&mut self, on: Uuid, letter: i64) {
        self.changed = true;
        if let Some(queue) = self.queues.get_mut(&on) {
            queue.remove(letter);
        }
    }

    /// Whom these changes to an account's balance would wake, if nothing else happened.
    pub fn foresee(&mut self, on: Uuid, mut balance: i64, changes: &[i64]) -> Vec<Waiter> {
        let Some(queue) = self.queues.get_mut(&on) else { return Vec::new() };
        let mut woken = Vec::new();
        for change in changes {
            balance = Some(balance.saturating_add(*change)).filter(|after| *after >= 0).unwrap_or(balance);
            while let Some(waiter) = queue.oldest_covered(balance) {
                queue.remove(waiter.letter);
                balance -= waiter.amount;
                woken.push(waiter);
            }
        }
        woken.iter().for_each(|waiter| queue.insert(*waiter));
        woken
    }
}

impl Queue {
    fn oldest_covered(&self, limit: i64) -> Option<Waiter> {
        let block = self.blocks.iter().find(|block| block.least <= limit)?;
        block.waiters.iter().find(|waiter| waiter.amount <= limit).copied()
    }

    /// The block where the letter belongs, and its place there or the place that it would take.
    fn find(&self, letter: i64) -> Option<(usize, Result<usize, usize>)> {
        let at = self.blocks.partition_point(|block| block.waiters[0].letter <= letter).saturating_sub(1);
        Some((at, self.blocks.get(at)?.waiters.binary_search_by_key(&letter, |waiter| waiter.letter)))
    }

    fn insert(&mut self, waiter: Waiter) {
        let Some((at, place)) = self.find(waiter.letter) else { return self.blocks.push(Block::new(vec![waiter])) };
        let Err(place) = place else { return };
        let block = &mut self.blocks[at];
        block.waiters.insert(place, waiter);
        block.least = block.least.min(waiter.amount);
        if block.waiters.len() > BLOCK_WAITERS_MAX {
            let halves = block.waiters.chunks(BLOCK_WAITERS_MAX / 2 + 1).map(|half| Block::new(half.to_vec()));
            let halves: Vec<_> = halves.collect();
            self.blocks.splice(at..=at, halves);
        }
    }

    fn remove(&mut self, letter: i64) {
        let Some((at, Ok(place))) = self.find(letter) else { return };
        let mut waiters = std::mem::take(&mut self.blocks[at].waiters);
        waiters.remove(place);
        self.blocks.splice(at..=at, (!waiters.is_empty()).then(|| Block::new(waiters)));
    }
}

impl Block {
    fn new(waiters: Vec<Waiter>) -> Self {
        Self { least: waiters.iter().map(|waiter| waiter.amount).min().unwrap_or(i64::MAX), waiters }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_queue_gives_the_oldest_waiter_that_fits() {
        let waiter = |letter: i64| Waiter { letter, amount: letter * 7919 % 1000, subject: Uuid::nil() };
        let mut queue = Queue::default();
        (0..3000).for_each(|step| queue.insert(waiter(step * 1237 % 3000)));
        let mut plain: Vec<_> = (0..3000).map(waiter).collect();
        for limit in (0..9000).map(|step| step * 31 % 1000) {
            let oldest = plain.iter().position(|waiter| waiter.amount <= limit).map(|at| plain.remove(at));
            assert_eq!(queue.oldest_covered(limit), oldest);
            oldest.inspect(|waiter| queue.remove(waiter.letter));
        }
        assert!(plain.len() < 30, "nearly all were taken");
    }
}
