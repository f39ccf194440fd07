use kernel_values::Phrase;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::Time;
use wallet_events::Message;
use wallet_posting::letters::{Group, Letter};

use super::OriginView;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LetterView {
    id: i64,
    code: &'static str,
    reason: Phrase,
    topic: &'static str,
    source_id: Option<Uuid>,
    field: Option<String>,
    state: &'static str,
    waiting: bool,
    posted_late: bool,
    settled_in_part: bool,
    holders: Vec<Uuid>,
    made_at: Time,
    raised_at: Option<Time>,
    dismissed_at: Option<Time>,
    dismissed_by: Option<String>,
    dismissed_for: Option<String>,
    origin: OriginView,
}

impl From<&Letter> for LetterView {
    fn from(letter: &Letter) -> Self {
        let dismissal = letter.status.dismissal();
        Self {
            id: letter.id,
            code: letter.refusal().code.name(),
            reason: letter.refusal().reason.clone(),
            topic: letter.topic.name(),
            source_id: letter.source_id,
            field: letter.refusal().field.clone(),
            state: letter.status.state().name(),
            waiting: letter.status.is_waiting(),
            posted_late: letter.status.is_posted_late(),
            settled_in_part: letter.status.is_settled_in_part(),
            holders: letter.holders.clone(),
            made_at: Time(letter.made_at),
            raised_at: letter.status.raised_at().map(Time),
            dismissed_at: dismissal.map(|dismissal| Time(dismissal.at)),
            dismissed_by: dismissal.map(|dismissal| dismissal.by.actor.clone()),
            dismissed_for: dismissal.map(|dismissal| dismissal.by.reason.clone()),
            origin: letter.origin.as_ref().into(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LetterWithMessageView {
    #[serde(flatten)]
    letter: LetterView,
    key: Option<String>,
    /// The message as text, with U+FFFD for bytes that are not UTF-8. Null for a tombstone.
    payload: Option<String>,
}

impl LetterWithMessageView {
    pub fn new(letter: &Letter, message: &Message) -> Self {
        let text = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self { letter: letter.into(), key: text(&message.key), payload: text(&message.value) }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LetterGroupView {
    topic: &'static str,
    code: &'static str,
    field: Option<String>,
    letters: i64,
    waiting: i64,
    first_id: i64,
    oldest: Time,
    newest: Time,
}

impl From<&Group> for LetterGroupView {
    fn from(group: &Group) -> Self {
        Self {
            topic: group.topic.name(),
            code: group.code.name(),
            field: group.field.clone(),
            letters: group.letters,
            waiting: group.waiting,
            first_id: group.first_id,
            oldest: Time(group.oldest),
            newest: Time(group.newest),
        }
    }
}
