//! Taking back a commission or a referral, and settling that.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    compensation::{
        Compensation,
        CompensationStatus::{self, Cancelled, Open, Reversed, Settled},
        GivenCompensation, Method, Refund,
    },
    given,
    net::{Holder, HolderKind},
    receipt::{ITEMS_MAX, Receipt},
    referral::{Referral, ReferralStatus},
};
use rewards_service::{New, Result, Target, Work, compensations};
use rewards_storage::{self as storage, Filter, nets};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    history, lists,
    page::{Button, Card, Page, Table},
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    wording::*,
};

pub const COMPENSATIONS: Words = Words("Compensations", "Компенсации");
pub const NEVER_CAME: Words = Words("The money never came", "Денег не было");
const TAKE_BACK: Words = Words("Take money back", "Вернуть деньги");
const REFUND: Words = Words("Record the refund", "Отметить возврат");
const CANCEL: Words = Words("Cancel the compensation", "Отменить компенсацию");
const REVERSE: Words = Words("Reverse it", "Сторнировать");
const OWED_AGAIN: Words =
    Words("The deal is good, and the developer still owes it", "Сделка в силе, и застройщик по-прежнему должен за неё");

impl Owned for Compensation {
    fn of(_: &CabinetRequest) -> Filter {
        Filter::all()
    }
}

fn address(r: &CabinetRequest, id: Uuid) -> String {
    r.at(format_args!("compensations/{id}"))
}

/// Those of one accrual or referral, so far as the visitor may know them.
pub fn of_share(r: &CabinetRequest, all: &[Compensation]) -> Option<Card> {
    let shown: &[usize] = match r.role {
        _ if all.first()?.is_of_a_referral() => &[],
        Role::Developer => &[],
        Role::Person => &[2],
        Role::Agency | Role::Platform => &[0, 1, 2],
    };
    let row = |it: &Compensation| {
        let day = it.settlement.as_ref().map_or(it.meta.created_at, |it| it.settled_at).day();
        let start =
            row![Cell::link(day, address(r, it.meta.id)), Cell::status(it.status), it.method().map(Cell::named)];
        let parts = shown.iter().map(|at| it.taken_back.rows()[*at].1.into());
        start.into_iter().chain(row![&*it.reason, it.taken_back.amount]).chain(parts).collect()
    };
    let parts = shown.iter().map(|at| [FEE, AGENCYS_SHARE, AGENTS_SHARE][*at]);
    let headings = [DAY, STATUS, Words("How", "Как"), REASON, AMOUNT].into_iter().chain(parts);
    Some(Card::titled("compensations", TAKEN_BACK).table(Table::new(Vec::from_iter(headings), all.iter().map(row))))
}

pub fn accrual_form(r: &CabinetRequest, it: &Accrual) -> Option<Card> {
    let left = Some(it.uncompensated().amount).filter(|left| it.has_money() && *left > Kopecks::ZERO)?;
    let owed_again = Field::tick("owedAgain".into(), true, false).called(OWED_AGAIN);
    let card = Card::titled("compensate", TAKE_BACK)
        .field(Field::hidden("accrualId", it.meta.id))
        .field(Field::rubles("amount", Some(left)).required())
        .field(Field::reason())
        .field((left == it.amount).then_some(owed_again));
    Some(card.button(Button::danger(TAKE_BACK, r.at("compensations/create"))))
}

pub fn referral_form(r: &CabinetRequest, it: &Referral) -> Option<Card> {
    let card =
        Card::titled("compensate", TAKE_BACK).field(Field::hidden("referralId", it.meta.id)).field(Field::reason());
    let is_offered = it.status == ReferralStatus::Paid && it.left() > Kopecks::ZERO;
    is_offered.then(|| card.button(Button::danger(TAKE_BACK, r.at("compensations/create"))))
}

