//! Letters and their messages, to and from their rows.

use std::sync::Arc;

use uuid::Uuid;
use wallet_domain::{Concerns, Refusal};
use wallet_journal::{
    Result, StoreError,
    store::{Row, Rows, Tx},
    stored::{Fault, OriginV1, from_bytes, kind_number, numbered_kind, to_bytes},
    values,
};

use super::{Attribution, Dismissal, Fingerprint, Letter, Wait, shapes};
use crate::Message;

/// What changes in the life of a letter.
macro_rules! standing {
    () => {
        "code, field, reason, state, waits_for, waits_amount, posted_late, raised_at, copied_at, \
         dismissed_at, dismissed_by, dismissed_for"
    };
}

pub(crate) const COLUMNS: &str = concat!(
    "id, ",
    standing!(),
    ", subject, key_kind, fingerprint, topic, source_id, holders, message_hash, item, origin, operation, made_at, \
     made_after, occurred_at"
);

pub(crate) fn letter(row: Row) -> Result<Letter> {
    let id = row.get(0)?;
    let unreadable = |fault: Fault| StoreError::Unreadable(format!("a dead letter, {id}, of which {fault}"));
    let wait = row.get::<Option<Uuid>>(5)?.zip(row.get(6)?).map(|(on, amount)| Wait { on, amount });
    let dismissal = match row.optional_time(10)? {
        Some(at) => Some(Dismissal { at, by: Attribution { actor: row.get(11)?, reason: row.get(12)? } }),
        None => None,
    };
    let operation = row.get::<Option<&[u8]>>(22)?.map(shapes::decode).transpose().map_err(unreadable)?;
    Ok(Letter {
        id,
        refusal: Refusal { code: row.named(1)?, field: row.get(2)?, reason: row.get(3)? },
        state: row.named(4)?,
        wait,
        posted_late: row.get::<i64>(7)? != 0,
        raised_at: row.optional_time(8)?,
        copied_at: row.optional_time(9)?,
        dismissal,
        subject: row.get(13)?,
        key_kind: row.get::<Option<i64>>(14)?.map(numbered_kind).transpose().map_err(unreadable)?,
        fingerprint: Fingerprint(row.get(15)?),
        topic: row.named(16)?,
        source_id: row.get(17)?,
        holders: row.get::<&[u8]>(18)?.as_chunks().0.iter().copied().map(Uuid::from_bytes).collect(),
        message_hash: from_bytes(row.get(19)?).map_err(unreadable)?,
        item: row.get(20)?,
        origin: Arc::new(from_bytes::<OriginV1>(row.get(21)?).map_err(unreadable)?.into()),
        operation: operation.map(Box::new),
        made_at: row.time(23)?,
        made_after: row.get(24)?,
        occurred_at: row.optional_time(25)?,
    })
}

fn id_and_standing(letter: &Letter) -> [wallet_journal::store::Value<'_>; 13] {
    let dismissal = letter.dismissal.as_ref();
    values![
        letter.id,
        letter.refusal.code.name(),
        letter.refusal.field.as_deref(),
        letter.refusal.reason.as_str(),
        letter.state.name(),
        letter.wait.map(|wait| wait.on),
        letter.wait.map(|wait| wait.amount),
        i64::from(letter.posted_late),
        letter.raised_at,
        letter.copied_at,
        dismissal.map(|dismissal| dismissal.at),
        dismissal.map(|dismissal| dismissal.by.actor.as_str()),
        dismissal.map(|dismissal| dismissal.by.reason.as_str()),
    ]
}

