//! An agency's own share, and its agents'.

use kernel_pages::{Card, Chart, Page, Table, Value, row, with};
use kernel_store::ReadTx;
use kernel_values::{Words, words};
use rewards_domain::{
    Day,
    accrual::{Accrual, AccrualStatus},
    net::HolderKind,
    statistics::AgentSums,
};
use rewards_service::{Result, summaries};
use uuid::Uuid;

use super::{
    lists,
    request::{CabinetRequest, Owned},
    withheld,
    wording::*,
};

/// Of the agents' shares, in the order of the statuses.
const STAGES: [Words; 4] =
    [words!("agents-unconfirmed"), words!("agents-awaited"), words!("agents-due"), words!("agents-paid")];

pub async fn summary(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let dates = lists::dates(r)?;
    let agents = summaries::by_agent(tx, &Accrual::of(r), dates).await?;
    let total: AgentSums = agents.values().sum();
    let own = summaries::of_agency(tx, r.party, &total, dates).await?;
    let accruals =
        ["by", "from", "to"].iter().fold(r.at("accruals"), |address, name| with(&address, name, r.value(name)));

    let held = Value::marked(words!("held-for-agency"), "main");
    let due = Value::link(STAGES[2], with(&accruals, "status", AccrualStatus::MoneyReceived));
    let mut page = Page::new(words!("summary"));
    page.tiles = vec![
        [held, own.held.into(), words!("own-share-now").into()],
        [words!("expected-by-agency").into(), own.expected.into(), words!("once-developers-pay").into()],
        [words!("paid-to-agency").into(), own.paid.into(), words!("by-pin").into()],
        [due, total.shares.money_received.into(), words!("agents-shares-whose-money-came").into()],
    ];

    let row = |(id, sums): (&Uuid, &AgentSums)| {
        let start = row![Value::link(id, with(&accruals, "agentUserId", id)), sums.accruals];
        start.into_iter().chain(sums.shares.figures().map(Value::from)).chain([sums.agencys_share().into()]).collect()
    };
    let headings = [&[AGENT, ACCRUALS][..], &STAGES, &[AGENCYS_SHARE]].concat();
    let table = Table::new(headings, agents.iter().map(row)).by_name_in(0).summed(TOTAL);
    let note = words!("agents-shares-note");

    let months = rewards_storage::summaries::months_of_agency(tx, r.party, dates.by).await?;
    let link = |month: Option<i64>| {
        let (first, last) = Day::month(month?)?;
        Some(with(&with(&r.afresh(), "from", first), "to", last))
    };
    let legend = [AGENCYS_SHARE, words!("agents-shares")];
    let chart = (!months.is_empty()).then(|| chart_card(Chart::new(legend, months.into_iter(), link)));
    let chart = chart.map(|card| card.note(words!("chart-has-confirmed-deals")));
    Ok(page
        .card(lists::filter(r, vec![lists::dated_by(r)]))
        .card(Card::titled("agents", words!("by-agent")).note(note).table(table))
        .card(chart)
        .card(withheld::card(r, tx, HolderKind::Agency).await?))
}
