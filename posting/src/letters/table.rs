//! Letters and their messages, to and from their rows.

use std::sync::Arc;

use foldhash::HashSet;
use kernel_messages::{Header, Mapping};
use kernel_store::{Locked, ReadTx, Result, Row, Rows, Value, values};
use kernel_values::{Catalog, Phrase};
use uuid::Uuid;
use wallet_domain::{
    Attribution, Code, Concerns, Envelope, Origin, Place, Refusal, Timestamp,
    letter::{Dismissal, Stage, State, Status, Wait},
};
use wallet_events::{Message, Topic};
use wallet_journal::stored::{Fault, OriginV1, from_bytes, kind_number, numbered_kind, to_bytes};

use super::{Fingerprint, Letter, shapes};

/// Those of a letter's [`Status`].
macro_rules! status_columns {
    () => {
        "code, field, reason, state, waits_for, waits_amount, posted_late, raised_at, \
         dismissed_at, dismissed_by, dismissed_for, settled_in_part, phrase"
    };
}

pub(super) const COLUMNS: &str = concat!(
    "id, ",
    status_columns!(),
    ", subject, key_kind, fingerprint, topic, source_id, holders, message_hash, item, origin, operation, made_at, \
     made_after, occurred_at, mapping"
);

/// For `max`, PostgreSQL reads the whole index while its statistics say that the table is empty.
pub(super) const LAST_ID: &str = "coalesce((SELECT id FROM dead_letters ORDER BY id DESC LIMIT 1), 0)";

/// One damaged row must not hide the others, so it is read as far as it can be, and set aside.
pub(super) fn letter(row: Row) -> Result<Letter> {
    let mut faults = Faults(None);
    let bytes = |index| row.get::<&[u8]>(index).unwrap_or_default();
    let operation = row.get::<Option<&[u8]>>(23)?.map(shapes::decode).transpose();
    let origin = faults.note("its origin cannot be read", from_bytes::<OriginV1>(bytes(22)));
    let nowhere = || {
        let place = Place::File { name: "".into(), line: 0 };
        Origin::Message(Envelope { topic: "".into(), place, message_id: None, traceparent: None })
    };
    let kind = row.get::<Option<i64>>(15)?.map(numbered_kind).transpose();
    let mut letter = Letter {
        id: row.get(0)?,
        status: status(&row, &mut faults)?,
        subject: faults.note("its subject is no Guid", row.get(14)).unwrap_or_default(),
        key_kind: faults.note("its key is of no known kind", kind).flatten(),
        fingerprint: Fingerprint(faults.note("its fingerprint is no Guid", row.get(16)).unwrap_or_default()),
        topic: faults.note("its topic is not known", row.named(17)).unwrap_or(Topic::Commissions),
        source_id: faults.note("its source id is no Guid", row.get(18)).flatten(),
        holders: holders_in(bytes(19)).collect(),
        message_hash: faults.note("its message's hash is none", from_bytes(bytes(20))).unwrap_or_default(),
        item: row.get(21)?,
        origin: Arc::new(origin.map_or_else(nowhere, Into::into)),
        operation: faults.note("its operation cannot be read", operation).flatten().map(Box::new),
        made_at: faults.note(BAD_TIME, row.time(24)).unwrap_or(Timestamp::EPOCH),
        made_after: row.get(25)?,
        occurred_at: faults.note(BAD_TIME, row.optional_time(26)).flatten(),
        mapping: faults.note("its mapping is no text", row.get::<Option<&str>>(27)).flatten().map(Into::into),
        unreadable: faults.0,
    };
    faults.0.map(|fault| letter.status.set_aside(fault));
    Ok(letter)
}

/// Those that a letter's reason may be from.
static CATALOGS: [&Catalog; 4] = [&wallet_domain::WORDS, &kernel_messages::WORDS, &wallet_events::WORDS, &crate::WORDS];
const BAD_TIME: Fault = "it has a time out of range";

/// The first that was met.
struct Faults(Option<Fault>);

impl Faults {
    fn note<T, E>(&mut self, fault: Fault, value: Result<T, E>) -> Option<T> {
        value.inspect_err(|_| self.0 = self.0.or(Some(fault))).ok()
    }
}

pub(super) fn holders_in(bytes: &[u8]) -> impl Iterator<Item = Uuid> {
    bytes.as_chunks().0.iter().copied().map(Uuid::from_bytes)
}

