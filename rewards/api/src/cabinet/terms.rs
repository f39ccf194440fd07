//! PIN's terms and referral rates, and the periods that they and rules hold for.

use kernel_sheets::Words;
use kernel_store::Snapshot;
use rewards_domain::{
    Meta, NewEnd, Period,
    accrual::Accrual,
    referral::Referral,
    terms::{GivenRate, GivenTerms, ReferralRate, Scoped, Terms},
};
use rewards_service::{Result, Work, repricing, settings::scoped};
use rewards_storage::{Filter, directory};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    history,
    lists::{self, ANY},
    page::{Button, Card, Page, Table},
    repricing::changes,
    steps::Outcome,
    visitor::{Owned, Visitor},
    wording::*,
};

pub const TERMS: Words = Words("Terms", "Условия");
pub const RATES: Words = Words("Referral rates", "Реферальные ставки");
const NEW_TERMS: Words = Words("New terms", "Новые условия");
const NEW_RATE: Words = Words("New rate", "Новая ставка");
const POINTS: Words = Words("PIN’s fee, of the price", "Доля PIN от цены");
const RATE: Words = Words("Reward, of the price", "Вознаграждение от цены");
const SET: Words = Words("Set", "Установить");
const END: Words = Words("Move the end", "Изменить срок");

const WITHDRAW: Words = Words("Withdraw", "Отозвать");
const REPRICE: Words = Words("Price again", "Пересчитать");

impl Owned for Terms {
    fn of(_: &Visitor) -> Filter {
        Filter::all()
    }
}

impl Owned for ReferralRate {
    fn of(_: &Visitor) -> Filter {
        Filter::all()
    }
}

pub fn with_period(card: Card, old: Option<Period>) -> Card {
    let first = old.map_or(kernel_values::now(), |it| it.effective_from).day();
    card.field(Field::day("effectiveFrom", Some(first)).required())
        .field(Field::day("effectiveTo", old.and_then(Period::last_day)))
}

pub fn end_form(v: &Visitor, meta: &Meta, period: Period) -> Card {
    Card::action("end", END, meta)
        .field(Field::day("effectiveTo", period.last_day()))
        .button(Button::link(END, v.to("end")))
}

pub fn ended(about: Card, period: Period) -> Outcome {
    let kept = Words("Accruals that have been made keep their sums.", "Уже сделанные начисления не изменятся.");
    Outcome::done(worded!("It now holds {}.", "Теперь действует {}.", period)).after_asking(
        Words("Move the end?", "Изменить срок?"),
        END,
        about.note(kept),
    )
}

fn party(id: Option<Uuid>) -> Cell {
    id.map_or(ANY.into(), Into::into)
}

fn about_terms(it: &Terms) -> Card {
    Card::new("about")
        .fact(AGENCY, party(it.agency_id))
        .fact(POINTS, it.points)
        .fact(PERIOD, it.period)
        .fact(STATUS, Cell::status(it.status))
}

fn about_rate(it: &ReferralRate) -> Card {
    Card::new("about")
        .fact(PARTNER, party(it.partner_id))
        .fact(DEVELOPER, party(it.developer_id))
        .fact(RATE, it.percent)
        .fact(PERIOD, it.period)
        .fact(STATUS, Cell::status(it.status))
}

/// Its columns are the facts of each one's page.
async fn list<T: Owned>(v: &Visitor, tx: &mut Snapshot, headings: &[Words], about: fn(&T) -> Card) -> Result<Card> {
    let (found, next) = lists::page::<T>(v, tx, &T::of(v)).await?;
    let row = |it: &T| {
        let mut cells: Vec<_> = about(it).facts.into_iter().map(|(_, value)| value).collect();
        cells[0].link = Some(v.of(it.meta().id));
        cells
    };
    Ok(Card::new("list").table(Table::new(headings, found.iter().map(row))).link(next))
}

pub async fn list_terms(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let order = Words("An agency’s own terms come before those for any agency.", "Условия агентства важнее общих.");
    let card = list(v, tx, &[AGENCY, POINTS, PERIOD, STATUS], about_terms).await?.note(order);
    Ok(Page::new(TERMS).link(Button::new(NEW_TERMS, v.to("new"))).card(card))
}

