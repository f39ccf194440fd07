//! Payout orders: an agency's to its agents, and PIN's to partners.

use std::collections::{BTreeMap, HashMap};

use kernel_sheets::Words;
use kernel_store::Snapshot;
use rewards_domain::{
    Kopecks, Meta,
    accrual::Accrual,
    order::{
        GivenItems, Order, OrderKind,
        OrderStatus::{Cancelled, Draft, Paid, PendingPayment, Rejected},
        Payment,
    },
    receipt::ITEMS_MAX,
    referral::Referral,
};
use rewards_service::{Result, Work, orders};
use rewards_storage::{self as storage, Entity, Filter};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    history, lists,
    page::{Button, Card, Page, Table},
    steps::Outcome,
    visitor::{Owned, Role, Visitor},
    wording::*,
};

pub const ORDERS: Words = Words("Payout orders", "Ведомости выплат");
const NEW: Words = Words("New payout order", "Новая ведомость");
const APPROVE: Words = Words("Approve", "Утвердить");
const REJECT: Words = Words("Reject", "Отклонить");
const PAY: Words = Words("Mark as paid", "Отметить выплату");
const RECIPIENT: Words = Words("Recipient", "Получатель");
const PAID_ON: Words = Words("Paid on", "Дата выплаты");
const FREED: Words =
    Words("Its shares can then go into another order.", "После этого суммы можно включить в другую ведомость.");

fn kind(v: &Visitor) -> OrderKind {
    if v.role == Role::Platform { OrderKind::ReferralReward } else { OrderKind::AgencyCommission }
}

impl Owned for Order {
    fn of(v: &Visitor) -> Filter {
        Filter::by("company_id", v.party).named("kind", Some(kind(v).name()))
    }
}

/// An accrual's or a referral's part in an order.
struct Share {
    meta: Meta,
    deal_id: Uuid,
    recipient_id: Uuid,
    amount: Kopecks,
    is_deal_cancelled: bool,
}

/// Those of an order, and perhaps all that one could take.
async fn shares(v: &Visitor, tx: &mut Snapshot, order: Option<&Order>, with_payable: bool) -> Result<Vec<Share>> {
    async fn read<T: Entity>(tx: &mut Snapshot, ids: &[Uuid], payable: Option<Filter>) -> Result<Vec<T>> {
        let mut found = storage::some(tx, ids).await?;
        if let Some(payable) = payable {
            found.extend(storage::oldest(tx, &payable, ITEMS_MAX.saturating_sub(ids.len())).await?);
        }
        Ok(found)
    }
    let ids: Vec<_> = order.iter().flat_map(|it| &it.items).map(|item| item.share_id).collect();
    Ok(match kind(v) {
        OrderKind::AgencyCommission => {
            let found = read::<Accrual>(tx, &ids, with_payable.then(|| Accrual::of(v).payable_accruals(true))).await?;
            let share = |Accrual { meta, parties, agent_amount, deal_cancelled, .. }| Share {
                meta,
                deal_id: parties.deal_id,
                recipient_id: parties.agent_id,
                amount: agent_amount.unwrap_or_default(),
                is_deal_cancelled: deal_cancelled,
            };
            found.into_iter().map(share).collect()
        }
        OrderKind::ReferralReward => {
            let found = read::<Referral>(tx, &ids, with_payable.then(|| Filter::all().payable_referrals(true))).await?;
            let share = |Referral { meta, grounds, amount, deal_cancelled, .. }| Share {
                meta,
                deal_id: grounds.deal_id,
                recipient_id: grounds.partner_id,
                amount,
                is_deal_cancelled: deal_cancelled,
            };
            found.into_iter().map(share).collect()
        }
    })
}

impl Share {
    fn deal(&self, v: &Visitor) -> Cell {
        let section = if v.role == Role::Platform { "referrals" } else { "accruals" };
        let cancelled =
            self.is_deal_cancelled.then(|| worded!("{} (the deal is cancelled)", "{} (сделка отменена)", self.deal_id));
        Cell::link(cancelled.map_or(self.deal_id.into(), Cell::from), v.at(format_args!("{section}/{}", self.meta.id)))
    }
}

pub async fn list(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let (found, next) = lists::page::<Order>(v, tx, &Order::of(v)).await?;
    let row = |it: &Order| {
        row![
            Cell::link(it.meta.id, v.of(it.meta.id)),
            it.meta.created_at.day(),
            Cell::status(it.status),
            it.paid_at.map(|at| at.day()),
            it.amount
        ]
    };
    let table = Table::new(
        [Words("Order", "Ведомость"), Words("Made", "Создана"), STATUS, PAID_ON, AMOUNT],
        found.iter().map(row),
    );
    Ok(Page::new(ORDERS).link(Button::new(NEW, v.to("new"))).card(Card::new("list").table(table).link(next)))
}

/// What each person is to be paid.
fn by_recipient(it: &Order) -> Card {
    let mut sums = BTreeMap::<_, Kopecks>::new();
    it.items.iter().for_each(|item| sums.entry(item.recipient_id).or_default().0 += item.amount.0);
    let table =
        Table::new([RECIPIENT, AMOUNT], sums.into_iter().map(|(id, sum)| row![id, sum])).total(row![TOTAL, it.amount]);
    Card::new("about").fact(PAID_ON, it.paid_at.map(|at| at.day())).fact(REASON, it.reason.clone()).table(table)
}

