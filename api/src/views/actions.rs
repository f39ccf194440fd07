use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::Time;
use wallet_domain::{Action, ActionKind};
use wallet_journal::actions::Logged;
use wallet_posting::directory::Changed;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ActionView {
    number: i64,
    #[schema(example = "dismiss")]
    action: &'static str,
    actor: String,
    at: Time,
    reason: String,
    letter_id: Option<i64>,
    request_id: Option<Uuid>,
    /// The state that the letter was left in, the threshold that was set, or where a rewind led.
    pub outcome: Option<String>,
    hash: String,
}

impl From<&Logged> for ActionView {
    fn from(Logged { number, action, hash }: &Logged) -> Self {
        let Action { kind, at, actor, reason, letter, about, detail } = action;
        Self {
            number: *number,
            action: kind.name(),
            actor: actor.clone(),
            at: Time(*at),
            reason: reason.clone(),
            letter_id: *letter,
            request_id: about.filter(|_| letter.is_none()),
            outcome: detail.as_ref().filter(|_| *kind != ActionKind::Request).cloned(),
            hash: hash.to_string(),
        }
    }
}

/// What a change did to the directory, in rows.
#[derive(Debug, Serialize, ToSchema)]
pub struct ChangedView {
    added: usize,
    changed: usize,
    erased: usize,
    unchanged: usize,
}

impl From<Changed> for ChangedView {
    fn from(Changed { added, changed, erased, unchanged }: Changed) -> Self {
        Self { added, changed, erased, unchanged }
    }
}