pub async fn list_rates(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let order = Words(
        "A partner’s own rate comes before a developer’s, and that before the one for anyone.",
        "Ставка партнёра важнее ставки застройщика, а та важнее общей.",
    );
    let card = list(v, tx, &[PARTNER, DEVELOPER, RATE, PERIOD, STATUS], about_rate).await?.note(order);
    Ok(Page::new(RATES).link(Button::new(NEW_RATE, v.to("new"))).card(card))
}

async fn show<T: Scoped>(v: &Visitor, tx: &mut Snapshot, it: &T, page: Page, priced: Card) -> Result<Page> {
    let (meta, period) = it.parts();
    let form = |name, title| Card::action(name, title, meta).field(Field::reason());
    let withdraw = form("withdraw", WITHDRAW).button(Button::danger(WITHDRAW, v.to("withdraw"))).note(Words(
        "For a mistake. It then holds for no time at all, and its period is free.",
        "Для исправления ошибки: значение перестаёт действовать за весь период, и период освобождается.",
    ));
    let purpose = match it.is_active() {
        true => Words(
            "For the deals of its period that came before it was set, unless their money has come.",
            "Для сделок этого периода, которые пришли раньше, чем было установлено значение, если по ним ещё нет денег.",
        ),
        false => Words(
            "First set the right figure. What this one has priced is then priced again, unless its money has come.",
            "Сначала установите верное значение. Затем начисления, по которым ещё нет денег, будут пересчитаны.",
        ),
    };
    Ok(page
        .card(it.is_active().then(|| end_form(v, meta, period)))
        .card(it.is_active().then_some(withdraw))
        .card(form("reprice", REPRICE).button(Button::new(REPRICE, v.to("reprice"))).note(purpose))
        .card(priced)
        .card(history::of(v, tx, meta, &[]).await?))
}

fn priced(last: Words, rows: impl Iterator<Item = Vec<Cell>>, next: Option<Button>) -> Card {
    let table = Table::new([DEAL, COMPLETED, STATUS, last], rows);
    Card::titled("priced", Words("What it has priced", "Что рассчитано")).table(table).link(next)
}

pub async fn show_terms(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let terms: Terms = v.read(tx).await?;
    let (found, next) = lists::page::<Accrual>(v, tx, &Filter::by("terms_id", terms.meta.id)).await?;
    let row = |it: &Accrual| {
        let deal = Cell::link(it.parties.deal_id, v.at(format_args!("accruals/{}", it.meta.id)));
        row![deal, it.parties.completed_at.day(), Cell::status(it.status), it.pricing.fee]
    };
    let page = Page::new(TERMS).card(about_terms(&terms));
    show(v, tx, &terms, page, priced(FEE, found.iter().map(row), next)).await
}

pub async fn show_rate(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let rate: ReferralRate = v.read(tx).await?;
    let (found, next) = lists::page::<Referral>(v, tx, &Filter::by("rate_id", rate.meta.id)).await?;
    let row = |it: &Referral| {
        let deal = Cell::link(it.grounds.deal_id, v.at(format_args!("referrals/{}", it.meta.id)));
        row![deal, it.grounds.completed_at.day(), Cell::status(it.status), it.amount]
    };
    let page = Page::new(Words("Referral rate", "Реферальная ставка")).card(about_rate(&rate));
    show(v, tx, &rate, page, priced(AMOUNT, found.iter().map(row), next)).await
}

fn form(v: &Visitor, title: Words, fields: Vec<Field>) -> Page {
    let mut card = Card::new("draft").wide().button(Button::new(SET, v.to("create"))).note(Words(
        "Periods for the same parties may not overlap. To change a figure, first end the period of the old one, or withdraw that if it was a mistake.",
        "Периоды для одних и тех же сторон не должны пересекаться. Чтобы изменить значение, сначала завершите период прежнего или отзовите его, если оно ошибочно.",
    ));
    card.fields = fields;
    Page::new(title).card(with_period(card, None))
}

pub async fn terms_form(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let agency = lists::by_party(v, "agencyCompanyId", directory::agencies(tx).await?);
    Ok(form(v, NEW_TERMS, vec![agency, Field::decimal("points", Some("")).required()]))
}