pub async fn show(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let it: Order = v.read(tx).await?;
    let shares: HashMap<_, _> =
        shares(v, tx, Some(&it), false).await?.into_iter().map(|share| (share.meta.id, share)).collect();
    let items = it
        .items
        .iter()
        .map(|item| row![shares.get(&item.share_id).map(|share| share.deal(v)), item.recipient_id, item.amount]);
    let action = |id, name| Card::action(id, name, &it.meta);
    let mut page = Page::new(worded!("Payout order {}", "Ведомость выплат {}", it.meta.id))
        .in_status(it.status)
        .link((it.status == Draft).then(|| Button::link(EDIT, v.to("edit"))))
        .card(by_recipient(&it));
    page.cards.extend(match it.status {
        Draft => vec![
            action("approve", APPROVE).button(Button::new(APPROVE, v.to("approve"))),
            action("cancel", CANCEL).button(Button::danger(CANCEL, v.to("cancel"))),
        ],
        PendingPayment => vec![
            action("pay", PAY)
                .field(Field::day("paidAt", Some(kernel_values::now().day())).required())
                .button(Button::new(PAY, v.to("pay"))),
            action("reject", REJECT).field(Field::reason()).button(Button::danger(REJECT, v.to("reject"))),
        ],
        Paid | Rejected | Cancelled => Vec::new(),
    });
    Ok(page
        .card(Card::titled("items", Words("By deal", "По сделкам")).table(Table::new([DEAL, RECIPIENT, AMOUNT], items)))
        .card(history::of(v, tx, &it.meta, &[]).await?))
}

pub async fn form(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let old = if v.id.is_some() { Some(v.read::<Order>(tx).await?) } else { None };
    let (all, own) = (shares(v, tx, old.as_ref(), true).await?, old.as_ref().map(|it| it.items.len()));
    let row = |(at, it): (usize, &Share)| {
        let is_ticked = own.map_or(!it.is_deal_cancelled, |own| at < own);
        row![lists::pick(&it.meta, it.deal_id, is_ticked), it.deal(v), it.recipient_id, it.amount]
    };
    let card = lists::draft_form(v, old.as_ref().map(|it| &it.meta))
        .note(Words(
            "These are the shares whose money has come, and which no order holds.",
            "Здесь суммы, по которым поступили деньги и которых нет в других ведомостях.",
        ))
        .table(Table::new([TICK, DEAL, RECIPIENT, AMOUNT], all.iter().enumerate().map(row)));
    Ok(Page::new(if old.is_some() { Words("Edit the order", "Изменение ведомости") } else { NEW })
        .card(card.with_ticks(v)))
}

async fn given(v: &Visitor, work: &mut Work<'_>) -> Result<GivenItems> {
    let accrual_ids = match kind(v) {
        OrderKind::AgencyCommission => lists::picked::<Accrual>(v, work.reading()).await?,
        OrderKind::ReferralReward => lists::picked::<Referral>(v, work.reading()).await?,
    };
    Ok(GivenItems { accrual_ids })
}

async fn saved(v: &Visitor, work: &mut Work<'_>, id: Uuid) -> Result<Outcome> {
    let it: Order = v.own::<Order>(id).read(work.reading()).await?;
    Ok(Outcome::done(worded!("The draft is saved, for {}.", "Черновик на {} сохранён.", it.amount)))
}

pub async fn create(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let (new, given) = (v.new_entity()?, given(v, work).await?);
    orders::create(work, new, kind(v), &given).await?;
    saved(v, work, new.id).await
}

pub async fn save(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(v, work).await?;
    let id = orders::replace_items(work, &v.target::<Order>()?, &given).await?;
    saved(v, work, id).await
}

pub async fn approve(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    orders::approve(work, &v.target::<Order>()?).await?;
    let it: Order = v.read(work.reading()).await?;
    let card =
        by_recipient(&it).note(Words("It can then no longer be edited.", "После этого изменить её будет нельзя."));
    Ok(Outcome::done(worded!("Approved: {} is to be paid.", "Утверждено к выплате: {}.", it.amount)).after_asking(
        Words("Approve this order?", "Утвердить ведомость?"),
        APPROVE,
        card,
    ))
}

pub async fn pay(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    orders::mark_paid(work, &v.target::<Order>()?, &Payment { paid_at: v.moment("paidAt", None)? }).await?;
    let it: Order = v.read(work.reading()).await?;
    let (paid_on, made_on) = (it.paid_at.map(|at| at.day()), it.meta.created_at.day());
    let too_early = paid_on.filter(|day| *day < made_on).map(|day| {
        worded!(
            "Check the date: {} is before the order was made, on {}.",
            "Проверьте дату: {} — раньше, чем создана ведомость ({}).",
            day,
            made_on
        )
    });
    let card = by_recipient(&it).note(Words(
        "Do this only once the bank has paid. These sums leave the balances, and that cannot be undone.",
        "Делайте это только после платежа в банке. Суммы спишутся с балансов, и отменить это нельзя.",
    ));
    Ok(Outcome::done(worded!("Marked as paid: {}.", "Выплата отмечена: {}.", it.amount))
        .after_asking(Words("Mark this order as paid?", "Отметить выплату по ведомости?"), PAY, card)
        .warning(too_early))
}

pub async fn reject(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    orders::reject(work, &v.target::<Order>()?, &v.because()).await?;
    let card = by_recipient(&v.read(work.reading()).await?)
        .note(Words("Make sure that the bank has not paid it.", "Убедитесь, что банк её не исполнил."));
    Ok(Outcome::done(worded!("The order is rejected.", "Ведомость отклонена.")).after_asking(
        Words("Reject this order?", "Отклонить ведомость?"),
        REJECT,
        card.note(FREED),
    ))
}

pub async fn cancel(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    orders::cancel(work, &v.target::<Order>()?).await?;
    let card = by_recipient(&v.read(work.reading()).await?).note(FREED);
    Ok(Outcome::done(worded!("The draft is cancelled.", "Черновик отменён.")).after_asking(CANCEL_IT, CANCEL, card))
}
