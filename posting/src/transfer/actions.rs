//! The log of actions in a copy.

use foldhash::HashSet;
use kernel_store::Locked;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wallet_domain::{Action, ActionKind, Day, Timestamp};
use wallet_journal::actions;

use super::{TransferError, error::Result};
use crate::{
    letters::{self, upgrade::UNKNOWN_ACTOR},
    requests,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PortableAction {
    action: String,
    at: String,
    actor: String,
    reason: String,
    letter_id: Option<i64>,
    about: Option<Uuid>,
    detail: Option<String>,
}

impl From<Action> for PortableAction {
    fn from(Action { kind, at, actor, reason, letter, about, detail }: Action) -> Self {
        Self { action: kind.to_string(), at: at.to_string(), actor, reason, letter_id: letter, about, detail }
    }
}

impl PortableAction {
    pub fn read(self) -> Option<Action> {
        let Self { action, at, actor, reason, letter_id, about, detail } = self;
        let (kind, at) = (action.parse().ok()?, Timestamp::parse_or_day(&at, Day::start).ok()?);
        Some(Action { kind, at, actor, reason, letter: letter_id, about, detail })
    }
}

/// Adds those of the copy's actions that the store lacks. The store may have its own, such as an export.
pub(super) async fn merge(
    tx: &mut Locked,
    mut copied: Vec<Action>,
    replaces_letters: bool,
    adds_facts: bool,
) -> Result<()> {
    let (mut own, mut after) = (HashSet::default(), 0);
    while let page @ [.., last] = &actions::page(tx, after).await?[..] {
        own.extend(page.iter().map(|logged| logged.action.clone()));
        after = last.number;
    }
    copied.retain(|action| !own.remove(action));
    let reopened = own.iter().filter(|action| action.kind == ActionKind::Reopen && action.actor != UNKNOWN_ACTOR);
    if let Some(id) = reopened.filter_map(|action| action.letter).min().filter(|_| replaces_letters) {
        return Err(TransferError::Diverged(format!("the copy lacks its reopening of letter {id} (see --facts-only)")));
    }
    if replaces_letters && own.iter().any(|action| action.kind == ActionKind::BankSave) {
        return Err(TransferError::Diverged(
            "the copy lacks a bank statement that it has saved (see --facts-only)".into(),
        ));
    }
    let is_about_periods = |action: &Action| [ActionKind::Close, ActionKind::ReopenPeriod].contains(&action.kind);
    if own.iter().any(is_about_periods) && (adds_facts || copied.iter().any(is_about_periods)) {
        return Err(TransferError::Diverged("it has closed a period, and the copy has not".into()));
    }
    // The store's letters stay as they are, so what was done to the copy's is not true of them.
    if !replaces_letters && letters::last_id(tx).await? > 0 {
        copied.retain(|action| action.letter.is_none());
    }
    let before = requests::threshold(tx).await?;
    actions::append(tx, &copied).await?;
    let has_its_own_threshold = own.iter().any(|action| action.kind == ActionKind::RequireApprovals);
    if has_its_own_threshold && before.is_loosened_by(requests::threshold(tx).await?) {
        return Err(TransferError::Diverged("the copy would loosen its threshold for approvals".into()));
    }
    Ok(())
}
