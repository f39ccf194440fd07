//! From a deal's price to its shares, so far as each party may know them.

use kernel_pages::{Card, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, phrase, words};
use rewards_domain::{
    AdjustmentKind, Kopecks,
    accrual::{Accrual, AccrualStatus},
    policy::Retention,
    term,
};
use rewards_service::Result;
use rewards_storage::settings;

use super::{
    request::{CabinetRequest, Role},
    wording::{AGENCYS_SHARE, AGENTS_SHARE, AMOUNT, FEE, GROSS, POOL},
};

/// What the agency keeps by its policy: that of the confirmation, or until then today's.
pub async fn retention(tx: &mut ReadTx, it: &Accrual) -> Result<Option<Retention>> {
    Ok(match it.agent_amount {
        Some(_) => it.retention,
        None => settings::active_policy(tx, it.parties.agency_id)
            .await?
            .map(|policy| policy.retention_for(it.parties.agent_id)),
    })
}

pub fn card(rows: Vec<Vec<Value>>) -> Card {
    let headings = [words!("what"), words!("how"), AMOUNT];
    Card::titled("arithmetic", words!("why-it-is-this-sum")).table(Table::new(headings, rows))
}

pub async fn of_accrual(r: &CabinetRequest, tx: &mut ReadTx, it: &Accrual) -> Result<Card> {
    let mut rows = to_the_gross(it);
    if r.role == Role::Developer || it.status == AccrualStatus::Cancelled {
        return Ok(card(rows));
    }
    let retention = retention(tx, it).await?;
    let by_policy = Retention::agents_share(retention, it.pool());
    let share = it.agent_amount.unwrap_or(by_policy);
    let by_hand = (share != by_policy).then(|| phrase!("as-agency-has-changed-it"));
    if r.role == Role::Person {
        let others = words!("pins-and-agencys-part");
        let by_terms = phrase!("by-their-terms-and-policy");
        rows.push(row![others, by_hand.unwrap_or(by_terms), Kopecks(it.amount.0 - share.0)]);
    } else {
        let kept: Value = match (by_hand, retention) {
            (Some(by_hand), _) => by_hand.into(),
            (None, Some(retention)) => retention.into(),
            (None, None) => words!("agency-has-no-policy").into(),
        };
        rows.push(row![FEE, phrase!("of-price", points = it.pricing.points), it.pricing.fee]);
        rows.push(row![POOL, words!("gross-less-fee"), it.pool()]);
        rows.push(row![AGENCYS_SHARE, kept, it.rows_with(share)[1].1]);
    }
    rows.push(row![AGENTS_SHARE, words!("rest"), share]);
    let left = row![AGENTS_SHARE, words!("what-compensations-have-left"), it.left().agent];
    rows.extend((it.taken_back.agent > Kopecks::ZERO).then_some(left));
    let estimate = words!("shares-are-estimate-by-todays");
    Ok(card(rows).note(it.agent_amount.is_none().then_some(estimate)))
}

fn to_the_gross(it: &Accrual) -> Vec<Vec<Value>> {
    let corrections: Vec<_> = it.adjustments.iter().filter(|row| row.kind != AdjustmentKind::Distribution).collect();
    let (basis, how): (_, Phrase) = match &it.pricing.rule {
        Some(rule) => (term(rule.basis), phrase!("of-price-by-rule", percent = rule.percent, name = &*rule.name)),
        None => (Cell::Empty, phrase!("added-by-hand", reason = it.reason.as_deref())),
    };
    let first = corrections.first().map_or(it.amount, |row| row.before);
    let mut rows = vec![row![words!("price"), basis, it.pricing.basis_amount], row![GROSS, how, first]];
    rows.extend(corrections.into_iter().map(|row| row![term(row.kind), &*row.reason, row.after]));
    rows
}
