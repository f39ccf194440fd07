//! Judging letters afresh from their messages, because a person has asked for it.

use foldhash::HashMap;
use kernel_store::Result;
use wallet_domain::{
    Item, Operation,
    letter::{State, Status},
};

use super::Batch;
use crate::{
    Delivery,
    letters::{self, Letter},
};

impl<'m> Batch<'m> {
    /// Takes those of the letters that are still in the `expected` state. `deliveries` are by their message's hash.
    pub async fn replay(
        &mut self,
        letters: &[Letter],
        deliveries: &'m HashMap<[u8; 32], Delivery>,
        expected: State,
    ) -> Result<()> {
        let replay = |letter: &Letter| {
            let delivery = &deliveries[&letter.message_hash];
            // A message that was refused whole may now have items, and then none of them is this letter's own.
            let own = letter.item_in(delivery);
            (letter.id, delivery, own.is_some(), own.map_or(delivery.items.as_slice(), std::slice::from_ref))
        };
        let replays: Vec<_> = letters.iter().map(replay).collect();
        let items = replays.iter().flat_map(|(_, delivery, _, items)| items.iter().map(move |item| (*delivery, item)));
        self.prepare(&items.collect::<Vec<_>>()).await?;
        self.letters.load(&mut self.tx, letters.iter().map(|letter| letter.subject).collect()).await?;

        for (id, delivery, is_own, items) in replays {
            if self.letters.get(id).is_none_or(|letter| letter.status.state() != expected) {
                continue;
            }
            self.letters.change(id, Status::reopen);
            let Some(letter) = self.letters.get(id).filter(|letter| letter.status.can_be_retried()) else { continue };
            // It passed once, so it is a setting that is wrong now. It must not stop a good payout from waiting.
            let is_invalid = |item: &Item| matches!(item.operation, Operation::Invalid { .. });
            if letter.operation.is_some() && items.iter().all(is_invalid) {
                self.retry(id, letter.subject).await?;
                self.wake().await?;
                continue;
            }
            if !is_own {
                self.letters.change(id, Status::resolve);
            }
            for item in items {
                self.judge(delivery, item, is_own.then_some(id)).await?;
            }
        }
        Ok(())
    }

    pub async fn change_letters(&mut self, ids: &[i64], transition: impl Fn(&mut Status) -> bool) -> Result<()> {
        let subjects = letters::by_ids(&mut self.tx, ids).await?.iter().map(|letter| letter.subject).collect();
        self.letters.load(&mut self.tx, subjects).await?;
        ids.iter().for_each(|id| _ = self.letters.change(*id, &transition));
        Ok(())
    }
}
