//! Judging letters afresh from their messages, or dismissing them, because a person has asked for it.

use foldhash::HashMap;
use kernel_store::Result;
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution, Item, Operation,
    letter::{Dismissal, State, Status},
};

use super::Batch;
use crate::{
    Delivery,
    letters::{self, Fingerprint, Letter, PART_LETTERS, item_at},
};

/// As much of a letter as finds it and its operation. The batch reads the rest under the lock.
pub(crate) struct Replayed {
    pub id: i64,
    pub subject: Uuid,
    pub message_hash: [u8; 32],
    pub item: Option<i64>,
}

impl Batch {
    /// Takes those of the letters that are still in the `expected` state. `deliveries` are by their message's hash.
    pub(crate) async fn replay(
        &mut self,
        letters: &[Replayed],
        deliveries: &HashMap<[u8; 32], Delivery>,
        expected: State,
        by: &Attribution,
    ) -> Result<()> {
        let replay = |letter: &Replayed| {
            let delivery = &deliveries[&letter.message_hash];
            (letter.id, delivery, item_at(letter.item, &delivery.items))
        };
        let replays: Vec<_> = letters.iter().map(replay).collect();
        let all =
            replays.iter().flat_map(|&(_, delivery, own)| items(delivery, own).iter().map(move |it| (delivery, it)));
        self.prepare(&all.collect::<Vec<_>>()).await?;
        self.letters.load(&mut self.tx, letters.iter().map(|letter| letter.subject).collect()).await?;

        let is_expected = |id| self.letters.get(id).is_some_and(|letter| letter.status.state() == expected);
        let replays: Vec<_> = replays.into_iter().filter(|(id, ..)| is_expected(*id)).collect();
        let kind = if expected == State::Dismissed { ActionKind::Reopen } else { ActionKind::Replay };
        replays.iter().for_each(|(id, delivery, _)| self.letters.confirm(*id, delivery));
        self.letters.check(&mut self.tx, replays.iter().map(|(id, ..)| *id)).await?;
        for (id, delivery, own) in replays {
            let is_reopened = self.letters.change(id, Status::reopen);
            // While it was dismissed, it did not follow the settlement that it conflicts with.
            let key = self.letters.sound(id).filter(|it| is_reopened && it.operation.is_some()).and_then(Letter::key);
            if let Some(key) = key.filter(|key| self.ledger.settlement(*key).was_made())
                && self.letters.change(id, Status::reconsider)
            {
                self.retry(id, key.source).await?;
                self.wake().await?;
            } else {
                self.replay_one(id, delivery, own).await?;
            }
            self.actions.extend(self.letters.get(id).map(|letter| letter.action(kind, by, self.now)));
        }
        Ok(())
    }

    async fn replay_one(&mut self, id: i64, delivery: &Delivery, own: Option<&Item>) -> Result<()> {
        let Some(letter) = self.letters.get(id) else { return Ok(()) };
        let (subject, is_sound) = (letter.subject, self.letters.sound(id).is_some());
        let is_invalid = |item: &Item| matches!(item.operation, Operation::Invalid { .. });
        if letter.status.has_settlement() {
            return self.measure_settlements(subject).await;
        }
        if !letter.status.can_be_retried() {
            return Ok(());
        }
        // It passed once, so it is a setting that is wrong now. It must not stop a good payout from waiting.
        if is_sound && letter.operation.is_some() && items(delivery, own).iter().all(is_invalid) {
            self.retry(id, subject).await?;
            return self.wake().await;
        }
        // A damaged row is mended from its message, if that is still the letter's own.
        let can_post =
            delivery.message.hash() == letter.message_hash && (is_sound || is_known_by(letter, delivery, own));
        if !is_sound || !can_post {
            self.letters.set_aside(id, "it is not that of its message");
        }
        if !can_post {
            return Ok(());
        }
        if own.is_none() {
            self.letters.change(id, Status::resolve);
        }
        for item in items(delivery, own) {
            self.judge(delivery, item, own.map(|_| id)).await?;
        }
        Ok(())
    }

    /// A waiting letter is a good payout, so it is spared unless asked for.
    pub(crate) async fn dismiss(&mut self, ids: &[i64], by: &Attribution, waiting_too: bool) -> Result<()> {
        self.load_by_ids(ids).await?;
        let is_taken = |status: &Status| status.is_open() && (waiting_too || !status.is_waiting());
        let taken = ids.iter().filter(|id| self.letters.get(**id).is_some_and(|letter| is_taken(&letter.status)));
        let taken: Vec<_> = taken.copied().collect();
        // So that the record shows which of them were damaged.
        self.letters.check(&mut self.tx, taken.iter().copied()).await?;
        let dismissal = Dismissal { at: self.now, by: by.clone() };
        for id in taken {
            if self.letters.change(id, |status| status.dismiss(&dismissal)) {
                self.actions.extend(self.letters.get(id).map(|it| it.action(ActionKind::Dismiss, by, self.now)));
            }
        }
        Ok(())
    }

    pub(super) async fn load_by_ids(&mut self, ids: &[i64]) -> Result<()> {
        for part in ids.chunks(PART_LETTERS) {
            let letters = letters::by_ids(&mut self.tx, part).await?;
            self.letters.load(&mut self.tx, letters.iter().map(|letter| letter.subject).collect()).await?;
            letters.into_iter().for_each(|letter| self.letters.add_unfiled(letter));
        }
        Ok(())
    }
}

/// A message that was refused whole may now have items, and then none of them is its letter's own.
fn items<'m>(delivery: &'m Delivery, own: Option<&'m Item>) -> &'m [Item] {
    own.map_or(&delivery.items, std::slice::from_ref)
}

fn is_known_by(letter: &Letter, delivery: &Delivery, own: Option<&Item>) -> bool {
    let meanings = own.into_iter().flat_map(|item| Fingerprint::of_meanings(&item.operation));
    meanings.chain([Fingerprint::of_bytes(&delivery.message, letter.item)]).any(|print| print == letter.fingerprint)
}
