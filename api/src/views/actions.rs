use kernel_values::Cell;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::Time;
use wallet_domain::{Action, ActionKind, term};
use wallet_journal::actions::Logged;
use wallet_posting::{directory::Changed, periods, phrase_in};

use crate::catalogs::CATALOGS;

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
        let Action { kind, at, actor, reason, letter, about, .. } = action;
        Self {
            number: *number,
            action: kind.name(),
            actor: actor.clone(),
            at: Time(*at),
            reason: reason.clone(),
            letter_id: *letter,
            request_id: about.filter(|_| letter.is_none()),
            outcome: Self::outcome(action).map(|outcome| outcome.to_string()),
            hash: hash.to_string(),
        }
    }
}

impl ActionView {
    /// A reason that the wallet gives by default is one of its terms.
    pub fn reason(action: &Action) -> Cell {
        let export =
            action.detail.as_deref().filter(|_| is_an_export(action)).and_then(|detail| phrase_in(detail, &CATALOGS));
        export.map_or_else(|| term(&action.reason), Cell::from)
    }

    pub fn outcome(action: &Action) -> Option<Cell> {
        let detail =
            action.detail.as_deref().filter(|_| action.kind != ActionKind::Request && !is_an_export(action))?;
        let close = (action.kind == ActionKind::Close).then(|| periods::outcome_of(action)).flatten();
        let is_on_bank = matches!(action.kind, ActionKind::BankDecision | ActionKind::BankUndo);
        let decision = is_on_bank.then(|| wallet_posting::bank::decisions::outcome_of(action)).flatten();
        Some(close.or(decision).or_else(|| phrase_in(detail, &CATALOGS)).map_or_else(|| term(detail), Cell::from))
    }
}

fn is_an_export(action: &Action) -> bool {
    matches!(action.kind, ActionKind::Export | ActionKind::Seal)
}

/// What a change did to the directory, in rows.
#[derive(Debug, Serialize, ToSchema)]
pub struct ChangedView {
    added: usize,
    changed: usize,
    erased: usize,
    unchanged: usize,
}

impl From<&Changed> for ChangedView {
    fn from(&Changed { added, changed, erased, unchanged, .. }: &Changed) -> Self {
        Self { added, changed, erased, unchanged }
    }
}
