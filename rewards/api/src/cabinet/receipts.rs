//! Developers' payments.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Words, phrase, text, words};
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    compensation::Compensation,
    receipt::{
        GivenReceipt, ITEMS_MAX, Receipt,
        ReceiptStatus::{Draft, Registered},
    },
};
use rewards_service::{Result, Work, receipts};
use rewards_storage::{self as storage, Filter, summaries};
use uuid::Uuid;

use super::{
    compensations::NEVER_CAME,
    history,
    lists::{self, PICK},
    request::{CabinetRequest, Owned},
    steps::Outcome,
    typed,
    wording::*,
};

const REGISTER: Words = words!("register");
const PAYMENT: Words = words!("payment");
const RECEIVED_ON: Words = words!("received-on");
const KEPT_OUT: Words = words!("compensations-kept-out");
const NETTED: &str = "netted-";

impl Owned for Receipt {
    fn of(_: &CabinetRequest) -> Filter {
        Filter::all()
    }
}

/// What a receipt's accruals come to, and its compensations.
#[derive(Clone, Copy, Default)]
struct Sums {
    accruals: i64,
    netted: i64,
}

fn with_sums(page: Page, payment: Option<Kopecks>, Sums { accruals, netted }: Sums) -> Page {
    let difference = payment.map(|payment| match payment.0 - accruals + netted {
        0 => Cell::from(words!("none-sums-agree")),
        difference => Kopecks(difference).into(),
    });
    let page = page.tile(PAYMENT, payment).tile(words!("its-accruals"), Kopecks(accruals));
    let page = if netted == 0 { page } else { page.tile(KEPT_OUT, Kopecks(-netted)) };
    page.tile(words!("difference"), difference)
}

const COLUMNS: [Words; 4] = [DEAL, COMPLETED, AGENCY, GROSS];

fn columns(r: &CabinetRequest, it: &Accrual) -> Vec<Value> {
    let deal = Value::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
    row![deal, it.parties.completed_at.day(), it.parties.agency_id, it.amount]
}

fn netted_columns(r: &CabinetRequest, it: &Compensation) -> Vec<Value> {
    let deal = phrase!("compensation-on", deal_id = it.deal_id);
    let deal = Value::link(deal, r.at(format_args!("compensations/{}", it.meta.id)));
    row![deal, Value::default(), it.agency_id, Kopecks(-it.taken_back.amount.0)]
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let start = |id| Value::link(words!("make-receipt"), format!("{}?developerCompanyId={id}", r.to("new")));
    let awaited =
        summaries::awaiting_receipt(tx).await?.into_iter().map(|(id, count, sum)| row![id, count, sum, start(id)]);
    let awaited = Card::titled("awaited", words!("confirmed-and-in-no-receipt"))
        .table(Table::new([DEVELOPER, ACCRUALS, GROSS, words!("text")], awaited));
    let (found, next) = lists::page::<Receipt>(r, tx, &Filter::all()).await?;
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
    let title = words!("receipts");
    Ok(Page::new(title).card(awaited).card(Card::titled("list", title).table(table).link(next)))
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
        .card(Card::new("items").note((it.status == Registered).then_some(hint)).table(Table::new(COLUMNS, rows)))
        .card(history::of(r, tx, &it.meta, &[]).await?))
}

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old = if r.id.is_some() { Some(r.read::<Receipt>(tx).await?) } else { None };
    let (it, ids) = (old.as_ref(), old.as_ref().map_or(&[][..], |it| &it.accrual_ids));
    let developer_id = it.map_or_else(|| r.needed("developerCompanyId", text::guid), |it| Ok(it.developer_id))?;
    let mut all: Vec<Accrual> = storage::some(tx, ids).await?;
    all.extend(
        storage::oldest(
            tx,
            &Filter::by("developer_id", developer_id).awaiting_receipt(),
            ITEMS_MAX.saturating_sub(ids.len()),
        )
        .await?,
    );
    let ticks: Vec<_> = all
        .iter()
        .enumerate()
        .map(|(at, own)| lists::pick(&own.meta, own.parties.deal_id, it.is_none() || at < ids.len()))
        .collect();
    let ticked =
        all.iter().zip(&ticks).filter(|(_, tick)| tick.field.as_ref().is_some_and(|field| field.is_ticked(r, "draft")));
    // The payment is never filled in from the accruals: it is the bank's figure that they are checked against.
    let amount = Field::rubles("amount", it.map(|it| it.amount)).called(words!("amount-in-bank-statement"));
    let payment = kernel_sheets::sheet::read_amount(&amount.value(r, "draft")).ok();
    let title = phrase!("payment-from", developer_id);
    let mut sums = Sums { accruals: ticked.map(|(it, _)| it.amount.0).sum(), netted: 0 };
    let mut rows = Vec::new();
    for (compensation, is_in_it) in nettable(tx, it, developer_id).await? {
        let tick =
            Field::row_tick(format!("{NETTED}{}", compensation.meta.id), true, is_in_it).called(compensation.deal_id);
        sums.netted += if tick.is_ticked(r, "draft") { compensation.taken_back.amount.0 } else { 0 };
        rows.push([row![tick], netted_columns(r, &compensation)].concat());
    }
    rows.extend(all.iter().zip(ticks.clone()).map(|(it, tick)| [vec![tick], columns(r, it)].concat()));
    let page = with_sums(Page::new(title), payment, sums);
    let card = lists::draft_form(r, it.map(|it| &it.meta))
        .field(Field::hidden("developerCompanyId", developer_id))
        .field(amount.required())
        .field(Field::day("receivedAt", Some(it.map_or(kernel_values::now(), |it| it.received_at).day())).required())
        .field(Field::text("paymentReference", it.and_then(|it| it.payment_reference.as_ref())))
        .table(Table::new([&[TICK][..], &COLUMNS].concat(), rows))
        .button(Button::link(words!("add-up"), r.afresh()));
    Ok(page.card(card.with_ticks(r)))
}

