//! Taking back a commission or a referral, and settling that.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, text, words};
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
    term,
};
use rewards_service::{New, Result, Target, Work, compensations};
use rewards_storage::{self as storage, Filter, nets};
use uuid::Uuid;

use super::{
    history, lists,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};

pub const COMPENSATIONS: Words = words!("compensations");
pub const NEVER_CAME: Words = words!("money-never-came");
const TAKE_BACK: Words = words!("take-money-back");
const REFUND: Words = words!("record-refund");
const CANCEL: Words = words!("cancel-compensation");
const REVERSE: Words = words!("reverse-it");
const OWED_AGAIN: Words = words!("deal-is-good-and-developer");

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
        let start = row![Value::link(day, address(r, it.meta.id)), status_badge(it.status), it.method().map(term)];
        let parts = shown.iter().map(|at| it.taken_back.rows()[*at].1.into());
        start.into_iter().chain(row![&*it.reason, it.taken_back.amount]).chain(parts).collect()
    };
    let parts = shown.iter().map(|at| [FEE, AGENCYS_SHARE, AGENTS_SHARE][*at]);
    let headings = [DAY, STATUS, words!("how"), REASON, AMOUNT].into_iter().chain(parts);
    Some(Card::titled("compensations", TAKEN_BACK).table(Table::new(Vec::from_iter(headings), all.iter().map(row))))
}

pub fn accrual_form(r: &CabinetRequest, it: &Accrual) -> Option<Card> {
    let left = Some(it.uncompensated().amount).filter(|left| it.has_money() && *left > Kopecks::ZERO)?;
    let owed_again = Field::tick("owedAgain", true, false).called(OWED_AGAIN);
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
        let deal = Value::link(it.deal_id, address(r, it.meta.id));
        row![
            deal,
            it.meta.created_at.day(),
            status_badge(it.status),
            it.developer_id,
            &*it.reason,
            it.taken_back.amount
        ]
    };
    Table::new([DEAL, words!("made"), STATUS, DEVELOPER, REASON, AMOUNT], all.iter().map(row))
        .summed_where(words!("open-and-settled"), all.iter().map(|it| matches!(it.status, Open | Settled)))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let status = r.optional("status", typed::choice)?.map(CompensationStatus::name);
    let (found, next) = lists::page(r, tx, &Filter::all().named("status", status)).await?;
    let card = Card::new("list").table(table(r, &found)).link(next).note(words!("to-take-money-back-open"));
    Ok(Page::new(COMPENSATIONS).card(card))
}

fn about(it: &Compensation) -> Card {
    let card = Card::new("about").fact(DEAL, it.deal_id).fact(DEVELOPER, it.developer_id).fact(AGENCY, it.agency_id);
    let card = card.fact(if it.is_of_a_referral() { PARTNER } else { AGENT }, it.recipient_id);
    let rows =
        it.taken_back.rows().into_iter().zip([FEE, AGENCYS_SHARE, AGENTS_SHARE]).filter(|_| !it.is_of_a_referral());
    let settlement = it.settlement.as_ref().filter(|it| it.method.is_some());
    rows.fold(card.fact(TAKEN_BACK, it.taken_back.amount), |card, ((_, part), name)| card.fact(name, part))
        .fact(words!("how"), it.method().map(term))
        .fact(DAY, settlement.map(|it| it.settled_at.day()))
        .fact(REFERENCE, settlement.and_then(|it| it.payment_reference.clone()))
        .fact(REASON, &*it.reason)
        .note(it.owed_again.then_some(OWED_AGAIN))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Compensation = r.read(tx).await?;
    let link = |name, section: &str, id: Uuid| Button::link(name, r.at(format_args!("{section}/{id}")));
    let to_referral = |id| link(words!("its-referral"), "referrals", id);
    let share = match it.is_of_a_referral() {
        true => to_referral(it.share_id),
        false => link(words!("its-accrual"), "accruals", it.share_id),
    };
    let referrals: Vec<Referral> = storage::all(tx, &Filter::by("deal_id", it.deal_id).not_cancelled()).await?;
    let ends_the_deal = !it.is_of_a_referral() && !it.owed_again && matches!(it.status, Open | Settled);
    let referral = referrals.first().filter(|_| ends_the_deal);
    let reminder = referral.map(|own| phrase!("deal-also-has-referral-of-see", amount = own.amount));
    let mut page = Page::new(words!("compensation-on-a-deal"))
        .status(status_badge(it.status))
        .link(share)
        .link(it.receipt_id.map(|id| link(words!("its-receipt"), "receipts", id)))
        .link(it.successor_id().map(|id| link(words!("new-accrual"), "accruals", id)))
        .link(referral.map(|own| to_referral(own.meta.id)))
        .warning(reminder)
        .card(about(&it).wide());
    page.cards.extend(actions(r, &it));
    Ok(page.card(history::of(tx, &it.meta, None).await?))
}

