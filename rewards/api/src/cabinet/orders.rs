//! Payout orders: an agency's to its agents, and PIN's to partners.

use std::collections::{BTreeMap, HashMap};

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, Words, phrase, words};
use rewards_domain::{
    Hold, Kopecks, Meta,
    accrual::Accrual,
    order::{
        GivenItems, Item, Order, OrderKind,
        OrderStatus::{Cancelled, Draft, Paid, PendingPayment, Rejected},
        Payment, PayoutStatus,
    },
    receipt::ITEMS_MAX,
    referral::Referral,
    term,
};
use rewards_service::{Result, Work, orders};
use rewards_storage::{self as storage, Entity, Filter, nets};
use uuid::Uuid;

use super::{
    history, lists,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    wording::*,
};

pub const ORDERS: Words = words!("payout-orders");
pub const OF_AGENCIES: Words = words!("agencies-orders");
const NEW: Words = words!("new-payout-order");
const APPROVE: Words = words!("approve");
const REJECT: Words = words!("reject");
const PAY: Words = words!("mark-as-paid");
const TO_PAY: Words = words!("bank-pays");
const PAID_ON: Words = words!("paid-on");
const FREED: Words = words!("its-shares-can-then-go");

/// PIN reads them, and records their returns.
fn is_of_all_agencies(r: &CabinetRequest) -> bool {
    r.section() == r.at("agency-orders")
}

fn kind(r: &CabinetRequest) -> OrderKind {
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
}

/// An accrual's or a referral's part in an order.
struct Share {
    meta: Meta,
    deal_id: Uuid,
    recipient_id: Uuid,
    amount: Kopecks,
    hold: Option<Hold>,
}

/// Those of an order, and perhaps all that one could take.
async fn shares(r: &CabinetRequest, tx: &mut ReadTx, order: Option<&Order>, with_payable: bool) -> Result<Vec<Share>> {
    async fn read<T: Entity>(tx: &mut ReadTx, ids: &[Uuid], payable: Option<Filter>) -> Result<Vec<T>> {
        let mut found = storage::some(tx, ids).await?;
        if let Some(payable) = payable {
            found.extend(storage::oldest(tx, &payable, ITEMS_MAX.saturating_sub(ids.len())).await?);
        }
        Ok(found)
    }
    let ids: Vec<_> = order.iter().flat_map(|it| &it.items).map(|item| item.share_id).collect();
    Ok(match kind(r) {
        OrderKind::AgencyCommission => {
            let found = read::<Accrual>(tx, &ids, with_payable.then(|| Accrual::of(r).payable_accruals(true))).await?;
            let share = |it: Accrual| Share {
                deal_id: it.parties.deal_id,
                recipient_id: it.parties.agent_id,
                amount: it.left().agent,
                hold: it.hold,
                meta: it.meta,
            };
            found.into_iter().map(share).collect()
        }
        OrderKind::ReferralReward => {
            let found = read::<Referral>(tx, &ids, with_payable.then(|| Filter::all().payable_referrals(true))).await?;
            let share = |it: Referral| Share {
                deal_id: it.basis.deal_id,
                recipient_id: it.basis.partner_id,
                amount: it.left(),
                hold: it.hold,
                meta: it.meta,
            };
            found.into_iter().map(share).collect()
        }
    })
}

impl Share {
    fn deal(&self, r: &CabinetRequest) -> Value {
        let section = if kind(r) == OrderKind::ReferralReward { "referrals" } else { "accruals" };
        let held = self.hold.map(|hold| phrase!("deal-id-hold", deal_id = self.deal_id, hold = term(hold)));
        Value::link(held.map_or(self.deal_id.into(), Value::from), r.at(format_args!("{section}/{}", self.meta.id)))
    }
}

/// The deal of each of its shares.
pub async fn deals_of(r: &CabinetRequest, tx: &mut ReadTx, order: &Order) -> Result<HashMap<Uuid, Value>> {
    Ok(shares(r, tx, Some(order), false).await?.iter().map(|share| (share.meta.id, share.deal(r))).collect())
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
    let (found, next) = lists::page::<Order>(r, tx, &Order::of(r)).await?;
    let of_all = is_of_all_agencies(r);
    let row = |it: &Order| {
        let paid_on = it.paid_at.map(|at| at.day());
        let start = row![Value::link(called(it), r.of(it.meta.id)), it.meta.created_at.day(), status(it), paid_on];
        start.into_iter().chain(of_all.then(|| it.company_id.into())).chain([it.amount.into()]).collect()
    };
    let start = [words!("order"), words!("made"), STATUS, PAID_ON];
    let table = Table::new([&start[..], &[AGENCY][..of_all.into()], &[AMOUNT]].concat(), found.iter().map(row));
    let page = Page::new(if of_all { OF_AGENCIES } else { ORDERS }).link(Button::new(NEW, r.to("new")));
    Ok(page.card(Card::new("list").table(table).link(next)))
}

