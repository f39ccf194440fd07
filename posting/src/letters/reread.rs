//! Holding a letter against its message, and that against its hash.

use std::sync::Arc;

use foldhash::HashMap;
use kernel_store::{ReadTx, Result};
use uuid::Uuid;
use wallet_domain::{Item, Operation, rules::Currency};
use wallet_events::{Message, Topic};
use wallet_journal::stored::Fault;

use super::{Fingerprint, Letter, shapes, table::map_messages};

/// Whose messages are in memory at once.
const STEP_LETTERS: usize = 500;
const KEPT_MESSAGE_BYTES_MIN: usize = 16 << 10;
const KEPT_ITEMS_MAX: usize = 100_000;

/// The operation that the message gives, if the letter keeps one; or else how the letter is damaged.
pub(crate) type Verdict = Result<Option<Operation>, Fault>;

/// It keeps orders of several items, and any large message, or reading one for each of its items would be quadratic.
#[derive(Default)]
pub(crate) struct Rereader(HashMap<Reading, Reread>);

/// A message's hash, and the currency and mapping that its letter was made under. Today's settings may be others.
type Reading = ([u8; 32], Option<Uuid>, Option<Arc<str>>);

struct Reread {
    /// Only its hash is left.
    message: Message,
    /// Empty if the letter keeps no operation.
    items: Vec<Item>,
    is_large: bool,
}

fn reading(letter: &Letter) -> Reading {
    (letter.message_hash, letter.draft().and_then(|draft| draft.concerns.currency), letter.mapping.clone())
}

impl Rereader {
    /// One for each letter, in their order.
    pub async fn verdicts(&mut self, tx: &mut ReadTx, letters: &[&Letter]) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::with_capacity(letters.len());
        for step in letters.chunks(STEP_LETTERS) {
            let unread = step.iter().map(|letter| (reading(letter), *letter));
            let unread: HashMap<_, _> = unread.filter(|(reading, _)| !self.0.contains_key(reading)).collect();
            self.0.extend(read(tx, unread.into_values().collect()).await?);
            verdicts.extend(step.iter().map(|letter| verdict(letter, self.0.get(&reading(letter)))));
            let is_full = self.0.values().map(|it| it.items.len()).sum::<usize>() > KEPT_ITEMS_MAX;
            self.0.retain(|_, reread| (reread.is_large || reread.items.len() > 1) && !is_full);
        }
        Ok(verdicts)
    }
}

async fn read(tx: &mut ReadTx, letters: Vec<&Letter>) -> Result<Vec<(Reading, Reread)>> {
    let reread = |mut message: Message, letter: &Letter| {
        let is_needed = message.hash() == letter.message_hash && letter.operation.is_some();
        let event = is_needed.then(|| wallet_events::decode(&message).ok()).flatten();
        let items = event.map(|event| event.items(Currency { id: reading(letter).1 })).unwrap_or_default();
        let is_large = message.size() >= KEPT_MESSAGE_BYTES_MIN;
        (message.key, message.value) = (None, None);
        (reading(letter), Reread { message, items, is_large })
    };
    map_messages(tx, &letters, reread).await
}

fn verdict(letter: &Letter, reread: Option<&Reread>) -> Verdict {
    let Reread { message, items, .. } = reread.ok_or(letter.unreadable.unwrap_or("its message has been deleted"))?;
    held_against(letter, message, items)
}

/// `items` are what the message was read as.
pub(crate) fn held_against(letter: &Letter, message: &Message, items: &[Item]) -> Verdict {
    letter.unreadable.map_or(Ok(()), Err)?;
    if message.hash() != letter.message_hash {
        return Err("its message is not the one that arrived");
    }
    let Some(kept) = letter.operation.as_deref() else {
        // A referral that was paid at another amount is known by its meaning, and keeps no operation.
        let may_be_a_drift = letter.topic == Topic::Referrals && letter.key().is_none();
        let is_known_by_bytes = letter.fingerprint == Fingerprint::of_bytes(message, letter.item);
        return if is_known_by_bytes || may_be_a_drift { Ok(None) } else { Err("it is not that of its message") };
    };
    let is_its_own = |item: &&Item| {
        shapes::encode(&item.operation) == shapes::encode(kept)
            && item.operation.key() == letter.key()
            && Fingerprint::of_meanings(&item.operation).any(|print| print == letter.fingerprint)
    };
    let item = letter.item_in(items).filter(is_its_own).ok_or("its operation is not what its message says")?;
    Ok(Some(item.operation.clone()))
}
