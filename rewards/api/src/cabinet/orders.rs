//! Payout orders: an agency's to its agents, and PIN's to partners.

use std::collections::HashMap;

use axum::response::Response;
use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::{Database, ReadTx};
use kernel_values::{Cell, Phrase, Words, phrase, words};
use rewards_domain::{
    Kopecks,
    order::{
        Item, Order, OrderKind,
        OrderStatus::{self, Cancelled, Draft, Paid, PendingPayment, Rejected},
        Payment, PayoutStatus,
    },
    term,
};
use rewards_service::{Result, Work, orders};
use rewards_storage::{self as storage, Filter, nets, search};
use uuid::Uuid;

use super::{
    history, lists,
    picking::Share,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};
use crate::downloads;

pub const ORDERS: Words = words!("payout-orders");
pub const OF_AGENCIES: Words = words!("agencies-orders");
pub const NEW: Words = words!("new-payout-order");
const APPROVE: Words = words!("approve");
const REJECT: Words = words!("reject");
const REGISTER: Words = words!("download-register");
const PAY: Words = words!("mark-as-paid");
const TO_PAY: Words = words!("bank-pays");
const PAID_ON: Words = words!("paid-on");
const FREED: Words = words!("its-shares-can-then-go");

/// PIN reads them, and records their returns.
fn is_of_all_agencies(r: &CabinetRequest) -> bool {
    r.section() == r.at("agency-orders")
}

pub fn kind(r: &CabinetRequest) -> OrderKind {
    if r.role == Role::Platform && !is_of_all_agencies(r) {
        OrderKind::ReferralReward
    } else {
        OrderKind::AgencyCommission
    }
}

impl Owned for Order {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::all()
            .and_if("company_id", (!is_of_all_agencies(r)).then_some(r.party))
            .named("kind", Some(kind(r).name()))
    }

    fn is_draft(&self) -> bool {
        self.status == Draft
    }
}

async fn shares(tx: &mut ReadTx, order: &Order) -> Result<Vec<Share>> {
    let ids: Vec<_> = order.items.iter().map(|item| item.share_id).collect();
    Ok(match order.kind {
        OrderKind::AgencyCommission => storage::some(tx, &ids).await?.into_iter().map(Share::of_agent).collect(),
        OrderKind::ReferralReward => storage::some(tx, &ids).await?.into_iter().map(Share::of_partner).collect(),
    })
}

/// The deal of each of its shares.
pub async fn deals_of(r: &CabinetRequest, tx: &mut ReadTx, order: &Order) -> Result<HashMap<Uuid, Value>> {
    Ok(shares(tx, order).await?.iter().map(|share| (share.meta.id, share.deal(r))).collect())
}

fn held_warning(order: &Order, shares: &[Share]) -> Option<Phrase> {
    let held = shares.iter().filter(|share| share.hold.is_some()).count();
    let has_shrunk = || shares.iter().map(|share| share.amount.0).sum::<i64>() < order.shares.0;
    match order.status {
        Draft if held > 0 => Some(phrase!("shares-that-are-held", held)),
        PendingPayment | Paid if held > 0 || has_shrunk() => Some(phrase!("some-of-these-shares-are")),
        Draft | PendingPayment | Paid | Rejected | Cancelled => None,
    }
}

async fn twice_warning(tx: &mut ReadTx, order: &Order) -> Result<Option<Phrase>> {
    let nets = nets::of(tx, order.recipients()).await?;
    let count = order.paying_twice(&nets).count();
    Ok((count > 0).then(|| phrase!("shares-that-another-order-has-paid", count)))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let page = Page::new(if is_of_all_agencies(r) { OF_AGENCIES } else { ORDERS }).link(Button::new(NEW, r.to("new")));
    let filter = Card::filter(&r.section(), words!("show"), [lists::by_text(r), lists::by_status(r, OrderStatus::ALL)]);
    Ok(page.card(filter).card(card(r, tx).await?))
}

pub async fn card(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let of_all = is_of_all_agencies(r);
    let filter = search::orders(tx, kind(r), (!of_all).then_some(r.party), &lists::terms(r)?).await?;
    let filter = filter.named("status", r.optional("status", typed::choice)?.map(OrderStatus::name));
    let (found, next) = lists::page::<Order>(r, tx, &filter).await?;
    let row = |it: &Order| {
        let paid_on = it.paid_at.map(|at| at.day());
        let start = row![Value::link(called(it), r.of(it.meta.id)), it.meta.created_at.day(), status(it), paid_on];
        start.into_iter().chain(of_all.then(|| it.company_id.into())).chain([it.amount.into()]).collect()
    };
    let start = [words!("order"), words!("made"), STATUS, PAID_ON];
    let table = Table::new([&start[..], &[AGENCY][..of_all.into()], &[AMOUNT]].concat(), found.iter().map(row));
    let is_paid = |it: &Order| it.status == Paid && it.items.iter().any(|item| item.return_id.is_none());
    Ok(Card::new("list").table(table.summed_where(lists::total_paid(r, &next), found.iter().map(is_paid))).link(next))
}

pub async fn register(r: CabinetRequest) -> crate::error::Result<Response> {
    let service = &r.cabinet.app.service;
    let it: Order = r.read(&mut service.db.begin_read().await?).await?;
    let title = phrase!("register-of", number = called(&it), status = term(it.status));
    Ok(downloads::workbook(&r.show(title), service.register(&it, r.lang, r.user()).await?))
}

pub fn called(it: &Order) -> Cell {
    it.number.as_deref().map_or(it.meta.id.into(), Into::into)
}