fn status(row: &Row, faults: &mut Faults) -> Result<Status> {
    const NO_TEXT: Fault = "it holds bytes that are no text";
    let refusal = Refusal {
        code: faults.note("its code is not known", row.named(1)).unwrap_or(Code::Malformed),
        field: faults.note(NO_TEXT, row.get(2)).flatten(),
        reason: Phrase::restore(
            faults.note(NO_TEXT, row.get(3)).unwrap_or_default(),
            row.get(13).unwrap_or_default(),
            &CATALOGS,
        ),
    };
    let awaited = faults.note("what it waits for is no Guid", row.get::<Option<Uuid>>(5)).flatten();
    let wait = awaited.zip(row.get(6)?).map(|(on, amount)| Wait { on, amount });
    let (posted_late, settled_in_part) = (row.get::<i64>(7)? != 0, row.get::<Option<i64>>(12)? == Some(1));
    let stage = match faults.note("its state is not known", row.named(4)).unwrap_or(State::Open) {
        State::Open if posted_late => Stage::PostedLate,
        State::Open if settled_in_part => Stage::SettledInPart,
        State::Open => wait.map_or(Stage::Refused, Stage::Waiting),
        State::Resolved => Stage::Resolved,
        State::Settled => Stage::Settled,
        State::Dismissed => Stage::Dismissed { posted_late, settled_in_part },
    };
    let dismissal = faults.note(BAD_TIME, row.optional_time(9)).flatten().map(|at| {
        let [actor, reason] = [10, 11].map(|index| faults.note(NO_TEXT, row.get(index)).unwrap_or_default());
        Dismissal { at, by: Attribution { actor, reason } }
    });
    Ok(Status::stored(stage, refusal, faults.note(BAD_TIME, row.optional_time(8)).flatten(), dismissal))
}

fn id_and_status<'a>(
    Letter { id, status, .. }: &'a Letter,
    (reason, phrase): &'a (String, Option<String>),
) -> [Value<'a>; 14] {
    let (refusal, wait, dismissal) = (status.refusal(), status.wait(), status.dismissal());
    values![
        *id,
        refusal.code.name(),
        refusal.field.as_deref(),
        reason.as_str(),
        status.state().name(),
        wait.map(|wait| wait.on),
        wait.map(|wait| wait.amount),
        i64::from(status.is_posted_late()),
        status.raised_at(),
        dismissal.map(|dismissal| dismissal.at),
        dismissal.map(|dismissal| dismissal.by.actor.as_str()),
        dismissal.map(|dismissal| dismissal.by.reason.as_str()),
        status.is_settled_in_part().then_some(1),
        phrase.as_deref(),
    ]
}

/// In English, and as a phrase.
fn reason_of(letter: &Letter) -> (String, Option<String>) {
    let reason = &letter.refusal().reason;
    (reason.to_string(), (!reason.is_verbatim()).then(|| reason.stored()))
}

async fn write(tx: &mut Locked, letters: &[&Letter], on_conflict: Option<&str>) -> Result<()> {
    let encode = |letter: &&Letter| {
        let holders: Vec<u8> = letter.holders.iter().flat_map(|holder| holder.into_bytes()).collect();
        (
            holders,
            to_bytes(&OriginV1::from(&*letter.origin)),
            letter.operation.as_deref().and_then(shapes::encode),
            reason_of(letter),
        )
    };
    let encoded: Vec<_> = letters.iter().map(encode).collect();
    let rows = letters.iter().zip(&encoded).map(|(letter, (holders, origin, operation, reason))| {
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
            letter.mapping.as_deref(),
        ];
        [id_and_status(letter, reason).as_slice(), &rest].concat()
    });
    let rows = Rows::of(COLUMNS, rows);
    match on_conflict {
        None => tx.insert("dead_letters", &rows).await,
        Some(clause) => tx.upsert("dead_letters", &rows, clause).await,
    }
}

pub(crate) async fn insert(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
    write(tx, letters, None).await
}

/// An UPDATE from a join could be planned to read the whole table.
pub(crate) async fn update_status(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
    let set: Vec<_> = status_columns!().split(", ").map(|column| format!("{column} = excluded.{column}")).collect();
    write(tx, letters, Some(&format!("ON CONFLICT (id) DO UPDATE SET {}", set.join(", ")))).await
}

/// The usual end of a waiting letter, which is worth a narrower statement.
pub(crate) async fn mark_resolved(tx: &mut Locked, letters: &[&Letter]) -> Result<()> {
    let set = "state = 'resolved', waits_for = NULL, waits_amount = NULL, settled_in_part = NULL";
    let sql = format!("UPDATE {} dead_letters SET {set}", tx.or_fail());
    tx.execute_by_ids(&sql, letters.iter().map(|letter| letter.id)).await
}