pub fn table(r: &CabinetRequest, all: &[Compensation]) -> Table {
    let row = |it: &Compensation| {
        let deal = Cell::link(it.deal_id, address(r, it.meta.id));
        row![
            deal,
            it.meta.created_at.day(),
            Cell::status(it.status),
            it.developer_id,
            &*it.reason,
            it.taken_back.amount
        ]
    };
    Table::new([DEAL, Words("Made", "Создана"), STATUS, DEVELOPER, REASON, AMOUNT], all.iter().map(row))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let status = r.optional("status", CabinetRequest::choice)?.map(CompensationStatus::name);
    let (found, next) = lists::page(r, tx, &Filter::all().named("status", status)).await?;
    let card = Card::new("list").table(table(r, &found)).link(next).note(Words(
        "To take money back, open the deal’s accrual, or the referral.",
        "Чтобы вернуть деньги, откройте начисление по сделке или реферальное начисление.",
    ));
    Ok(Page::new(COMPENSATIONS).card(card))
}

fn about(it: &Compensation) -> Card {
    let card = Card::new("about").fact(DEAL, it.deal_id).fact(DEVELOPER, it.developer_id).fact(AGENCY, it.agency_id);
    let card = card.fact(if it.is_of_a_referral() { PARTNER } else { AGENT }, it.recipient_id);
    let rows =
        it.taken_back.rows().into_iter().zip([FEE, AGENCYS_SHARE, AGENTS_SHARE]).filter(|_| !it.is_of_a_referral());
    let settlement = it.settlement.as_ref().filter(|it| it.method.is_some());
    rows.fold(card.fact(TAKEN_BACK, it.taken_back.amount), |card, ((_, part), name)| card.fact(name, part))
        .fact(Words("How", "Как"), it.method().map(Cell::named))
        .fact(DAY, settlement.map(|it| it.settled_at.day()))
        .fact(REFERENCE, settlement.and_then(|it| it.payment_reference.clone()))
        .fact(REASON, &*it.reason)
        .note(it.owed_again.then_some(OWED_AGAIN))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Compensation = r.read(tx).await?;
    let link = |name, section: &str, id: Uuid| Button::link(name, r.at(format_args!("{section}/{id}")));
    let to_referral = |id| link(Words("Its referral", "Реферальное начисление"), "referrals", id);
    let share = match it.is_of_a_referral() {
        true => to_referral(it.share_id),
        false => link(Words("Its accrual", "Начисление"), "accruals", it.share_id),
    };
    let referrals: Vec<Referral> = storage::all(tx, &Filter::by("deal_id", it.deal_id).not_cancelled()).await?;
    let ends_the_deal = !it.is_of_a_referral() && !it.owed_again && matches!(it.status, Open | Settled);
    let referral = referrals.first().filter(|_| ends_the_deal);
    let reminder = referral.map(|own| {
        worded!(
            "The deal also has a referral of {}. See what is to become of it.",
            "По сделке есть и реферальное начисление на {}. Решите, что делать с ним.",
            own.amount
        )
    });
    let mut page = Page::new(worded!("Compensation on the deal {}", "Компенсация по сделке {}", it.deal_id))
        .in_status(it.status)
        .link(share)
        .link(it.receipt_id.map(|id| link(Words("Its receipt", "Поступление"), "receipts", id)))
        .link(it.successor_id().map(|id| link(Words("The new accrual", "Новое начисление"), "accruals", id)))
        .link(referral.map(|own| to_referral(own.meta.id)))
        .warning(reminder)
        .card(about(&it).wide());
    page.cards.extend(actions(r, &it));
    Ok(page.card(history::of(r, tx, &it.meta, &[]).await?))
}