fn status(it: &Order) -> Value {
    let is_returned = !it.items.is_empty() && it.items.iter().all(|item| item.return_id.is_some());
    if is_returned { status_badge(PayoutStatus::Returned) } else { status_badge(it.status) }
}

/// What each person is to be paid.
fn by_recipient(it: &Order) -> Card {
    let withholds = it.withheld > Kopecks::ZERO;
    let row = |who: Value, [withheld, amount]: [Kopecks; 2]| {
        [who].into_iter().chain(withholds.then(|| withheld.into())).chain([amount.into()]).collect()
    };
    let headings = if withholds { vec![RECIPIENT, WITHHELD, TO_PAY] } else { vec![RECIPIENT, AMOUNT] };
    let table = Table::new(headings, it.by_recipient().into_iter().map(|(id, sums)| row(id.into(), sums)));
    let why = words!("what-is-withheld-repays-recipients");
    let returned = it.items.iter().filter(|item| item.return_id.is_some()).map(|item| item.amount.0);
    Card::new("about")
        .fact(PAID_ON, it.paid_at.map(|at| at.day()))
        .fact(REFERENCE, it.payment_reference.clone())
        .fact(words!("of-this-came-back"), returned.reduce(|sum, more| sum + more).map(Kopecks))
        .fact(REASON, it.reason.clone())
        .note(withholds.then_some(why))
        .table(table.by_name_in(0).summed(TOTAL))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Order = r.read(tx).await?;
    let shares = shares(tx, &it).await?;
    let deals: HashMap<_, _> = shares.iter().map(|share| (share.meta.id, share.deal(r))).collect();
    let item = |item: &Item| {
        let status = status_badge(item.status(it.status));
        row![
            deals.get(&item.share_id).cloned().unwrap_or_default(),
            item.recipient_id,
            status,
            item.withheld,
            item.amount
        ]
    };
    let items =
        Table::new([DEAL, RECIPIENT, STATUS, WITHHELD, TO_PAY], it.items.iter().map(item)).by_name_in(1).summed(TOTAL);
    let can_come_back = it.status == Paid && it.items.iter().any(|item| item.return_id.is_none());
    let action = |id, name| action_card(id, name, &it.meta);
    let paid_twice = if it.status == PendingPayment { twice_warning(tx, &it).await? } else { None };
    let mut page = Page::new(phrase!("payout-order", id = called(&it)))
        .warning(held_warning(&it, &shares).filter(|_| it.status != Paid))
        .warning(paid_twice)
        .link(matches!(it.status, PendingPayment | Paid).then(|| Button::link(REGISTER, r.to("file"))))
        .link(can_come_back.then(|| Button::link(CAME_BACK, r.to("came-back"))))
        .link((it.status == Draft).then(|| Button::link(EDIT, r.to("edit"))))
        .card(by_recipient(&it).fact(AGENCY, is_of_all_agencies(r).then_some(it.company_id)));
    page.status = Some(status(&it));
    page.cards.extend(match it.status {
        Draft => vec![
            action("approve", APPROVE).button(Button::new(APPROVE, r.to("approve"))),
            action("cancel", CANCEL).button(Button::danger(CANCEL, r.to("cancel"))),
        ],
        PendingPayment => vec![
            action("pay", PAY)
                .field(Field::day("paidAt", Some(kernel_values::now().day())).required())
                .field(Field::empty("paymentReference"))
                .button(Button::new(PAY, r.to("pay"))),
            action("reject", REJECT).field(Field::reason()).button(Button::danger(REJECT, r.to("reject"))),
        ],
        Paid | Rejected | Cancelled => Vec::new(),
    });
    Ok(page
        .card(Card::titled("items", words!("by-deal")).table(items))
        .card(history::of(tx, &it.meta, it.paid_at.map(|at| (Paid.name(), at))).await?))
}

pub async fn approve(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    orders::approve(work, &r.target::<Order>()?).await?;
    let it: Order = r.read(work.reading()).await?;
    let card = by_recipient(&it).note(words!("it-can-then-no-longer"));
    Ok(Outcome::done(phrase!("approved-is-to-be-paid", amount = it.amount)).after_asking(
        words!("approve-this-order-question"),
        APPROVE,
        card,
    ))
}

pub async fn pay(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    orders::mark_paid(
        work,
        &r.target::<Order>()?,
        &Payment { paid_at: r.moment("paidAt", None)?, payment_reference: r.input.text("paymentReference") },
    )
    .await?;
    let it: Order = r.read(work.reading()).await?;
    let (paid_on, made_on) = (it.paid_at.map(|at| at.day()), it.meta.created_at.day());
    let too_early = paid_on.filter(|day| *day < made_on).map(|day| phrase!("check-date", day, made_on));
    let card = by_recipient(&it).note(words!("do-this-only-once-bank-has"));
    Ok(Outcome::done(phrase!("marked-as-paid", amount = it.amount))
        .after_asking(words!("mark-this-order-as-paid-question"), PAY, card)
        .warning(too_early)
        .warning(twice_warning(work.reading(), &it).await?)
        .warning(held_warning(&it, &shares(work.reading(), &it).await?)))
}

pub async fn reject(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    orders::reject(work, &r.target::<Order>()?, &r.because()).await?;
    let card = by_recipient(&r.read(work.reading()).await?).note(words!("make-sure-that-bank-has-not-paid"));
    Ok(Outcome::done(phrase!("order-is-rejected")).after_asking(
        words!("reject-this-order-question"),
        REJECT,
        card.note(FREED),
    ))
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    orders::cancel(work, &r.target::<Order>()?).await?;
    let card = by_recipient(&r.read(work.reading()).await?).note(FREED);
    Ok(Outcome::done(phrase!("draft-is-cancelled")).after_asking(CANCEL_IT, CANCEL, card))
}
