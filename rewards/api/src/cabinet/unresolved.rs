//! What came from other services, and has earned nobody anything.

use kernel_sheets::Words;
use kernel_store::Snapshot;
use rewards_service::Result;
use rewards_storage::{
    Filter,
    letters::{self, Letter},
    unpriced::{self, UnpricedDeal},
};

use super::{
    cell::Cell,
    lists::{self, PAGE_ROWS},
    page::{Card, Page, Table},
    visitor::{Role, Visitor},
    wording::*,
};

pub const UNPRICED: Words = Words("Deals with no rule", "Сделки без правила");
pub const LETTERS: Words = Words("Dead letters", "Непринятые сообщения");
const UNPRICED_ROWS_MAX: u16 = 500;

pub async fn unpriced(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let is_own = v.role == Role::Developer;
    let filter = lists::in_days(v, Filter::all().and_if("developer_id", is_own.then_some(v.party)))?;
    let found = unpriced::open(tx, &filter, UNPRICED_ROWS_MAX.into()).await?;
    let row = |UnpricedDeal { parties, property_type, final_price }: &_| {
        let add = format!("{}?unpriced={}", v.at("accruals/new"), parties.deal_id);
        let party = if is_own { parties.agent_id } else { parties.developer_id };
        row![
            Cell::link(parties.deal_id, add),
            parties.completed_at.day(),
            party,
            parties.agency_id,
            &**property_type,
            *final_price
        ]
    };
    let headings =
        [DEAL, COMPLETED, if is_own { AGENT } else { DEVELOPER }, AGENCY, Words("Type", "Тип"), Words("Price", "Цена")];
    let cut_short = Words(
        "Only the latest are shown. Choose days to see others.",
        "Показаны только последние. Чтобы увидеть другие, выберите дни.",
    );
    let card = Card::new("list").table(Table::new(headings, found.iter().map(row))).note(Words(
        "No active rule fitted these deals, so they have no commission. The developer can open one, and add its accrual by hand.",
        "К этим сделкам не подошло ни одно действующее правило, поэтому комиссии по ним нет. Застройщик может открыть сделку и добавить начисление вручную.",
    ));
    Ok(Page::new(UNPRICED)
        .card(lists::filter(v, Vec::new()))
        .card(card.note((found.len() == usize::from(UNPRICED_ROWS_MAX)).then_some(cut_short))))
}

pub async fn letters(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let found = letters::open(tx, v.optional("after", Visitor::whole)?.unwrap_or(0), i64::from(PAGE_ROWS) + 1).await?;
    let (found, next) = lists::cut(v, found.into_iter().map(|it| (it.id, it)).collect(), "after");
    let row = |Letter { id, topic, refusal, refused_at, .. }| {
        row![id.to_string(), refused_at, Cell::named(refusal.code), Cell::code(format!("{topic}: {}", refusal.reason))]
    };
    let headings = [
        Words("Number", "Номер"),
        Words("When", "Когда"),
        Words("Cause", "Причина"),
        Words("For the operator", "Для оператора"),
    ];
    let card = Card::new("list").table(Table::new(headings, found.into_iter().map(row))).link(next).note(Words(
        "These messages were refused. Once the cause is put right, an operator replays them by their numbers.",
        "Эти сообщения не приняты. Когда причина устранена, оператор повторяет их по номерам.",
    ));
    Ok(Page::new(LETTERS).card(card))
}
