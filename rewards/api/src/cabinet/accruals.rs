//! Lists of accruals, and confirming many at once.

use kernel_pages::{Button, Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    Kopecks,
    accrual::{Accrual, AccrualStatus},
    compensation::Shares,
    doubts,
    stage::Stage,
};
use rewards_service::{Result, Target, Work, accruals, summaries::Estimates};
use rewards_storage::{self as storage, Filter, directory, search};
use uuid::Uuid;

use super::{
    accrual::CONFIRM,
    lists::{self, PICK},
    manual, own,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let mut fields = vec![lists::by_text(r), lists::by_status(r, AccrualStatus::ALL)];
    let page = match r.role {
        Role::Developer => Page::new(words!("accruals")).link(Button::link(manual::ADD, r.to("new"))),
        Role::Agency => {
            fields.push(lists::by_party(r, "agentUserId", directory::earners_of(tx, r.party).await?));
            Page::new(words!("commission"))
        }
        Role::Platform => {
            fields.push(lists::by_party(r, "developerCompanyId", directory::developers(tx).await?));
            Page::new(words!("accruals"))
        }
        Role::Person => {
            // "Money received" would read as a payment to them.
            let stages = [Stage::AwaitsConfirmation, Stage::AwaitsMoney, Stage::Due, Stage::Paid, Stage::Cancelled];
            fields[1] = own::by_stage(r, AccrualStatus::ALL.into_iter().zip(stages));
            own::agents_figures(r, tx).await?
        }
    };
    fields.push(lists::dated_by(r));
    Ok(page.card(lists::filter(r, fields)).card(card(r, tx, r.may_use(&r.to("confirm"))).await?))
}

fn selected(r: &CabinetRequest) -> Result<Filter> {
    let status = r.optional("status", typed::choice)?.map(AccrualStatus::name);
    let filter = Accrual::of(r).named("status", status).and_if("agent_id", r.optional("agentUserId", text::guid)?);
    Ok(filter.and_if("developer_id", r.optional("developerCompanyId", text::guid)?).dated(lists::dates(r)?))
}

type Cells = fn(&Accrual, Option<Shares>) -> Vec<Value>;

/// The headings of the parties and the sums that a role sees, and an accrual's. A cancelled one has no sums.
fn columns(role: Role) -> (&'static [Words], Cells) {
    match role {
        Role::Developer => (&[AGENCY, AGENT, GROSS], |it, left| {
            row![it.parties.agency_id, it.parties.agent_id, left.map(|it| it.amount)]
        }),
        Role::Agency => (&[AGENT, DEVELOPER, AGENCYS_SHARE, AGENTS_SHARE, POOL], |it, left| {
            let [agencys, agents] = [1, 2].map(|at| left.map(|left| left.rows()[at].1));
            row![it.parties.agent_id, it.parties.developer_id, agencys, agents, left.map(Shares::pool)]
        }),
        Role::Platform => (&[DEVELOPER, AGENT, GROSS, FEE], |it, left| {
            row![it.parties.developer_id, it.parties.agent_id, left.map(|it| it.amount), left.map(|it| it.fee)]
        }),
        Role::Person => {
            (&[DEVELOPER, own::YOUR_SHARE], |it, left| row![it.parties.developer_id, left.map(|it| it.agent)])
        }
    }
}

pub async fn card(r: &CabinetRequest, tx: &mut ReadTx, may_confirm: bool) -> Result<Card> {
    let filter = search::shares::<Accrual>(tx, selected(r)?, &lists::terms(r)?).await?;
    let (found, next) = lists::page::<Accrual>(r, tx, &filter).await?;
    let (headings, columns) = columns(r.role);
    let is_pending = |it: &Accrual| it.status == AccrualStatus::PendingConfirmation;
    let can_confirm = may_confirm && found.iter().any(is_pending);
    let mut estimates = Estimates::default();
    let mut shares = Vec::new();
    for it in &found {
        let mut left = it.left();
        if is_pending(it) {
            left.agent = estimates.agents_share(tx, (it.parties.agency_id, it.parties.agent_id), left.pool()).await?;
        }
        shares.push(it.stands().then_some(left));
    }
    let row = |(it, left): (&Accrual, Option<Shares>)| {
        let tick = is_pending(it).then(|| Value::from(lists::pick(&it.meta, it.parties.deal_id, false)));
        let tick = can_confirm.then(|| tick.unwrap_or_default());
        let deal = Value::link(it.parties.deal_id, r.of(it.meta.id));
        let start = row![deal, it.parties.completed_at.day(), stage_badge(r, it.stage(), it.status)];
        tick.into_iter().chain(start).chain(columns(it, left)).collect()
    };
    let headings = [&[TICK][..can_confirm.into()], &[DEAL, COMPLETED, STATUS], headings].concat();
    let table = Table::new(headings, found.iter().zip(shares).map(row)).summed(lists::total(r, &next));
    let has_estimates = matches!(r.role, Role::Agency | Role::Person) && found.iter().any(is_pending);
    let card = Card::new("list")
        .note(has_estimates.then_some(words!("unconfirmed-shares-are-estimates")))
        .table(table)
        .link(next);
    let confirm = Button::new(words!("confirm-those-ticked"), r.to("confirm"));
    Ok(if can_confirm { card.button(confirm).with_ticks(r) } else { card })
}

pub async fn confirm(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let ids = r.ticked(PICK);
    let target = |id: &Uuid| {
        Ok(Target { expected_version: Some(r.needed(&format!("{PICK}{id}"), text::whole)?), ..r.own::<Accrual>(*id) })
    };
    accruals::confirm_all(work, &ids.iter().map(target).collect::<Result<Vec<_>>>()?).await?;
    let all: Vec<Accrual> = storage::some(work.reading(), &ids).await?;
    let sum = Kopecks(all.iter().map(|it| it.amount.0).sum());
    let rows = all.iter().map(|it| row![it.parties.deal_id, it.parties.agency_id, it.parties.agent_id, it.amount]);
    let card = Card::new("about").table(Table::new([DEAL, AGENCY, AGENT, GROSS], rows).summed(TOTAL));
    let doubt = |it: &Accrual| Some(doubts::of_commission(it.amount, it.pricing.basis_amount)?.at(it.parties.deal_id));
    Ok(Outcome::done(phrase!("accruals-confirmed", count = all.len(), sum))
        .after_asking(words!("confirm-these-accruals-question"), CONFIRM, card)
        .warning(all.iter().filter_map(doubt)))
}
