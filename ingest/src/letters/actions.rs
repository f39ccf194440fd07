//! What a person can do with a letter.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use wallet_journal::Result;

use super::{Dismissal, Letter, State, by_ids, message_of};
use crate::{Delivery, Writer, intake::BATCH_WEIGHT_MAX, wire::Reader};

/// Letters handled in one transaction.
const STEP_LETTERS: usize = 5_000;
const ATTRIBUTION_CHARS_MAX: usize = 1_000;

/// Who did something by hand, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribution {
    pub actor: String,
    pub reason: String,
}

impl Attribution {
    pub fn new(actor: &str, reason: &str) -> Result<Self, String> {
        let checked = |what: &str, text: &str| match text.trim() {
            "" => Err(format!("the {what} is empty")),
            text if text.contains('\0') => Err(format!("the {what} holds a NUL character")),
            text if text.chars().count() > ATTRIBUTION_CHARS_MAX => {
                Err(format!("the {what} is longer than {ATTRIBUTION_CHARS_MAX} characters"))
            }
            text => Ok(text.to_owned()),
        };
        Ok(Self { actor: checked("actor", actor)?, reason: checked("reason", reason)? })
    }
}

/// Letters, and their messages as they read today.
pub struct Retried {
    pub(crate) letters: Vec<Letter>,
    pub(crate) deliveries: HashMap<[u8; 32], Delivery>,
}

impl Writer {
    /// Reads each open letter's message again, with today's settings, and judges it afresh.
    pub async fn replay(&mut self, ids: &[i64], reader: Reader) -> Result<()> {
        self.retry(ids, reader, State::Open).await
    }

    /// Opens dismissed letters again, and retries them at once.
    pub async fn reopen(&mut self, ids: &[i64], reader: Reader) -> Result<()> {
        self.retry(ids, reader, State::Dismissed).await
    }

    async fn retry(&mut self, ids: &[i64], reader: Reader, expected: State) -> Result<()> {
        for ids in ids.chunks(STEP_LETTERS) {
            let mut pending = by_ids(&mut self.books().snapshot().await?, ids).await?.into_iter().peekable();
            while pending.peek().is_some() {
                let mut snapshot = self.books().snapshot().await?;
                let (mut batch, mut weight) = (Retried { letters: Vec::new(), deliveries: HashMap::default() }, 0);
                while let Some(letter) = pending
                    .next_if(|next| weight < BATCH_WEIGHT_MAX || batch.deliveries.contains_key(&next.message_hash))
                {
                    if let Entry::Vacant(unread) = batch.deliveries.entry(letter.message_hash) {
                        let delivery = reader.read(message_of(&mut snapshot, &letter).await?);
                        weight += delivery.weight();
                        unread.insert(delivery);
                    }
                    batch.letters.push(letter);
                }
                drop(snapshot);
                let mut desk = self.open_desk().await?;
                desk.retry(&batch, expected).await?;
                self.commit(desk).await?;
            }
        }
        Ok(())
    }

    /// Closes those of the letters that are open. A waiting letter is a good payout, so it is spared unless asked for.
    pub async fn dismiss(&mut self, ids: &[i64], by: &Attribution, waiting_too: bool) -> Result<()> {
        for ids in ids.chunks(STEP_LETTERS) {
            let mut desk = self.open_desk().await?;
            let dismissal = Dismissal { at: desk.now(), by: by.clone() };
            desk.edit_letters(ids, |letter| {
                if letter.is_open() && (waiting_too || !letter.is_waiting()) {
                    letter.close(State::Dismissed);
                    letter.dismissal = Some(dismissal.clone());
                }
            })
            .await?;
            self.commit(desk).await?;
        }
        Ok(())
    }
}
