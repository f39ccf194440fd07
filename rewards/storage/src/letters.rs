//! Refused messages, with their bytes. They are written under the consumers' lock, or under that of their deal.

use std::collections::HashMap;

use kernel_store::{ReadTx, Result, Row, Rows, Tx, values};
use rewards_domain::{Code, Refusal, Timestamp, deal::Part};
use rewards_messages::{Message, Topic};
use uuid::Uuid;

use crate::columns::{self, OnConflict, from_row, keyed, selected};

kernel_values::named_enum! {
    pub enum LetterStatus {
        Open = "Open",
        Resolved = "Resolved",
        Dismissed = "Dismissed",
    }
}

#[derive(Clone, Debug)]
pub struct Letter {
    pub id: i64,
    pub topic: Topic,
    pub place: String,
    pub refusal: Refusal,
    pub refused_at: Timestamp,
    pub status: LetterStatus,
    pub deal_id: Option<Uuid>,
    /// With it, the letter stands for a contradiction in its deal, and its message has not been refused.
    pub part: Option<Part>,
}

/// A letter as it is written.
pub struct Refused {
    pub hash: Vec<u8>,
    pub message: Message,
    pub refusal: Refusal,
    pub refused_at: Timestamp,
    pub status: LetterStatus,
    pub deal_id: Option<Uuid>,
    pub part: Option<Part>,
}

pub async fn of_deals(tx: &mut ReadTx, deals: impl IntoIterator<Item = Uuid>) -> Result<Vec<Letter>> {
    columns::by(tx, ("letters", "deal_id"), &columns::ids(deals), "").await
}

/// The letters that these messages have, by their hashes.
pub async fn of_messages(tx: &mut ReadTx, hashes: &[Vec<u8>]) -> Result<HashMap<Vec<u8>, Letter>> {
    let sql =
        format!("SELECT hash, {} FROM given CROSS JOIN letters WHERE hash = wanted", selected::<Letter>("letters"));
    let wanted = Rows::of("wanted", hashes.iter().map(|hash| values![hash.as_slice()]));
    Ok(tx.fetch_given(&wanted, &sql, keyed).await?.into_iter().collect())
}

pub async fn find(tx: &mut ReadTx, id: i64) -> Result<Option<(Letter, Message)>> {
    Ok(with_messages(tx, &[id]).await?.pop())
}

fn wanted(ids: &[i64]) -> Rows<'static> {
    Rows::of("wanted", ids.iter().map(|id| values![*id]))
}

/// Oldest first.
pub async fn by_ids(tx: &mut ReadTx, ids: &[i64]) -> Result<Vec<Letter>> {
    let sql = format!("SELECT {} FROM given CROSS JOIN letters WHERE id = wanted", selected::<Letter>("letters"));
    let mut found: Vec<Letter> = tx.fetch_given(&wanted(ids), &sql, from_row).await?;
    found.sort_unstable_by_key(|letter| letter.id);
    Ok(found)
}

/// Oldest first.
pub async fn with_messages(tx: &mut ReadTx, ids: &[i64]) -> Result<Vec<(Letter, Message)>> {
    let columns = [selected::<Letter>("letters"), selected::<Message>("letters")].join(", ");
    let sql = format!("SELECT {columns} FROM given CROSS JOIN letters WHERE id = wanted");
    let mut found: Vec<(Letter, Message)> = tx.fetch_given(&wanted(ids), &sql, keyed).await?;
    found.sort_unstable_by_key(|(letter, _)| letter.id);
    Ok(found)
}

/// Oldest first.
pub async fn list(tx: &mut ReadTx, status: LetterStatus, after: i64, limit: i64) -> Result<Vec<Letter>> {
    let sql = format!(
        "SELECT {} FROM letters WHERE status = '{status}' AND id > $1 ORDER BY id LIMIT $2",
        selected::<Letter>("letters")
    );
    tx.fetch(&sql, &values![after, limit], from_row).await
}

pub async fn count_open(tx: &mut ReadTx) -> Result<HashMap<Code, i64>> {
    let read = |row: Row| Ok((row.named(0)?, row.get(1)?));
    Ok(tx
        .fetch("SELECT code, count(*) FROM letters WHERE status = 'Open' GROUP BY code", &[], read)
        .await?
        .into_iter()
        .collect())
}

pub async fn count_open_among(tx: &mut ReadTx, ids: impl IntoIterator<Item = i64>) -> Result<usize> {
    let wanted = Rows::of("wanted", ids.into_iter().map(|id| values![id]));
    Ok(tx
        .fetch_given(
            &wanted,
            "SELECT 1 FROM given CROSS JOIN letters WHERE id = wanted AND status = 'Open'",
            |_| Ok(()),
        )
        .await?
        .len())
}

/// Each message may be there once.
pub async fn save(tx: &mut Tx, letters: &[Refused]) -> Result<()> {
    columns::write(tx, "letters", letters, OnConflict::Replace("hash")).await
}

pub async fn set_status(
    tx: &mut Tx,
    ids: &[i64],
    status: LetterStatus,
    actor: &str,
    reason: Option<&str>,
) -> Result<()> {
    let now = kernel_values::now();
    let changes = Rows::of(
        "wanted, new_status, changed_at, actor, why",
        ids.iter().map(|id| values![*id, status.name(), now, actor, reason]),
    );
    let sql = "UPDATE letters SET status = new_status, closed_at = changed_at, closed_by = actor, close_reason = why
               FROM given WHERE id = wanted";
    tx.execute_given(&changes, sql).await.map(drop)
}
