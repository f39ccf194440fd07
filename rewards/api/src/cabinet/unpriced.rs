//! Deals that have an agent, and no standing commission.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Words, phrase, words};
use rewards_domain::{deal::Deal, term};
use rewards_service::{Result, Work, repricing};
use rewards_storage::{Filter, deals, search};
use uuid::Uuid;

use super::{
    lists::{self, PICK},
    request::{CabinetRequest, Role},
    steps::Outcome,
    wording::*,
};

pub const UNPRICED: Words = words!("deals-with-no-commission");
const PRICE: Words = words!("price-those-ticked");
const ROWS_MAX: u16 = 500;

fn developer(r: &CabinetRequest) -> Option<Uuid> {
    (r.role == Role::Developer).then_some(r.party)
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    Ok(Page::new(UNPRICED).card(lists::filter(r, vec![lists::by_text(r)])).card(card(r, tx, true).await?))
}

pub async fn card(r: &CabinetRequest, tx: &mut ReadTx, has_ticks: bool) -> Result<Card> {
    let is_own = developer(r).is_some();
    let filter = Filter::all().and_if("developer_id", developer(r)).dated(lists::days_of_deals(r)?);
    let filter = search::deals(tx, filter, &lists::terms(r)?).await?;
    let found = deals::unpriced(tx, &filter, None, ROWS_MAX.into()).await?;
    let row = |deal: &Deal| {
        let sale = deal.sale.as_ref()?;
        let tick = Field::row_tick(format!("{PICK}{}", deal.id), 1, false).called(deal.id);
        let add = format!("{}?unpriced={}", r.at("accruals/new"), deal.id);
        Some(row![
            if sale.is_partial() || !has_ticks { Value::default() } else { tick.into() },
            if r.may_use(&add) { Value::link(deal.id, add) } else { deal_link(r, deal.id) },
            sale.completed_at.day(),
            if is_own { sale.agent_id? } else { sale.developer_id },
            sale.agency_id,
            deal.unpriced.map(term)
        ])
    };
    let party = if is_own { AGENT } else { DEVELOPER };
    let headings = [TICK, DEAL, COMPLETED, party, AGENCY, WHY];
    let cut_short = words!("only-latest-are-shown");
    let mut card = Card::new("list")
        .table(Table::new(headings, found.iter().filter_map(row)))
        .note(words!("once-rule-fits-deal-tick"))
        .note((found.len() == usize::from(ROWS_MAX)).then_some(cut_short));
    if has_ticks && !found.is_empty() {
        card = card.button(Button::new(PRICE, r.to("price"))).with_ticks(r);
    }
    Ok(card)
}

pub async fn price(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let all = repricing::unpriced(work, developer(r), &r.ticked(PICK)).await?;
    let count = all.iter().filter(|deal| deal.unpriced.is_none()).count();
    let row = |deal: &Deal| {
        let made = deal.accruals.last().filter(|_| deal.unpriced.is_none());
        let rule = made.and_then(|it| it.pricing.rule.as_ref()).map(|rule| Cell::from(&*rule.name));
        row![deal.id, rule.or(deal.unpriced.map(term)), made.map(|it| it.amount)]
    };
    let card = Card::new("about").table(Table::new([DEAL, words!("rule"), GROSS], all.iter().map(row)).summed(TOTAL));
    let said = phrase!("deals-priced", count);
    Ok(Outcome::done(said).after_asking(words!("price-these-deals-question"), PRICE, card))
}