pub(crate) async fn delete(tx: &mut Locked, ids: &[i64]) -> Result<()> {
    tx.execute_by_ids("DELETE FROM dead_letters", ids.iter().copied()).await
}

pub(crate) async fn by_subjects(tx: &mut ReadTx, subjects: &[Uuid]) -> Result<Vec<Letter>> {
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
    // A message that arrives again mends a copy that has been edited.
    let mend = "ON CONFLICT (hash) DO UPDATE SET key = excluded.key, value = excluded.value
                WHERE refused_messages.key IS DISTINCT FROM excluded.key
                    OR refused_messages.value IS DISTINCT FROM excluded.value";
    tx.upsert("refused_messages", &rows, mend).await
}

/// As the store has it: its hash tells whether that is as it arrived. One that has been deleted is empty.
pub async fn message_of(tx: &mut ReadTx, letter: &Letter) -> Result<Message> {
    let sql = "SELECT key, value, headers FROM refused_messages WHERE hash = $1";
    let (key, value, headers) = match tx.fetch_optional(sql, &values![letter.message_hash.as_slice()]).await? {
        Some(row) => (row.get(0)?, row.get(1)?, from_bytes(row.get(2)?).unwrap_or_default()),
        None => Default::default(),
    };
    Ok(kept_message(letter, key, value, headers))
}

/// What `look` makes of each letter's message, without its headers. One that has been deleted is left out.
pub async fn map_messages<T>(
    tx: &mut ReadTx,
    letters: &[&Letter],
    look: impl Fn(Message, &Letter) -> T,
) -> Result<Vec<T>> {
    let given = (0..).zip(letters).map(|(place, letter)| values![place, letter.message_hash.as_slice()]);
    let sql = "SELECT place, key, value FROM given CROSS JOIN refused_messages WHERE hash = wanted";
    let read = |row: Row| {
        let letter = letters[usize::try_from(row.get::<i64>(0)?).unwrap_or_default()];
        Ok(look(kept_message(letter, row.get(1)?, row.get(2)?, Vec::new()), letter))
    };
    tx.fetch_given(&Rows::of("place, wanted", given), sql, read).await
}

/// To be read as it was when the letter was made.
fn kept_message(letter: &Letter, key: Option<Vec<u8>>, value: Option<Vec<u8>>, headers: Vec<Header>) -> Message {
    let mut message = Message::kept(letter.topic, Arc::clone(&letter.origin), key, value, headers);
    message.mapping = letter.mapping.as_deref().and_then(Mapping::kept);
    message
}

/// The number of the newest letter that was made, also if it has since been deleted.
pub(crate) async fn last_made(tx: &mut ReadTx) -> Result<i64> {
    let row = tx.fetch_one(&format!("SELECT last_letter, {LAST_ID} FROM ledger"), &[]).await?;
    Ok(row.get::<i64>(0)?.max(row.get(1)?))
}

pub(crate) async fn note_last_made(tx: &mut Locked, id: i64) -> Result<()> {
    tx.execute("UPDATE ledger SET last_letter = $1", &values![id]).await.map(drop)
}

/// What the letters that are settled in part are filed under.
pub(crate) async fn subjects_in_part(tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    let sql = "SELECT subject FROM dead_letters WHERE settled_in_part = 1 ORDER BY id";
    tx.fetch(sql, &[], |row| Ok(row.get(0).unwrap_or_default())).await
}

pub async fn concerns_of(tx: &mut ReadTx, letter: &Letter) -> Result<Concerns> {
    match letter.draft() {
        Some(draft) => Ok(draft.concerns),
        None => Ok(wallet_events::decode(&message_of(tx, letter).await?).map(|it| it.concerns()).unwrap_or_default()),
    }
}

/// A letter's number, its message's hash, and when it was dismissed.
pub(crate) type Mark = (i64, Vec<u8>, Option<i64>);

/// One mark for each letter, and another for its dismissal.
pub(crate) async fn marks(tx: &mut ReadTx) -> Result<HashSet<Mark>> {
    let sql = "SELECT id, message_hash, dismissed_at FROM dead_letters";
    let marks = |row: Row| Ok([(row.get(0)?, row.get(1)?, None), (row.get(0)?, row.get(1)?, row.get(2)?)]);
    Ok(tx.fetch(sql, &[], marks).await?.into_iter().flatten().collect())
}
