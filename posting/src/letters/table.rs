//! Letters and their messages, to and from their rows.

use std::sync::Arc;

use foldhash::HashSet;
use kernel_store::{Failure, Locked, Result, Row, Rows, Snapshot, StoreError, Value, values};
use uuid::Uuid;
use wallet_domain::{
    Attribution, Concerns, Refusal,
    letter::{Dismissal, Stage, State, Status, Wait},
};
use wallet_events::Message;
use wallet_journal::stored::{Fault, OriginV1, from_bytes, kind_number, numbered_kind, to_bytes};

use super::{Fingerprint, Letter, shapes};

/// Those of a letter's [`Status`].
macro_rules! status_columns {
    () => {
        "code, field, reason, state, waits_for, waits_amount, posted_late, raised_at, \
         dismissed_at, dismissed_by, dismissed_for"
    };
}

pub(super) const COLUMNS: &str = concat!(
    "id, ",
    status_columns!(),
    ", subject, key_kind, fingerprint, topic, source_id, holders, message_hash, item, origin, operation, made_at, \
     made_after, occurred_at"
);

pub(super) fn letter(row: Row) -> Result<Letter> {
    let id = row.get(0)?;
    let unreadable = |fault: Fault| StoreError::Unreadable(format!("a dead letter, {id}, of which {fault}"));
    let operation = row.get::<Option<&[u8]>>(21)?.map(shapes::decode).transpose().map_err(unreadable)?;
    Ok(Letter {
        id,
        status: status(&row)?,
        subject: row.get(12)?,
        key_kind: row.get::<Option<i64>>(13)?.map(numbered_kind).transpose().map_err(unreadable)?,
        fingerprint: Fingerprint(row.get(14)?),
        topic: row.named(15)?,
        source_id: row.get(16)?,
        holders: row.get::<&[u8]>(17)?.as_chunks().0.iter().copied().map(Uuid::from_bytes).collect(),
        message_hash: from_bytes(row.get(18)?).map_err(unreadable)?,
        item: row.get(19)?,
        origin: Arc::new(from_bytes::<OriginV1>(row.get(20)?).map_err(unreadable)?.into()),
        operation: operation.map(Box::new),
        made_at: row.time(22)?,
        made_after: row.get(23)?,
        occurred_at: row.optional_time(24)?,
    })
}

fn status(row: &Row) -> Result<Status> {
    let refusal = Refusal { code: row.named(1)?, field: row.get(2)?, reason: row.get(3)? };
    let wait = row.get::<Option<Uuid>>(5)?.zip(row.get(6)?).map(|(on, amount)| Wait { on, amount });
    let posted_late = row.get::<i64>(7)? != 0;
    let stage = match row.named(4)? {
        State::Open if posted_late => Stage::PostedLate,
        State::Open => wait.map_or(Stage::Refused, Stage::Waiting),
        State::Resolved => Stage::Resolved,
        State::Settled => Stage::Settled,
        State::Dismissed => Stage::Dismissed { posted_late },
    };
    let dismissal = match row.optional_time(9)? {
        Some(at) => Some(Dismissal { at, by: Attribution { actor: row.get(10)?, reason: row.get(11)? } }),
        None => None,
    };
    Ok(Status::stored(stage, refusal, row.optional_time(8)?, dismissal))
}

fn id_and_status(Letter { id, status, .. }: &Letter) -> [Value<'_>; 12] {
    let (refusal, wait, dismissal) = (status.refusal(), status.wait(), status.dismissal());
    values![
        *id,
        refusal.code.name(),
        refusal.field.as_deref(),
        refusal.reason.as_str(),
        status.state().name(),
        wait.map(|wait| wait.on),
        wait.map(|wait| wait.amount),
        i64::from(status.is_posted_late()),
        status.raised_at(),
        dismissal.map(|dismissal| dismissal.at),
        dismissal.map(|dismissal| dismissal.by.actor.as_str()),
        dismissal.map(|dismissal| dismissal.by.reason.as_str()),
    ]
}