pub(crate) async fn insert(tx: &mut Tx, letters: &[&Letter]) -> Result<()> {
    let encode = |letter: &&Letter| {
        let holders: Vec<u8> = letter.holders.iter().flat_map(|holder| holder.into_bytes()).collect();
        (holders, to_bytes(&OriginV1::from(&*letter.origin)), letter.operation.as_deref().and_then(shapes::encode))
    };
    let encoded: Vec<_> = letters.iter().map(encode).collect();
    let rows = letters.iter().zip(&encoded).map(|(letter, (holders, origin, operation))| {
        let rest = values![
            letter.subject,
            letter.key_kind.map(kind_number),
            letter.fingerprint.0,
            letter.topic.name(),
            letter.source_id,
            holders.as_slice(),
            letter.message_hash.as_slice(),
            letter.item,
            origin.as_slice(),
            operation.as_deref(),
            letter.made_at,
            letter.made_after,
            letter.occurred_at,
        ];
        [id_and_standing(letter).as_slice(), &rest].concat()
    });
    let rows = Rows::of(COLUMNS, rows);
    tx.insert("dead_letters", &rows).await
}

pub(crate) async fn update_standing(tx: &mut Tx, letters: &[&Letter]) -> Result<()> {
    let given = Rows::of(concat!("id, ", standing!()), letters.iter().map(|letter| id_and_standing(letter)));
    let set: Vec<_> = standing!().split(", ").map(|column| format!("{column} = given.{column}")).collect();
    let sql = format!("UPDATE dead_letters SET {} FROM given WHERE dead_letters.id = given.id", set.join(", "));
    tx.execute_given(&given, &sql).await
}

/// The usual end of a waiting letter, which is worth a narrower statement.
pub(crate) async fn mark_resolved(tx: &mut Tx, letters: &[&Letter]) -> Result<()> {
    let given = Rows::of("id", letters.iter().map(|letter| values![letter.id]));
    let set = "state = 'resolved', waits_for = NULL, waits_amount = NULL";
    let sql = format!("UPDATE {} dead_letters SET {set} FROM given WHERE dead_letters.id = given.id", tx.or_fail());
    tx.execute_given(&given, &sql).await
}

pub(crate) async fn delete(tx: &mut Tx, ids: &[i64]) -> Result<()> {
    let given = Rows::of("id", ids.iter().map(|id| values![*id]));
    tx.execute_given(&given, "DELETE FROM dead_letters WHERE id IN (SELECT id FROM given)").await
}

pub(crate) async fn by_subjects(tx: &mut Tx, subjects: &[Uuid]) -> Result<Vec<Letter>> {
    let given = Rows::of("wanted", subjects.iter().map(|subject| values![*subject]));
    tx.fetch_given(
        &given,
        &format!("SELECT {COLUMNS} FROM given CROSS JOIN dead_letters WHERE subject = wanted"),
        letter,
    )
    .await
}

pub(crate) async fn insert_messages(tx: &mut Tx, messages: &[&Message]) -> Result<()> {
    let encoded: Vec<_> = messages.iter().map(|message| (message.hash(), to_bytes(&message.headers))).collect();
    let rows = messages.iter().zip(&encoded).map(|(message, (hash, headers))| {
        values![hash.as_slice(), message.key.as_deref(), message.value.as_deref(), headers.as_slice()]
    });
    let rows = Rows::of("hash, key, value, headers", rows);
    tx.upsert("refused_messages", &rows, "ON CONFLICT DO NOTHING").await
}

pub async fn message_of(tx: &mut Tx, letter: &Letter) -> Result<Message> {
    let sql = "SELECT key, value, headers FROM refused_messages WHERE hash = $1";
    let row = tx.fetch_optional(sql, &values![letter.message_hash.as_slice()]).await?;
    let row = row.ok_or_else(|| StoreError::Failed(format!("the message of letter {} has been deleted", letter.id)))?;
    let unreadable = |fault| StoreError::Unreadable(format!("headers of letter {}, of which {fault}", letter.id));
    Ok(Message {
        topic: letter.topic,
        key: row.get(0)?,
        value: row.get(1)?,
        headers: from_bytes(row.get(2)?).map_err(unreadable)?,
        origin: Arc::clone(&letter.origin),
        hash: letter.message_hash.into(),
    })
}

pub async fn concerns_of(tx: &mut Tx, letter: &Letter) -> Result<Concerns> {
    match letter.draft() {
        Some(draft) => Ok(draft.concerns),
        None => Ok(crate::wire::stated_concerns(&message_of(tx, letter).await?)),
    }
}