pub async fn rate_form(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let partner = lists::by_party(v, "partnerUserId", directory::partners(tx).await?);
    let developer = lists::by_party(v, "developerCompanyId", directory::developers(tx).await?);
    Ok(form(v, NEW_RATE, vec![partner, developer, Field::decimal("percent", Some("")).required()]))
}

async fn set<T: Owned>(v: &Visitor, work: &mut Work<'_>, question: Words, about: fn(&T) -> Card) -> Result<Outcome> {
    let it: T = v.own::<T>(v.new_entity()?.id).read(work.reading()).await?;
    let card = about(&it).note(Words(
        "Afterwards, it can only be withdrawn or given another end.",
        "Потом можно будет только отозвать или изменить срок окончания.",
    ));
    Ok(Outcome::done(worded!("It is set.", "Установлено.")).after_asking(question, SET, card))
}

pub async fn create_terms(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenTerms {
        agency_company_id: v.optional("agencyCompanyId", Visitor::guid)?,
        points: v.needed("points", Visitor::decimal)?,
        effective_from: v.period_start(None)?,
        effective_to: v.period_end(None)?,
    };
    scoped::create_terms(work, v.new_entity()?, &given).await?;
    set(v, work, Words("Set these terms?", "Установить условия?"), about_terms).await
}

pub async fn create_rate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenRate {
        partner_user_id: v.optional("partnerUserId", Visitor::guid)?,
        developer_company_id: v.optional("developerCompanyId", Visitor::guid)?,
        percent: v.needed("percent", Visitor::decimal)?,
        effective_from: v.period_start(None)?,
        effective_to: v.period_end(None)?,
    };
    scoped::create_rate(work, v.new_entity()?, &given).await?;
    set(v, work, Words("Set this rate?", "Установить ставку?"), about_rate).await
}

pub async fn end_terms(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let end = NewEnd { effective_to: v.period_end(Some(v.read::<Terms>(work.reading()).await?.period))? };
    scoped::end_terms(work, &v.target::<Terms>()?, &end).await?;
    v.read(work.reading()).await.map(|it| ended(about_terms(&it), it.period))
}

pub async fn end_rate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let end = NewEnd { effective_to: v.period_end(Some(v.read::<ReferralRate>(work.reading()).await?.period))? };
    scoped::end_rate(work, &v.target::<ReferralRate>()?, &end).await?;
    v.read(work.reading()).await.map(|it| ended(about_rate(&it), it.period))
}

async fn withdraw<T: Owned + Scoped>(v: &Visitor, work: &mut Work<'_>, about: fn(&T) -> Card) -> Result<Outcome> {
    let card = about(&v.read(work.reading()).await?).note(FOR_GOOD);
    scoped::withdraw::<T>(work, &v.target::<T>()?, &v.because()).await?;
    let said = worded!(
        "It is withdrawn. Now set the right figure, and then price again here.",
        "Отозвано. Теперь установите верное значение, а затем выполните здесь пересчёт."
    );
    Ok(Outcome::done(said).after_asking(Words("Withdraw it?", "Отозвать?"), WITHDRAW, card))
}

pub async fn withdraw_terms(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    withdraw(v, work, about_terms).await
}

pub async fn withdraw_rate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    withdraw(v, work, about_rate).await
}

fn repriced(card: Card) -> Outcome {
    Outcome::done(worded!("They are priced again.", "Пересчитано.")).after_asking(
        Words("Price these again?", "Пересчитать?"),
        REPRICE,
        card,
    )
}

pub async fn reprice_terms(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_terms(work, &v.target::<Terms>()?, &v.because()).await?;
    Ok(repriced(changes(work).note(Words(
        "Each gross stays. A confirmed pool is split again by its policy, and the accrual leaves any draft receipt.",
        "Комиссия не меняется. Подтверждённый пул заново делится по политике, а начисление исключается из черновика поступления.",
    ))))
}

pub async fn reprice_rate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_rate(work, &v.target::<ReferralRate>()?, &v.because()).await?;
    Ok(repriced(changes(work)))
}
