//! From a deal's price to its shares, so far as each party may know them.

use kernel_sheets::{Worded, Words};
use kernel_store::ReadTx;
use rewards_domain::{
    AdjustmentKind, Kopecks,
    accrual::{Accrual, AccrualStatus},
    policy::Retention,
};
use rewards_service::Result;
use rewards_storage::settings;

use super::{
    cell::Cell,
    page::{Card, Table},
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

pub fn card(rows: Vec<Vec<Cell>>) -> Card {
    let headings = [Words("What", "Что"), Words("How", "Как"), AMOUNT];
    Card::titled("arithmetic", Words("Why it is this sum", "Как получилась сумма")).table(Table::new(headings, rows))
}

pub async fn of_accrual(r: &CabinetRequest, tx: &mut ReadTx, it: &Accrual) -> Result<Card> {
    let mut rows = to_the_gross(it);
    if r.role == Role::Developer || it.agent_amount.is_none() && it.status == AccrualStatus::Cancelled {
        return Ok(card(rows));
    }
    let retention = retention(tx, it).await?;
    let by_policy = Retention::agents_share(retention, it.pool());
    let share = it.agent_amount.unwrap_or(by_policy);
    let by_hand = (share != by_policy).then(|| worded!("As the agency has changed it", "Как изменило агентство"));
    if r.role == Role::Person {
        let others = Words("PIN’s and the agency’s part", "Доля PIN и агентства");
        let by_terms = worded!("By their terms and policy", "По их условиям и политике");
        rows.push(row![others, by_hand.unwrap_or(by_terms), Kopecks(it.amount.0 - share.0)]);
    } else {
        let kept: Cell = match (by_hand, retention) {
            (Some(by_hand), _) => by_hand.into(),
            (None, Some(retention)) => retention.into(),
            (None, None) => Words("The agency has no policy", "У агентства нет политики").into(),
        };
        rows.push(row![FEE, worded!("{} of the price", "{} от цены", it.pricing.points), it.pricing.fee]);
        rows.push(row![POOL, Words("The gross less the fee", "Комиссия за вычетом доли PIN"), it.pool()]);
        rows.push(row![AGENCYS_SHARE, kept, it.rows_with(share)[1].1]);
    }
    rows.push(row![AGENTS_SHARE, Words("The rest", "Остаток"), share]);
    let left = row![AGENTS_SHARE, Words("What compensations have left", "Остаток после компенсаций"), it.left().agent];
    rows.extend((it.taken_back.agent > Kopecks::ZERO).then_some(left));
    let estimate = Words(
        "The shares are an estimate by today’s policy. They are fixed when the developer confirms.",
        "Доли оценены по нынешней политике. Они закрепляются, когда застройщик подтверждает начисление.",
    );
    Ok(card(rows).note(it.agent_amount.is_none().then_some(estimate)))
}

fn to_the_gross(it: &Accrual) -> Vec<Vec<Cell>> {
    let corrections: Vec<_> = it.adjustments.iter().filter(|row| row.kind != AdjustmentKind::Distribution).collect();
    let (basis, how): (_, Worded) = match &it.pricing.rule {
        Some(rule) => (
            Cell::named(rule.basis),
            worded!("{} of the price, by the rule “{}”", "{} от цены, по правилу «{}»", rule.percent, &*rule.name),
        ),
        None => (Cell::default(), worded!("Added by hand: {}", "Добавлено вручную: {}", it.reason.as_deref())),
    };
    let first = corrections.first().map_or(it.amount, |row| row.before);
    let mut rows = vec![row![Words("Price", "Цена"), basis, it.pricing.basis_amount], row![GROSS, how, first]];
    rows.extend(corrections.into_iter().map(|row| row![Cell::named(row.kind), &*row.reason, row.after]));
    rows
}
