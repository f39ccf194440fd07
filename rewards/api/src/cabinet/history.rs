use kernel_pages::{Card, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{phrase, words};
use rewards_domain::{Adjustment, AdjustmentKind, Meta, Step, accrual::AccrualStatus, term};
use rewards_service::{Result, consuming::CONSUMER};
use rewards_storage::audit;
use uuid::Uuid;

use super::{
    request::{CabinetRequest, Role},
    wording::REASON,
};

/// Every version of an entity. A developer is not told how its commission is divided.
pub async fn of(r: &CabinetRequest, tx: &mut ReadTx, meta: &Meta, corrections: &[Adjustment]) -> Result<Card> {
    let mut steps = audit::history(tx, [meta.id]).await?;
    steps.retain(|step| r.role != Role::Developer || step.action != AdjustmentKind::Distribution.name());
    let row = |Step { version, action, actor, at, reason, .. }| {
        let what = match corrections.iter().find(|row| row.version == version) {
            Some(row) => {
                phrase!("action-before-after", action = term(&action), before = row.before, after = row.after).into()
            }
            None => term(&action),
        };
        let who = match actor.parse::<Uuid>() {
            Ok(id) => Value::from(id),
            Err(_) if actor == CONSUMER => words!("automatically").into(),
            Err(_) => actor.into(),
        };
        // Only a returned payout has one there, and that is the agent's business.
        let is_private = r.role == Role::Developer && action == AccrualStatus::MoneyReceived.name();
        row![at, what, who, reason.filter(|_| !is_private)]
    };
    let headings = [words!("when"), words!("what"), words!("who"), REASON];
    Ok(Card::titled("history", words!("history")).table(Table::new(headings, steps.into_iter().map(row))))
}
