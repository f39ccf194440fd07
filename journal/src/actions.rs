//! The log of people's actions: append-only and hash-chained, like the journal, and written under its lock.

use kernel_store::{Locked, ReadTx, Result, Row, Rows, StoreError, Value, values};
use sha2::{Digest, Sha256};
use uuid::Uuid;
use wallet_domain::{Action, ActionKind};

use crate::{Hash, Head, stored::to_bytes};

const COLUMNS: &str = "number, action, acted_at, actor, reason, letter_id, about, detail, hash";
const PAGE_ACTIONS: i64 = 2_000;

/// An action as the log holds it. They are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Logged {
    pub number: i64,
    pub action: Action,
    pub hash: Hash,
}

/// The end of a log that ended at `head`, once it has this action too. What is hashed must never change.
pub fn extended(head: Head, action: &Action) -> Head {
    let (position, Action { kind, at, actor, reason, letter, about, detail }) = (head.position + 1, action);
    let body = (position, kind.name(), at.micros(), actor, reason, letter, about.map(Uuid::into_bytes), detail);
    Head {
        position,
        hash: Hash(Sha256::new().chain_update(head.hash.0).chain_update(to_bytes(&body)).finalize().into()),
    }
}

/// Where the log is said to end, without looking at it.
pub async fn stated_head(tx: &mut ReadTx) -> Result<Head> {
    let row = tx.fetch_one("SELECT last_action, last_action_hash FROM ledger", &[]).await?;
    Ok(Head { position: row.get(0)?, hash: hash_in(&row, 1)? })
}

pub async fn append(tx: &mut Locked, actions: &[Action]) -> Result<()> {
    if actions.is_empty() {
        return Ok(());
    }
    let mut head = stated_head(tx).await?;
    let mut link = |action| {
        head = extended(head, action);
        head
    };
    let heads: Vec<_> = actions.iter().map(&mut link).collect();
    let rows = actions.iter().zip(&heads).map(|(Action { kind, at, actor, reason, letter, about, detail }, head)| {
        let (actor, reason, hash) = (actor.as_str(), reason.as_str(), head.hash.0.as_slice());
        values![head.position, kind.name(), *at, actor, reason, *letter, *about, detail.as_deref(), hash]
    });
    tx.insert("actions", &Rows::of(COLUMNS, rows)).await?;
    let sql = "UPDATE ledger SET last_action = $1, last_action_hash = $2";
    tx.execute(sql, &values![head.position, head.hash.0.as_slice()]).await.map(drop)
}

/// The next actions after a number, oldest first. Empty at the end.
pub async fn page(tx: &mut ReadTx, after: i64) -> Result<Vec<Logged>> {
    select(tx, "number > $1 ORDER BY number LIMIT $2", &values![after, PAGE_ACTIONS]).await
}

/// Oldest first.
pub async fn of_kinds(tx: &mut ReadTx, kinds: &[ActionKind]) -> Result<Vec<Logged>> {
    let names: Vec<_> = kinds.iter().map(|kind| format!("'{kind}'")).collect();
    // Sorted here, or the store may walk the whole log in its order.
    let mut found = select(tx, &format!("letter_id IS NULL AND action IN ({})", names.join(", ")), &[]).await?;
    found.sort_unstable_by_key(|logged| logged.number);
    Ok(found)
}

/// The requests whose decision is of this kind, or that have none, oldest first.
pub async fn requests(tx: &mut ReadTx, decision: Option<ActionKind>) -> Result<Vec<Logged>> {
    let later = "SELECT 1 FROM actions later WHERE later.about = actions.about AND later.number > actions.number";
    let decided = decision
        .map_or(format!("NOT EXISTS ({later})"), |kind| format!("EXISTS ({later} AND later.action = '{kind}')"));
    let mut found =
        select(tx, &format!("letter_id IS NULL AND action = '{}' AND {decided}", ActionKind::Request), &[]).await?;
    found.sort_unstable_by_key(|logged| logged.number);
    Ok(found)
}

