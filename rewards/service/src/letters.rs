//! A refused message is a letter, which stays open until the same message passes or a person dismisses it.

use std::collections::HashMap;

use kernel_store::{Database, Locked, StoreError};
use rewards_domain::{Code, Refusal, given};
use rewards_messages::{Delivery, Message};
use rewards_storage::letters::{self, Letter, LetterStatus, Refused};

use crate::{Result, Service};

/// Brings the letters in line with what became of a batch. Gives each message's open letter, and whether that is new.
pub(crate) async fn follow(
    tx: &mut Locked,
    batch: &[&Delivery],
    refusals: &[Option<Refusal>],
    actor: &str,
) -> Result<Vec<Option<(i64, bool)>>, StoreError> {
    let hashes: Vec<_> = batch.iter().map(|it| it.message.hash()).collect();
    let last: HashMap<_, _> = hashes.iter().enumerate().map(|(at, hash)| (hash, at)).collect();
    let before = letters::of_messages(tx, &hashes).await?;
    let (mut refused, mut resolved) = (Vec::new(), Vec::new());
    // A repeated message takes its place from its first copy and its outcome from its last, wherever a batch ends.
    let mut pending = last.clone();
    for (hash, at) in hashes.iter().filter_map(|hash| pending.remove_entry(hash)) {
        match (before.get(hash), &refusals[at]) {
            (Some(Letter { status: LetterStatus::Dismissed, .. }), _) => {}
            (Some(Letter { status: LetterStatus::Open, id, .. }), None) => resolved.push(*id),
            (Some(Letter { status: LetterStatus::Open, refusal: old, .. }), Some(refusal)) if old == refusal => {}
            (_, Some(refusal)) => refused.push(Refused {
                hash: hash.clone(),
                message: batch[at].message.clone(),
                refusal: refusal.clone(),
                refused_at: kernel_values::now(),
                status: LetterStatus::Open,
            }),
            (_, None) => {}
        }
    }
    letters::save(tx, &refused).await?;
    letters::close(tx, &resolved, LetterStatus::Resolved, actor, None).await?;
    let written = letters::of_messages(tx, &Vec::from_iter(refused.into_iter().map(|it| it.hash))).await?;
    let open = |(at, hash): (usize, &Vec<u8>)| {
        let letter = written.get(hash).or(before.get(hash)).filter(|it| it.status == LetterStatus::Open)?;
        refusals[last[hash]].as_ref().map(|_| (letter.id, written.contains_key(hash) && last[hash] == at))
    };
    Ok(hashes.iter().enumerate().map(open).collect())
}

impl Service {
    /// Reads an open letter's message again, by today's settings. Gives its refusal, if it still has one.
    pub async fn replay(&self, id: i64, actor: &str) -> Result<Option<Refusal>> {
        let mut tx = self.db.lock().await?;
        let delivery = open(&mut tx, id).await?.read(self.currency_id);
        let mut consumed = self.consume(&mut tx, &[&delivery], Some(actor)).await?;
        tx.commit().await?;
        consumed.announce();
        Ok(consumed.refusals.pop().flatten())
    }

    /// All of them, or none.
    pub async fn dismiss(&self, ids: &[i64], actor: &str, reason: &str) -> Result<()> {
        let (reason, mut tx) = (given::reason(Some(reason))?, self.db.lock().await?);
        for id in ids {
            open(&mut tx, *id).await?;
        }
        letters::close(&mut tx, ids, LetterStatus::Dismissed, actor, Some(&reason)).await?;
        Ok(tx.commit().await?)
    }
}

/// The message of an open letter.
pub async fn open(tx: &mut kernel_store::Snapshot, id: i64) -> Result<Message> {
    let found = letters::find(tx, id).await?;
    let (Letter { status, .. }, message) =
        found.ok_or_else(|| Code::NotFound.because(format_args!("there is no letter {id}")))?;
    Code::InvalidState.unless(status == LetterStatus::Open, format_args!("the letter {id} is {status}"))?;
    Ok(message)
}