fn called(it: &Order) -> Cell {
    it.number.as_deref().map_or(it.meta.id.into(), Into::into)
}

fn status(it: &Order) -> Value {
    let is_returned = !it.items.is_empty() && it.items.iter().all(|item| item.return_id.is_some());
    if is_returned { status_badge(PayoutStatus::Returned) } else { status_badge(it.status) }
}

/// What each person is to be paid.
fn by_recipient(it: &Order) -> Card {
    let mut sums = BTreeMap::<_, [Kopecks; 2]>::new();
    for item in &it.items {
        let [withheld, amount] = sums.entry(item.recipient_id).or_default();
        withheld.0 += item.withheld.0;
        amount.0 += item.amount.0;
    }
    let withholds = it.withheld > Kopecks::ZERO;
    let row = |who: Value, [withheld, amount]: [Kopecks; 2]| {
        [who].into_iter().chain(withholds.then(|| withheld.into())).chain([amount.into()]).collect()
    };
    let headings = if withholds { vec![RECIPIENT, WITHHELD, TO_PAY] } else { vec![RECIPIENT, AMOUNT] };
    let table = Table::new(headings, sums.into_iter().map(|(id, sums)| row(id.into(), sums)));
    let why = words!("what-is-withheld-repays-recipients");
    let returned = it.items.iter().filter(|item| item.return_id.is_some()).map(|item| item.amount.0);
    Card::new("about")
        .fact(PAID_ON, it.paid_at.map(|at| at.day()))
        .fact(REFERENCE, it.payment_reference.clone())
        .fact(words!("of-this-came-back"), returned.reduce(|sum, more| sum + more).map(Kopecks))
        .fact(REASON, it.reason.clone())
        .note(withholds.then_some(why))
        .table(table.total(row(TOTAL.into(), [it.withheld, it.amount])))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Order = r.read(tx).await?;
    let shares = shares(r, tx, Some(&it), false).await?;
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
    let items = Table::new([DEAL, RECIPIENT, STATUS, WITHHELD, TO_PAY], it.items.iter().map(item));
    let can_come_back = it.status == Paid && it.items.iter().any(|item| item.return_id.is_none());
    let action = |id, name| action_card(id, name, &it.meta);
    let paid_twice = if it.status == PendingPayment { twice_warning(tx, &it).await? } else { None };
    let mut page = Page::new(phrase!("payout-order", id = called(&it)))
        .warning(held_warning(&it, &shares).filter(|_| it.status != Paid))
        .warning(paid_twice)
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
    Ok(page.card(Card::titled("items", words!("by-deal")).table(items)).card(history::of(r, tx, &it.meta, &[]).await?))
}

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old = if r.id.is_some() { Some(r.read::<Order>(tx).await?) } else { None };
    let (all, own) = (shares(r, tx, old.as_ref(), true).await?, old.as_ref().map(|it| it.items.len()));
    let row = |(at, it): (usize, &Share)| {
        let is_ticked = own.is_none_or(|own| at < own) && it.hold.is_none() && it.amount > Kopecks::ZERO;
        row![lists::pick(&it.meta, it.deal_id, is_ticked), it.deal(r), it.recipient_id, it.amount]
    };
    let card = lists::draft_form(r, old.as_ref().map(|it| &it.meta))
        .note(words!("these-are-shares-whose-money"))
        .table(Table::new([TICK, DEAL, RECIPIENT, AMOUNT], all.iter().enumerate().map(row)));
    Ok(Page::new(if old.is_some() { words!("edit-order") } else { NEW }).card(card.with_ticks(r)))
}

async fn given(r: &CabinetRequest, work: &mut Work<'_>) -> Result<GivenItems> {
    let accrual_ids = match kind(r) {
        OrderKind::AgencyCommission => lists::picked::<Accrual>(r, work.reading()).await?,
        OrderKind::ReferralReward => lists::picked::<Referral>(r, work.reading()).await?,
    };
    Ok(GivenItems { accrual_ids })
}

async fn saved(r: &CabinetRequest, work: &mut Work<'_>, id: Uuid) -> Result<Outcome> {
    let it: Order = r.own::<Order>(id).read(work.reading()).await?;
    Ok(Outcome::done(phrase!("draft-is-saved-for", amount = it.amount)))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (new, given) = (r.new_entity()?, given(r, work).await?);
    orders::create(work, new, kind(r), &given).await?;
    saved(r, work, new.id).await
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r, work).await?;
    let id = orders::replace_items(work, &r.target::<Order>()?, &given).await?;
    saved(r, work, id).await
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
        .warning(held_warning(&it, &shares(r, work.reading(), Some(&it), false).await?)))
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