pub(crate) async fn insert(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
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
        [id_and_status(letter).as_slice(), &rest].concat()
    });
    let rows = Rows::of(COLUMNS, rows);
    tx.insert("dead_letters", &rows).await
}

pub(crate) async fn update_status(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
    let given = Rows::of(concat!("id, ", status_columns!()), letters.iter().map(|letter| id_and_status(letter)));
    let set: Vec<_> = status_columns!().split(", ").map(|column| format!("{column} = given.{column}")).collect();
    let sql = format!("UPDATE dead_letters SET {} FROM given WHERE dead_letters.id = given.id", set.join(", "));
    tx.execute_given(&given, &sql).await
}

/// The usual end of a waiting letter, which is worth a narrower statement.
pub(crate) async fn mark_resolved(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
    let given = Rows::of("id", letters.iter().map(|letter| values![letter.id]));
    let set = "state = 'resolved', waits_for = NULL, waits_amount = NULL";
    let sql = format!("UPDATE {} dead_letters SET {set} FROM given WHERE dead_letters.id = given.id", tx.or_fail());
    tx.execute_given(&given, &sql).await
}

pub(crate) async fn delete(tx: &mut Locked, ids: &[i64]) -> Result<()> {
    let given = Rows::of("id", ids.iter().map(|id| values![*id]));
    tx.execute_given(&given, "DELETE FROM dead_letters WHERE id IN (SELECT id FROM given)").await
}

pub(crate) async fn by_subjects(tx: &mut Snapshot, subjects: &[Uuid]) -> Result<Vec<Letter>> {
    let given = Rows::of("wanted", subjects.iter().map(|subject| values![*subject]));
    let sql = format!("SELECT {COLUMNS} FROM given CROSS JOIN dead_letters WHERE subject = wanted");
    tx.fetch_given(&given, &sql, letter).await
}

pub(crate) async fn insert_messages(tx: &mut Locked, messages: &[&Message]) -> Result<()> {
    let encoded: Vec<_> = messages.iter().map(|message| (message.hash(), to_bytes(&message.headers))).collect();
    let rows = messages.iter().zip(&encoded).map(|(message, (hash, headers))| {
        values![hash.as_slice(), message.key.as_deref(), message.value.as_deref(), headers.as_slice()]
    });
    let rows = Rows::of("hash, key, value, headers", rows);
    tx.upsert("refused_messages", &rows, "ON CONFLICT DO NOTHING").await
}

pub async fn message_of(tx: &mut Snapshot, letter: &Letter) -> Result<Message> {
    let sql = "SELECT key, value, headers FROM refused_messages WHERE hash = $1";
    let row = tx.fetch_optional(sql, &values![letter.message_hash.as_slice()]).await?;
    let deleted = || format!("the message of letter {} has been deleted", letter.id);
    let row = row.ok_or_else(|| StoreError::Failed(Failure::Constraint, deleted()))?;
    let unreadable = |fault| StoreError::Unreadable(format!("headers of letter {}, of which {fault}", letter.id));
    let headers = from_bytes(row.get(2)?).map_err(unreadable)?;
    Ok(Message::kept(letter.topic, Arc::clone(&letter.origin), row.get(0)?, row.get(1)?, headers))
}

pub async fn concerns_of(tx: &mut Snapshot, letter: &Letter) -> Result<Concerns> {
    match letter.draft() {
        Some(draft) => Ok(draft.concerns),
        None => Ok(wallet_events::decode(&message_of(tx, letter).await?).map(|it| it.concerns()).unwrap_or_default()),
    }
}

/// A letter's number, its message's hash, and when it was dismissed.
pub(crate) type Mark = (i64, Vec<u8>, Option<i64>);

/// One mark for each letter, and another for its dismissal.
pub(crate) async fn marks(tx: &mut Snapshot) -> Result<HashSet<Mark>> {
    let sql = "SELECT id, message_hash, dismissed_at FROM dead_letters";
    let marks = |row: Row| Ok([(row.get(0)?, row.get(1)?, None), (row.get(0)?, row.get(1)?, row.get(2)?)]);
    Ok(tx.fetch(sql, &[], marks).await?.into_iter().flatten().collect())
}
