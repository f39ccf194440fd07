//! Telling operators: each letter is raised once, and its message then copied once.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, Result, Rows, values};
use wallet_domain::Timestamp;

use super::{
    Letter,
    table::{COLUMNS, letter, update_status},
};

/// Which of the waiting letters have waited long enough. A reopened letter keeps its number, so the time counts too.
#[derive(Clone, Copy, Debug)]
pub struct Overdue {
    pub last_id: i64,
    pub made_by_micros: i64,
}

impl Overdue {
    pub const NONE: Self = Self { last_id: 0, made_by_micros: 0 };
    pub const ALL: Self = Self { last_id: i64::MAX, made_by_micros: i64::MAX };
}

pub async fn to_raise(tx: &mut ReadTx, overdue: Overdue, limit: usize) -> Result<Vec<Letter>> {
    // One that a fast clock has dated into the future must not wait for that day.
    let future = tx.now().await?.micros() + Timestamp::CLOCK_SKEW_MICROS;
    let sql = format!(
        "SELECT {COLUMNS} FROM dead_letters
         WHERE state = 'open' AND raised_at IS NULL
             AND (waits_for IS NULL OR id <= $1 AND (made_at <= $2 OR made_at > $3))
         ORDER BY id LIMIT {limit}"
    );
    tx.fetch(&sql, &values![overdue.last_id, overdue.made_by_micros, future], letter).await
}

/// Under the lock, so that one worker raises a letter, and not one that has just been posted.
pub async fn raise(tx: &mut Locked, overdue: Overdue, limit: usize) -> Result<Vec<Letter>> {
    let (mut letters, now) = (to_raise(tx, overdue, limit).await?, tx.now().await?);
    letters.retain_mut(|letter| letter.status.raise(now));
    update_status(tx, &letters.iter().collect::<Vec<_>>()).await.map(|()| letters)
}

/// The raised letters of each message that has no other letter still to be raised.
pub async fn to_copy(tx: &mut ReadTx) -> Result<Vec<Vec<i64>>> {
    let raised =
        "SELECT message_hash, id FROM dead_letters WHERE raised_at IS NOT NULL AND copied_at IS NULL ORDER BY id";
    let mut by_message: HashMap<Vec<u8>, Vec<i64>> = HashMap::default();
    for (hash, id) in tx.fetch(raised, &[], |row| Ok((row.get(0)?, row.get(1)?))).await? {
        by_message.entry(hash).or_default().push(id);
    }
    if !by_message.is_empty() {
        let unraised = "SELECT message_hash FROM dead_letters WHERE state = 'open' AND raised_at IS NULL";
        tx.for_each(unraised, &[], |row| row.get::<&[u8]>(0).map(|hash| _ = by_message.remove(hash))).await?;
    }
    Ok(by_message.into_values().map(|ids| (ids[0], ids)).collect::<BTreeMap<_, _>>().into_values().collect())
}

/// One that has been refused afresh meanwhile is no longer raised, and will be copied again.
pub async fn mark_copied(tx: &mut Locked, ids: &[i64]) -> Result<()> {
    let now = tx.now().await?;
    let sql = "UPDATE dead_letters SET copied_at = given.at FROM given
               WHERE dead_letters.id = given.id AND raised_at IS NOT NULL";
    tx.execute_given(&Rows::of("id, at", ids.iter().map(|id| values![*id, now])), sql).await
}
