//! Payments of an order that have come back, or were never made.

use kernel_pages::{Button, Card, Field, Page, Table, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, words};
use rewards_domain::{
    given::{self, Time},
    order::{Item, Order},
    payout_return::{GivenReturn, PayoutReturn},
    receipt::ITEMS_MAX,
    term,
};
use rewards_service::{Result, Target, Work, orders};

use super::{lists::PICK, orders::deals_of, request::CabinetRequest, steps::Outcome, typed, wording::*};

const RECORD: Words = words!("record-return");
const BY_THE_BANK: &str = "ReturnedByTheBank";
const BY_MISTAKE: &str = "MarkedByMistake";

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let order: Order = r.read(tx).await?;
    let deals = deals_of(r, tx, &order).await?;
    let row = |item: &Item| {
        let tick =
            Field::row_tick(format!("{PICK}{}", item.id), true, order.items.len() == 1).called(item.recipient_id);
        row![tick, deals.get(&item.share_id).cloned().unwrap_or_default(), item.recipient_id, item.amount]
    };
    let standing = order.items.iter().filter(|item| item.return_id.is_none());
    let card = Card::new("draft")
        .field(one_of("cause", None::<&str>, [BY_THE_BANK, BY_MISTAKE]).or(CHOOSE).required())
        .field(Field::day("returnedAt", Some(kernel_values::now().day())))
        .field(Field::reason())
        .table(Table::new([TICK, DEAL, RECIPIENT, AMOUNT], standing.map(row)).by_name_in(2))
        .button(Button::danger(RECORD, r.to("return")));
    Ok(Page::new(CAME_BACK).card(card.with_ticks(r)))
}

pub async fn record(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (new, order) = (r.new_entity()?, r.read::<Order>(work.reading()).await?);
    let is_cash = r.needed("cause", typed::any_text)? != BY_MISTAKE;
    let returned_at: Option<Time> = is_cash.then(|| r.moment("returnedAt", None)).transpose()?;
    let item_ids = r.ticked(PICK);
    given::list("accrualIds", &item_ids, ITEMS_MAX)?;
    let given =
        GivenReturn { order_id: order.meta.id, item_ids: Some(item_ids), returned_at, reason: r.because().reason };
    orders::record_return(work, new, &given).await?;

    let it: PayoutReturn = Target::any(new.id).read(work.reading()).await?;
    let order: Order = r.read(work.reading()).await?;
    let deals = deals_of(r, work.reading(), &order).await?;
    let returned = order.items.iter().filter(|item| item.return_id == Some(new.id));
    let rows = returned.map(|item| {
        row![deals.get(&item.share_id).cloned().unwrap_or_default(), item.recipient_id, item.withheld, item.amount]
    });
    let card = Card::new("about")
        .fact(words!("what-happened"), term(if is_cash { BY_THE_BANK } else { BY_MISTAKE }))
        .fact(DAY, it.returned_at.or(order.paid_at).map(|at| at.day()))
        .fact(REASON, it.reason)
        .note(words!("these-sums-return-to-balances-and"))
        .table(Table::new([DEAL, RECIPIENT, WITHHELD, AMOUNT], rows).summed(TOTAL));
    let said = phrase!("returned-amount", amount = it.amount);
    Ok(Outcome::done(said).after_asking(words!("record-this-return-question"), RECORD, card))
}