/// The developer's open compensations, each with whether the draft has it.
async fn nettable(tx: &mut ReadTx, draft: Option<&Receipt>, developer_id: Uuid) -> Result<Vec<(Compensation, bool)>> {
    let own = storage::some(tx, draft.map_or(&[], |it| &it.compensation_ids)).await?;
    let free = storage::oldest(tx, &Filter::by("developer_id", developer_id).awaiting_settlement(), ITEMS_MAX).await?;
    Ok(own.into_iter().map(|it| (it, true)).chain(free.into_iter().map(|it| (it, false))).collect())
}

fn given(r: &CabinetRequest, old: Option<&Receipt>) -> Result<GivenReceipt> {
    Ok(GivenReceipt {
        developer_company_id: r.needed("developerCompanyId", text::guid)?,
        amount: r.needed("amount", typed::rubles)?,
        received_at: r.moment("receivedAt", old.map(|it| it.received_at))?,
        payment_reference: r.input.text("paymentReference"),
        accrual_ids: r.ticked(PICK),
        compensation_ids: Some(r.ticked(NETTED)),
    })
}

fn saved() -> Outcome {
    Outcome::done(phrase!("draft-is-saved-no"))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::create(work, r.new_entity()?, &given(r, None)?).await.map(|()| saved())
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r, Some(&r.read(work.reading()).await?))?;
    receipts::edit(work, &r.target::<Receipt>()?, &given).await.map(|_| saved())
}

pub async fn register(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::register(work, &r.target::<Receipt>()?).await?;
    let it: Receipt = r.read(work.reading()).await?;
    let accruals: Vec<Accrual> = storage::some(work.reading(), &it.accrual_ids).await?;
    let (received_on, last_deal) =
        (it.received_at.day(), accruals.iter().map(|it| it.parties.completed_at.day()).max());
    let too_early = last_deal.filter(|day| received_on < *day).map(|day| phrase!("check-date-is", received_on, day));
    let card = about(&it).note(words!("money-goes-to-balances-of-agents"));
    Ok(Outcome::done(phrase!("registered-has-come", amount = it.amount))
        .after_asking(words!("register-this-receipt-question"), REGISTER, card)
        .warning(too_early))
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::cancel(work, &r.target::<Receipt>()?).await?;
    let freed = words!("its-accruals-can-then-go");
    let card = about(&r.read(work.reading()).await?).note(freed);
    Ok(Outcome::done(phrase!("draft-is-cancelled")).after_asking(CANCEL_IT, CANCEL, card))
}