fn actions(r: &CabinetRequest, it: &Compensation) -> Vec<Card> {
    let refund = Card::action("refund", Words("PIN has paid it back", "PIN вернул деньги"), &it.meta)
        .field(Field::day("paidAt", Some(kernel_values::now().day())).required())
        .field(Field::text("paymentReference", None::<&str>))
        .button(Button::new(REFUND, r.to("refund")));
    let receipt = format!("{}?developerCompanyId={}", r.at("receipts/new"), it.developer_id);
    let offset = Card::titled("offset", Words("It is kept out of a payment", "Зачёт в платеже застройщика"))
        .note(Words(
            "Tick it in that payment’s receipt. For a wrong deal, make a receipt of zero with the right one.",
            "Отметьте её в поступлении по этому платежу. Если сделка указана ошибочно, оформите поступление на ноль с верной сделкой.",
        ))
        .link(Button::link(Words("Make a receipt", "Оформить поступление"), receipt));
    let void = Card::action("void", NEVER_CAME, &it.meta)
        .note(Words("As when one payment was entered twice.", "Например, один платёж внесли дважды."))
        .button(Button::danger(NEVER_CAME, r.to("void")));
    let cancel = Card::action("cancel", CANCEL, &it.meta).button(Button::danger(CANCEL, r.to("cancel")));
    let reverse = Card::action("reverse", Words("It was a mistake", "Это была ошибка"), &it.meta)
        .field(Field::reason())
        .button(Button::danger(REVERSE, r.to("reverse")));
    match it.status {
        Open if it.receipt_id.is_some() => vec![cancel],
        Open => vec![refund, offset, void, cancel],
        Settled if it.method() != Some(Method::Offset) => vec![reverse],
        Settled | Cancelled | Reversed => Vec::new(),
    }
}

/// With whoever owes PIN once it is settled.
async fn with_debts(it: &Compensation, work: &mut Work<'_>) -> Result<Card> {
    let recipient = if it.is_of_a_referral() { HolderKind::Partner } else { HolderKind::Agent };
    let agency = it.agency_id.map(|id| Holder { kind: HolderKind::Agency, id });
    let holders = [Holder { kind: recipient, id: it.recipient_id }].into_iter().chain(agency);
    let nets = nets::of(work.reading(), holders.clone()).await?;
    let debts = holders.filter_map(|holder| nets.difference(holder)).filter(|it| it.debt > Kopecks::ZERO);
    Ok(debts.fold(about(it), |card, it| {
        card.note(worded!(
            "{} will then owe {}. Later earnings repay that first.",
            "После этого {} будет должен {}. Долг удерживается из следующих начислений.",
            it.holder.id,
            it.debt
        ))
    }))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let new = r.new_entity()?;
    let given = GivenCompensation {
        accrual_id: r.optional("accrualId", CabinetRequest::guid)?,
        referral_id: r.optional("referralId", CabinetRequest::guid)?,
        amount: r.input.has("accrualId").then(|| r.needed("amount", CabinetRequest::rubles)).transpose()?,
        owed_again: Some(r.input.has("owedAgain")),
        reason: r.because().reason,
    };
    compensations::create(work, new, &given).await?;
    let it: Compensation = Target::any(new.id).read(work.reading()).await?;
    let amount = it.taken_back.amount;
    let (said, card) = if it.is_of_a_referral() {
        (worded!("Taken back: {}.", "Возвращено: {}.", amount), with_debts(&it, work).await?)
    } else {
        let said = worded!(
            "Opened for {}. Now say how the money goes back.",
            "Открыта на {}. Теперь укажите, как возвращаются деньги.",
            amount
        );
        let held = Words(
            "No money moves yet. The agent’s share is held until this is settled or cancelled.",
            "Деньги пока не движутся. Доля агента задержана, пока компенсация не проведена или не отменена.",
        );
        (said, about(&it).note(held))
    };
    Ok(Outcome::done(said).after_asking(Words("Take this back?", "Вернуть эти деньги?"), TAKE_BACK, card))
}

pub async fn refund(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = Refund { paid_at: r.moment("paidAt", None)?, payment_reference: r.input.text("paymentReference") };
    compensations::refund(work, &r.target::<Compensation>()?, &given).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card = with_debts(&it, work).await?.note(Words(
        "Do this only once the bank has paid the developer. These sums leave the balances.",
        "Делайте это только после платежа застройщику. Суммы спишутся с балансов.",
    ));
    let said = worded!("Refunded: {}.", "Возврат отмечен: {}.", it.taken_back.amount);
    Ok(Outcome::done(said).after_asking(Words("Record this refund?", "Отметить возврат?"), REFUND, card))
}

const VOID_IT: Words = Words("Strike this money from its receipt?", "Исключить эти деньги из поступления?");
const VOIDED: Words =
    Words("These sums leave the balances, on the day of the receipt.", "Суммы спишутся с балансов датой поступления.");

