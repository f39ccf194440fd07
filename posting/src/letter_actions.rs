//! What a person can do with a letter.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use kernel_store::{ReadTx, Result};
use wallet_domain::{Action, ActionKind, Attribution, letter::State};

use crate::{
    Delivery, PART_WEIGHT_MAX, Reader, Writer,
    batch::Replayed,
    letters::{Letter, PART_LETTERS, by_ids, in_steps, message_of, verify},
};

/// Letters handled in one transaction, and then the rest of the last one's message.
const STEP_LETTERS: usize = 5_000;

impl Writer {
    /// Reads the message of each letter that is still open, or still dismissed, with today's settings, and judges it afresh.
    pub async fn replay(&mut self, ids: &[i64], expected: State, reader: Reader, by: &Attribution) -> Result<()> {
        let steps = in_steps(&mut self.db().begin_read().await?, ids, STEP_LETTERS).await?;
        for ids in &steps {
            let mut pending = ids.as_slice();
            while !pending.is_empty() {
                let (letters, deliveries) =
                    next_batch(&mut self.db().begin_read().await?, &mut pending, reader).await?;
                let mut batch = self.begin().await?;
                batch.replay(&letters, &deliveries, expected, by).await?;
                self.commit_and_log(batch).await?;
            }
        }
        Ok(())
    }

    /// Puts on record that letters which were deleted from the store are lost. Returns their numbers.
    pub async fn dismiss_deleted(&mut self, by: &Attribution) -> Result<Vec<i64>> {
        let mut batch = self.begin().await?;
        let (ids, dismissal) = (verify::deleted(&mut batch.tx).await?, Action::new(ActionKind::Dismiss, by, batch.now));
        let gone = Action { about: Some(verify::GONE), detail: Some("deleted".into()), ..dismissal };
        batch.actions.extend(ids.iter().map(|id| Action { letter: Some(*id), ..gone.clone() }));
        self.commit_and_log(batch).await.map(|_| ids)
    }

    /// Closes those of the letters that are open. Waiting ones are spared unless asked for.
    pub async fn dismiss(&mut self, ids: &[i64], by: &Attribution, waiting_too: bool) -> Result<()> {
        let steps = in_steps(&mut self.db().begin_read().await?, ids, STEP_LETTERS).await?;
        for ids in &steps {
            let mut batch = self.begin().await?;
            batch.dismiss(ids, by, waiting_too).await?;
            self.commit_and_log(batch).await?;
        }
        Ok(())
    }
}

/// Takes letters from the start of `pending`, which is in order, until their messages fill a batch.
async fn next_batch(
    tx: &mut ReadTx,
    pending: &mut &[i64],
    reader: Reader,
) -> Result<(Vec<Replayed>, HashMap<[u8; 32], Delivery>)> {
    let (mut letters, mut deliveries, mut weight) = (Vec::new(), HashMap::default(), 0);
    for part in pending.chunks(PART_LETTERS) {
        for letter @ Letter { id, subject, message_hash, item, .. } in by_ids(tx, part).await? {
            if let Entry::Vacant(unread) = deliveries.entry(message_hash) {
                if weight >= PART_WEIGHT_MAX {
                    *pending = &pending[pending.partition_point(|earlier| *earlier < id)..];
                    return Ok((letters, deliveries));
                }
                weight += unread.insert(reader.read(message_of(tx, &letter).await?)).weight();
            }
            letters.push(Replayed { id, subject, message_hash, item });
        }
    }
    *pending = &[];
    Ok((letters, deliveries))
}