fn actions(r: &CabinetRequest, it: &Compensation) -> Vec<Card> {
    let refund = action_card("refund", words!("pin-has-paid-it-back"), &it.meta)
        .field(Field::day("paidAt", Some(kernel_values::now().day())).required())
        .field(Field::text("paymentReference", None::<&str>))
        .button(Button::new(REFUND, r.to("refund")));
    let receipt = format!("{}?developerCompanyId={}", r.at("receipts/new"), it.developer_id);
    let offset = Card::titled("offset", words!("it-is-kept-out-of-payment"))
        .note(words!("tick-it-in-that-payments"))
        .link(Button::link(words!("make-receipt"), receipt));
    let void = action_card("void", NEVER_CAME, &it.meta)
        .note(words!("as-when-one-payment-was"))
        .button(Button::danger(NEVER_CAME, r.to("void")));
    let cancel = action_card("cancel", CANCEL, &it.meta).button(Button::danger(CANCEL, r.to("cancel")));
    let reverse = action_card("reverse", words!("it-was-mistake"), &it.meta)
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
    Ok(debts.fold(about(it), |card, it| card.note(phrase!("will-then-owe", id = it.holder.id, debt = it.debt))))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let new = r.new_entity()?;
    let given = GivenCompensation {
        accrual_id: r.optional("accrualId", text::guid)?,
        referral_id: r.optional("referralId", text::guid)?,
        amount: r.input.has("accrualId").then(|| r.needed("amount", typed::rubles)).transpose()?,
        owed_again: Some(r.input.has("owedAgain")),
        reason: r.because().reason,
    };
    compensations::create(work, new, &given).await?;
    let it: Compensation = Target::any(new.id).read(work.reading()).await?;
    let amount = it.taken_back.amount;
    let (said, card) = if it.is_of_a_referral() {
        (phrase!("taken-back", amount), with_debts(&it, work).await?)
    } else {
        let said = phrase!("opened-for-now", amount);
        let held = words!("no-money-moves-yet");
        (said, about(&it).note(held))
    };
    Ok(Outcome::done(said).after_asking(words!("take-this-back-question"), TAKE_BACK, card))
}

pub async fn refund(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = Refund { paid_at: r.moment("paidAt", None)?, payment_reference: r.input.text("paymentReference") };
    compensations::refund(work, &r.target::<Compensation>()?, &given).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card = with_debts(&it, work).await?.note(words!("do-this-only-once-bank"));
    let said = phrase!("refunded-amount", amount = it.taken_back.amount);
    Ok(Outcome::done(said).after_asking(words!("record-this-refund-question"), REFUND, card))
}

const VOID_IT: Words = words!("strike-this-money-from-its-receipt-question");
const VOIDED: Words = words!("these-sums-leave-balances-on-day");

pub async fn void(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::void(work, &r.target::<Compensation>()?).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card = with_debts(&it, work).await?.note(VOIDED);
    Ok(Outcome::done(voided(it.taken_back.amount)).after_asking(VOID_IT, NEVER_CAME, card))
}

fn voided(sum: Kopecks) -> Phrase {
    phrase!("struck-from-receipt", sum)
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::cancel(work, &r.target::<Compensation>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(words!("nothing-is-taken-back"));
    let said = phrase!("compensation-is-cancelled");
    Ok(Outcome::done(said).after_asking(words!("cancel-this-compensation-question"), CANCEL, card))
}

pub async fn reverse(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    compensations::reverse(work, &r.target::<Compensation>()?, &r.because()).await?;
    let it: Compensation = r.read(work.reading()).await?;
    let card =
        about(&it).fact(words!("why-it-is-reversed"), r.because().reason).note(words!("these-sums-return-to-balances"));
    let said = phrase!("reversed-amount", amount = it.taken_back.amount);
    Ok(Outcome::done(said).after_asking(words!("reverse-this-compensation-question"), REVERSE, card))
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
        .note(words!("tick-deals-whose-money-is-not-in-bank"))
        .field(Field::reason())
        .field(Field::tick("owedAgain", true, true).called(OWED_AGAIN))
        .table(Table::new([TICK, DEAL, AGENT, GROSS], accruals.iter().map(row)))
        .button(Button::danger(NEVER_CAME, r.to("void")));
    let title = phrase!("receipt-money-never-came", number = &*receipt.number);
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
    let table = Table::new([DEAL, AGENT, AGENTS_SHARE, GROSS], rows).summed(TOTAL);
    let card = Card::new("about").fact(REASON, r.because().reason).note(VOIDED).note(owed_again.then_some(OWED_AGAIN));
    Ok(Outcome::done(voided(sum)).after_asking(VOID_IT, NEVER_CAME, card.table(table)))
}
