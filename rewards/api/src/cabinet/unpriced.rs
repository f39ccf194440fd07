//! Deals that have an agent, and no standing commission.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::deal::Deal;
use rewards_service::{Result, Work, repricing};
use rewards_storage::{Filter, deals};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    lists::{self, PICK},
    page::{Button, Card, Page, Table},
    request::{CabinetRequest, Role},
    steps::Outcome,
    wording::*,
};

pub const UNPRICED: Words = Words("Deals with no commission", "Сделки без комиссии");
const PRICE: Words = Words("Price those ticked", "Рассчитать отмеченные");
const ROWS_MAX: u16 = 500;

fn developer(r: &CabinetRequest) -> Option<Uuid> {
    (r.role == Role::Developer).then_some(r.party)
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let is_own = developer(r).is_some();
    let filter = lists::in_days(r, Filter::all().and_if("developer_id", developer(r)))?;
    let found = deals::unpriced(tx, &filter, None, ROWS_MAX.into()).await?;
    let row = |deal: &Deal| {
        let sale = deal.sale.as_ref()?;
        let tick = Field::tick(format!("{PICK}{}", deal.id), 1, false).called(deal.id);
        let add = format!("{}?unpriced={}", r.at("accruals/new"), deal.id);
        Some(row![
            (!sale.is_partial()).then_some(tick),
            Cell::link(deal.id, add),
            sale.completed_at.day(),
            if is_own { sale.agent_id? } else { sale.developer_id },
            sale.agency_id,
            &*sale.property.kind,
            deal.unpriced.map(Cell::named),
            sale.property.final_price
        ])
    };
    let party = if is_own { AGENT } else { DEVELOPER };
    let headings = [TICK, DEAL, COMPLETED, party, AGENCY, Words("Type", "Тип"), WHY, PRICE_OF_DEAL];
    let cut_short = Words(
        "Only the latest are shown. Choose days to see others.",
        "Показаны только последние. Чтобы увидеть другие, выберите дни.",
    );
    let mut card = Card::new("list")
        .table(Table::new(headings, found.iter().filter_map(row)))
        .note(Words(
            "Once a rule fits a deal, tick it and price it. Or the developer can open it, and add its accrual by hand.",
            "Когда к сделке подойдёт правило, отметьте её и рассчитайте. Или застройщик может открыть сделку и добавить начисление вручную.",
        ))
        .note((found.len() == usize::from(ROWS_MAX)).then_some(cut_short));
    if !found.is_empty() {
        card = card.button(Button::new(PRICE, r.to("price"))).with_ticks(r);
    }
    Ok(Page::new(UNPRICED).card(lists::filter(r, Vec::new())).card(card))
}

pub async fn price(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let all = repricing::unpriced(work, developer(r), &r.ticked(PICK)).await?;
    let count = all.iter().filter(|deal| deal.unpriced.is_none()).count();
    let row = |deal: &Deal| {
        let made = deal.accruals.last().filter(|_| deal.unpriced.is_none());
        let rule = made.and_then(|it| it.pricing.rule.as_ref()).map(|rule| Cell::from(&*rule.name));
        row![deal.id, rule.or(deal.unpriced.map(Cell::named)), made.map(|it| it.amount)]
    };
    let card = Card::new("about").table(Table::new([DEAL, Words("Rule", "Правило"), GROSS], all.iter().map(row)));
    let said =
        worded!("Deals priced: {}. They await confirmation.", "Рассчитано сделок: {}. Они ждут подтверждения.", count);
    Ok(Outcome::done(said).after_asking(Words("Price these deals?", "Рассчитать сделки?"), PRICE, card))
}