pub async fn void(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::void(work, &r.target::<Compensation>()?).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card = with_debts(&it, work).await?.note(VOIDED);
    Ok(Outcome::done(voided(it.taken_back.amount)).after_asking(VOID_IT, NEVER_CAME, card))
}

fn voided(sum: Kopecks) -> kernel_sheets::Worded {
    worded!("Struck from the receipt: {}.", "Исключено из поступления: {}.", sum)
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::cancel(work, &r.target::<Compensation>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(Words("Nothing is taken back.", "Ничего не возвращается."));
    let said = worded!("The compensation is cancelled.", "Компенсация отменена.");
    Ok(Outcome::done(said).after_asking(Words("Cancel this compensation?", "Отменить компенсацию?"), CANCEL, card))
}

pub async fn reverse(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::reverse(work, &r.target::<Compensation>()?, &r.because()).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card = about(&it).fact(Words("Why it is reversed", "Причина сторно"), r.because().reason).note(Words(
        "These sums return to the balances, on the compensation’s own day.",
        "Суммы вернутся на балансы датой самой компенсации.",
    ));
    let said = worded!("Reversed: {}.", "Сторнировано: {}.", it.taken_back.amount);
    Ok(Outcome::done(said).after_asking(
        Words("Reverse this compensation?", "Сторнировать компенсацию?"),
        REVERSE,
        card,
    ))
}

pub async fn never_came_form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let receipt: Receipt = r.read(tx).await?;
    let mut accruals: Vec<Accrual> = storage::some(tx, &receipt.accrual_ids).await?;
    accruals.retain(|it| it.has_money() && it.uncompensated().amount > Kopecks::ZERO);
    let row = |it: &Accrual| {
        let parties = it.parties;
        row![
            lists::pick(&it.meta, parties.deal_id, false),
            parties.deal_id,
            parties.agent_id,
            it.uncompensated().amount
        ]
    };
    let card = Card::new("draft")
        .note(Words("Tick the deals whose money is not in the bank.", "Отметьте сделки, денег по которым в банке нет."))
        .field(Field::reason())
        .field(Field::tick("owedAgain".into(), true, true).called(OWED_AGAIN))
        .table(Table::new([TICK, DEAL, AGENT, GROSS], accruals.iter().map(row)))
        .button(Button::danger(NEVER_CAME, r.to("void")));
    let title = worded!("Receipt {}: the money never came", "Поступление {}: денег не было", &*receipt.number);
    Ok(Page::new(title).card(card.with_ticks(r)))
}

/// A compensation for each deal that is ticked, voided at once.
pub async fn void_receipt(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (form, ids) = (r.new_entity()?, lists::picked::<Accrual>(r, work.reading()).await?);
    given::list("accrualIds", &ids, ITEMS_MAX)?;
    let owed_again = r.input.has("owedAgain");
    let of = |id: &Uuid| {
        let (owed_again, reason) = (Some(owed_again), r.because().reason);
        let given = GivenCompensation { accrual_id: Some(*id), owed_again, reason, ..GivenCompensation::default() };
        (New { id: Uuid::new_v5(&form.id, id.as_bytes()), ..form }, given)
    };
    let all: Vec<_> = ids.iter().map(of).collect();
    compensations::void_all(work, &all).await?;
    let made: Vec<Compensation> =
        storage::some(work.reading(), &Vec::from_iter(all.iter().map(|(new, _)| new.id))).await?;
    let sum = Kopecks(made.iter().map(|it| it.taken_back.amount.0).sum());
    let rows = made.iter().map(|it| row![it.deal_id, it.recipient_id, it.taken_back.agent, it.taken_back.amount]);
    let table =
        Table::new([DEAL, AGENT, AGENTS_SHARE, GROSS], rows).total(row![TOTAL, Cell::default(), Cell::default(), sum]);
    let card = Card::new("about").fact(REASON, r.because().reason).note(VOIDED).note(owed_again.then_some(OWED_AGAIN));
    Ok(Outcome::done(voided(sum)).after_asking(VOID_IT, NEVER_CAME, card.table(table)))
}