/// The letters that the actions after a number are about.
pub async fn letters_after(tx: &mut ReadTx, number: i64) -> Result<Vec<i64>> {
    let sql = "SELECT letter_id FROM actions WHERE number > $1 AND letter_id IS NOT NULL";
    tx.fetch(sql, &values![number], |row| row.get(0)).await
}

/// Those about any of these requests or letters' fingerprints, oldest first.
pub async fn about(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Logged>> {
    let given = Rows::of("wanted", ids.into_iter().map(|id| values![id]));
    let sql = format!("SELECT {COLUMNS} FROM given CROSS JOIN actions WHERE about = wanted");
    let mut found = tx.fetch_given(&given, &sql, logged).await?;
    found.sort_unstable_by_key(|logged| logged.number);
    found.dedup_by_key(|logged| logged.number);
    Ok(found)
}

/// Fails unless the action's hash follows from the one before it. For an action that is about to be acted on.
pub async fn check_link(tx: &mut ReadTx, Logged { number, action, hash }: &Logged) -> Result<()> {
    let before = select(tx, "number = $1", &values![number - 1]).await?.pop();
    let before = Head { position: number - 1, hash: before.map(|logged| logged.hash).unwrap_or_default() };
    if extended(before, action).hash == *hash {
        Ok(())
    } else {
        Err(StoreError::Unreadable(format!("an action, {number}, that is not what was written")))
    }
}

/// Walks the chain up to a head, and says how the log differs from the one that ended there.
pub async fn check_up_to(tx: &mut ReadTx, end: Head) -> Result<Option<String>> {
    walk(tx, Head::default(), end).await
}

async fn walk(tx: &mut ReadTx, mut head: Head, end: Head) -> Result<Option<String>> {
    while head.position < end.position {
        let next = match page(tx, head.position).await {
            Err(StoreError::Unreadable(_)) => {
                return Ok(Some(format!("an action after {} cannot be read", head.position)));
            }
            next => next?,
        };
        if next.is_empty() {
            return Ok(Some(format!("action {} is missing", head.position + 1)));
        }
        for (logged, _) in next.iter().zip(head.position..end.position) {
            head = extended(head, &logged.action);
            if logged.number != head.position {
                return Ok(Some(format!("action {} is missing", head.position)));
            }
            if logged.hash != head.hash {
                return Ok(Some(format!("action {} is not what was written", head.position)));
            }
        }
    }
    Ok((head != end).then(|| format!("it was rewritten: action {} has another hash", end.position)))
}

/// Says how the whole log differs from what was written.
pub async fn check(tx: &mut ReadTx) -> Result<Option<String>> {
    check_after(tx, Head::default()).await
}

/// The same, of what follows a head that is trusted.
pub async fn check_after(tx: &mut ReadTx, trusted: Head) -> Result<Option<String>> {
    let head = stated_head(tx).await?;
    if tx.exists("SELECT 1 FROM actions WHERE number > $1", &values![head.position]).await? {
        return Ok(Some(format!("action {} lies beyond its end, so the wallet did not write it", head.position + 1)));
    }
    walk(tx, trusted, head).await
}

async fn select(tx: &mut ReadTx, condition: &str, values: &[Value<'_>]) -> Result<Vec<Logged>> {
    tx.fetch(&format!("SELECT {COLUMNS} FROM actions WHERE {condition}"), values, logged).await
}

fn logged(row: Row) -> Result<Logged> {
    let (kind, at, actor, reason) = (row.named(1)?, row.time(2)?, row.get(3)?, row.get(4)?);
    let action = Action { kind, at, actor, reason, letter: row.get(5)?, about: row.get(6)?, detail: row.get(7)? };
    Ok(Logged { number: row.get(0)?, action, hash: hash_in(&row, 8)? })
}

fn hash_in(row: &Row, index: usize) -> Result<Hash> {
    let bytes: &[u8] = row.get(index)?;
    bytes.try_into().map(Hash).map_err(|_| StoreError::Unreadable("an action's hash of the wrong length".into()))
}
