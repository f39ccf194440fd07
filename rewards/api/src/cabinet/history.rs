//! Who has done what to an entity.

use kernel_pages::{Card, Row, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, phrase, words};
use rewards_domain::{Adjustment, Meta, Step, Timestamp, accrual::Accrual, referral::Referral, story, term};
use rewards_service::{Result, consuming::CONSUMER};
use rewards_storage::audit;

use super::{
    request::{CabinetRequest, Role},
    wording::*,
};

/// With the time at which it was recorded.
pub type Entry = (Timestamp, Row);

/// Every version of an entity. `money` is the step that moved some, with the time at which the bank did.
pub async fn of(tx: &mut ReadTx, meta: &Meta, money: Option<(&str, Timestamp)>) -> Result<Card> {
    let dated = |step: Step| {
        let occurred_at = money.filter(|(action, _)| *action == step.action).map(|(_, at)| at);
        entry(Step { occurred_at, ..step }, &[])
    };
    Ok(card(audit::history(tx, [meta.id]).await?.into_iter().map(dated).collect()))
}

pub fn of_accrual(r: &CabinetRequest, it: &Accrual) -> Vec<Entry> {
    let is_developer = r.role == Role::Developer;
    let steps = if is_developer { story::for_developer(it.story.clone()) } else { it.story.clone() };
    let tell = |step: Step| {
        let undoing = it.undoing_splits().find(|row| (row.entity_id, row.version) == (step.entity_id, step.version));
        let (at, mut row) = entry(step, &it.adjustments);
        let undone =
            undoing.filter(|_| !is_developer).map(|row| phrase!("split-was-undone", change = row.agent_change));
        row.remarks.extend(undone.map(|undone| (AGENTS_SHARE, undone.into())));
        (at, row)
    };
    steps.into_iter().map(tell).collect()
}

pub fn of_referral(it: &Referral) -> Vec<Entry> {
    it.story.iter().map(|step| entry(step.clone(), &it.adjustments)).collect()
}

pub fn card(mut steps: Vec<Entry>) -> Card {
    steps.sort_by_key(|(at, _)| *at);
    let headings = vec![words!("when"), words!("what"), words!("who"), REASON];
    let rows = steps.into_iter().map(|(_, row)| row).collect();
    Card::titled("history", words!("history")).table(Table { headings, rows, ..Table::default() })
}

fn entry(
    Step { entity_id, version, action, actor, at, reason, occurred_at }: Step,
    corrections: &[Adjustment],
) -> Entry {
    let what: Cell = match corrections.iter().find(|row| (row.entity_id, row.version) == (entity_id, version)) {
        Some(row) => {
            phrase!("action-before-after", action = term(&action), before = row.before, after = row.after).into()
        }
        None if action == "MoneyReceived" => DEVELOPER_HAS_PAID.into(),
        None => term(&action),
    };
    let who = if actor == CONSUMER { words!("automatically").into() } else { Cell::person(&actor) };
    let when = occurred_at.map_or(Value::from(at), |at| at.day().into());
    let remarks = Vec::from_iter(occurred_at.map(|_| (words!("recorded"), at.into())));
    (at, Row { values: row![when, what, who, reason], remarks, is_total: false })
}
