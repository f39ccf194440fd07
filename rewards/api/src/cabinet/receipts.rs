//! Developers' payments.

use kernel_pages::{Button, Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Words, phrase, words};
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    compensation::Compensation,
    doubts,
    receipt::{
        Receipt,
        ReceiptStatus::{self, Draft, Registered},
    },
};
use rewards_service::{Result, Work, receipts};
use rewards_storage::{self as storage, Filter, search, summaries};

use super::{
    compensations::NEVER_CAME,
    history, lists,
    request::{CabinetRequest, Owned},
    steps::Outcome,
    typed,
    wording::*,
};

const REGISTER: Words = words!("register");
const PAYMENT: Words = words!("payment");
const RECEIVED_ON: Words = words!("received-on");
const KEPT_OUT: Words = words!("compensations-kept-out");

impl Owned for Receipt {
    fn of(_: &CabinetRequest) -> Filter {
        Filter::all()
    }

    fn is_draft(&self) -> bool {
        self.status == Draft
    }
}

/// What a receipt's accruals come to, and its compensations.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub accruals: i64,
    pub netted: i64,
}

pub fn with_sums(page: Page, payment: Option<Kopecks>, Sums { accruals, netted }: Sums) -> Page {
    let difference = payment.map(|payment| match payment.0 - accruals + netted {
        0 => Cell::from(words!("sums-agree")),
        difference => Kopecks(difference).into(),
    });
    let page = page.tile(PAYMENT, payment).tile(words!("its-accruals"), Kopecks(accruals));
    let page = if netted == 0 { page } else { page.tile(KEPT_OUT, Kopecks(-netted)) };
    page.tile(words!("difference"), difference)
}

const COLUMNS: [Words; 4] = [DEAL, COMPLETED, AGENT, GROSS];

fn columns(r: &CabinetRequest, it: &Accrual) -> Vec<Value> {
    let deal = Value::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
    row![deal, it.parties.completed_at.day(), it.parties.agent_id, it.amount]
}

pub fn netted_columns(r: &CabinetRequest, it: &Compensation) -> Vec<Value> {
    let deal = phrase!("compensation-on", deal_id = it.deal_id);
    let deal = Value::link(deal, r.at(format_args!("compensations/{}", it.meta.id)));
    row![deal, Value::default(), it.recipient_id, Kopecks(-it.taken_back.amount.0)]
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let start = |id| Value::link(words!("make-receipt"), format!("{}?developerCompanyId={id}", r.to("new")));
    let awaited =
        summaries::awaiting_receipt(tx).await?.into_iter().map(|(id, count, sum)| row![id, count, sum, start(id)]);
    let awaited = Card::titled("awaited", words!("confirmed-and-in-no-receipt"))
        .table(Table::new([DEVELOPER, ACCRUALS, GROSS, words!("text")], awaited).by_name_in(0).summed(TOTAL));
    let filter =
        Card::filter(&r.section(), words!("show"), [lists::by_text(r), lists::by_status(r, ReceiptStatus::ALL)]);
    Ok(Page::new(words!("receipts")).card(awaited).card(filter).card(card(r, tx).await?))
}

pub async fn card(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let filter = search::receipts(tx, &lists::terms(r)?).await?;
    let filter = filter.named("status", r.optional("status", typed::choice)?.map(ReceiptStatus::name));
    let (found, next) = lists::page::<Receipt>(r, tx, &filter).await?;
    let row = |it: &Receipt| {
        let number = Value::link(&*it.number, r.of(it.meta.id));
        row![
            number,
            it.received_at.day(),
            status_badge(it.status),
            it.developer_id,
            it.payment_reference.clone(),
            it.amount
        ]
    };
    let table =
        Table::new([words!("number"), RECEIVED_ON, STATUS, DEVELOPER, REFERENCE, AMOUNT], found.iter().map(row));
    let table = table.summed_where(lists::total_paid(r, &next), found.iter().map(|it| it.status == Registered));
    Ok(Card::new("list").table(table).link(next))
}

fn about(it: &Receipt) -> Card {
    Card::new("about")
        .fact(DEVELOPER, it.developer_id)
        .fact(PAYMENT, it.amount)
        .fact(RECEIVED_ON, it.received_at.day())
        .fact(REFERENCE, it.payment_reference.clone())
        .fact(ACCRUALS, it.accrual_ids.len())
        .fact(KEPT_OUT, Some(it.compensation_ids.len()).filter(|count| *count > 0))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Receipt = r.read(tx).await?;
    let accruals: Vec<Accrual> = storage::some(tx, &it.accrual_ids).await?;
    let netted: Vec<Compensation> = storage::some(tx, &it.compensation_ids).await?;
    let sums = Sums {
        accruals: accruals.iter().map(|it| it.amount.0).sum(),
        netted: netted.iter().map(|it| it.taken_back.amount.0).sum(),
    };
    let is_draft = it.status == Draft;
    let agrees = it.amount.0 == sums.accruals - sums.netted && !accruals.is_empty();
    let voided = Some(rewards_storage::receipts::voided(tx, it.meta.id).await?).filter(|sum| *sum > Kopecks::ZERO);
    let voided = voided.filter(|_| it.status == Registered).map(|sum| phrase!("of-this-payment-never-came", sum));
    let rows = accruals.iter().map(|it| columns(r, it)).chain(netted.iter().map(|it| netted_columns(r, it)));
    let hint = words!("to-take-deals-money-back");
    let mut status = action_card("status", STATUS, &it.meta);
    status.buttons.extend(agrees.then(|| Button::new(REGISTER, r.to("register"))));
    let differs = words!("it-can-be-registered-only");
    let page = Page::new(phrase!("receipt-number", number = &*it.number)).status(status_badge(it.status));
    Ok(with_sums(page, Some(it.amount), sums)
        .link((it.status == Registered).then(|| Button::link(NEVER_CAME, r.to("never-came"))))
        .warning(voided)
        .link(is_draft.then(|| Button::link(EDIT, r.to("edit"))))
        .warning((is_draft && !agrees).then_some(differs))
        .card(if is_draft { about(&it) } else { about(&it).wide() })
        .card(is_draft.then(|| status.button(Button::danger(CANCEL, r.to("cancel")))))
        .card(
            Card::new("items")
                .note((it.status == Registered).then_some(hint))
                .table(Table::new(COLUMNS, rows).summed(TOTAL)),
        )
        .card(history::of(tx, &it.meta, Some((Registered.name(), it.received_at))).await?))
}

pub async fn register(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::register(work, &r.target::<Receipt>()?).await?;
    let it: Receipt = r.read(work.reading()).await?;
    let accruals: Vec<Accrual> = storage::some(work.reading(), &it.accrual_ids).await?;

    let others =
        storage::receipts::of_days(work.reading(), it.developer_id, (it.received_at.day(), it.received_at.day()))
            .await?;
    let card = about(&it).note(words!("money-goes-to-balances-of-agents"));
    Ok(Outcome::done(phrase!("registered-has-come", amount = it.amount))
        .after_asking(words!("register-this-receipt-question"), REGISTER, card)
        .warning(doubts::of_receipt(&it, &others, &accruals)))
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::cancel(work, &r.target::<Receipt>()?).await?;
    let freed = words!("its-accruals-can-then-go");
    let card = about(&r.read(work.reading()).await?).note(freed);
    Ok(Outcome::done(phrase!("draft-is-cancelled")).after_asking(CANCEL_IT, CANCEL, card))
}
