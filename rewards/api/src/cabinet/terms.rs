//! PIN's terms and referral rates, and the periods that they and rules hold for.

use kernel_sheets::Words;
use kernel_store::ReadTx;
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
    request::{CabinetRequest, Owned},
    steps::Outcome,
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
    fn of(_: &CabinetRequest) -> Filter {
        Filter::all()
    }
}

impl Owned for ReferralRate {
    fn of(_: &CabinetRequest) -> Filter {
        Filter::all()
    }
}

pub fn with_period(card: Card, old: Option<Period>) -> Card {
    let first = old.map_or(kernel_values::now(), |it| it.effective_from).day();
    card.field(Field::day("effectiveFrom", Some(first)).required())
        .field(Field::day("effectiveTo", old.and_then(Period::last_day)))
}

pub fn end_form(r: &CabinetRequest, meta: &Meta, period: Period) -> Card {
    Card::action("end", END, meta)
        .field(Field::day("effectiveTo", period.last_day()))
        .button(Button::link(END, r.to("end")))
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
async fn list<T: Owned>(
    r: &CabinetRequest,
    tx: &mut ReadTx,
    headings: &[Words],
    about: fn(&T) -> Card,
) -> Result<Card> {
    let (found, next) = lists::page::<T>(r, tx, &T::of(r)).await?;
    let row = |it: &T| {
        let mut cells: Vec<_> = about(it).facts.into_iter().map(|(_, value)| value).collect();
        cells[0].link = Some(r.of(it.meta().id));
        cells
    };
    Ok(Card::new("list").table(Table::new(headings, found.iter().map(row))).link(next))
}

pub async fn list_terms(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let order = Words("An agency’s own terms come before those for any agency.", "Условия агентства важнее общих.");
    let card = list(r, tx, &[AGENCY, POINTS, PERIOD, STATUS], about_terms).await?.note(order);
    Ok(Page::new(TERMS).link(Button::new(NEW_TERMS, r.to("new"))).card(card))
}

pub async fn list_rates(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let order = Words(
        "A partner’s own rate comes before a developer’s, and that before the one for anyone.",
        "Ставка партнёра важнее ставки застройщика, а та важнее общей.",
    );
    let card = list(r, tx, &[PARTNER, DEVELOPER, RATE, PERIOD, STATUS], about_rate).await?.note(order);
    Ok(Page::new(RATES).link(Button::new(NEW_RATE, r.to("new"))).card(card))
}

async fn show<T: Scoped>(r: &CabinetRequest, tx: &mut ReadTx, it: &T, page: Page, priced: Card) -> Result<Page> {
    let (meta, period) = it.parts();
    let form = |name, title| Card::action(name, title, meta).field(Field::reason());
    let withdraw = form("withdraw", WITHDRAW).button(Button::danger(WITHDRAW, r.to("withdraw"))).note(Words(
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
        .card(it.is_active().then(|| end_form(r, meta, period)))
        .card(it.is_active().then_some(withdraw))
        .card(form("reprice", REPRICE).button(Button::new(REPRICE, r.to("reprice"))).note(purpose))
        .card(priced)
        .card(history::of(r, tx, meta, &[]).await?))
}

fn priced(last: Words, rows: impl Iterator<Item = Vec<Cell>>, next: Option<Button>) -> Card {
    let table = Table::new([DEAL, COMPLETED, STATUS, last], rows);
    Card::titled("priced", Words("What it has priced", "Что рассчитано")).table(table).link(next)
}

pub async fn show_terms(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let terms: Terms = r.read(tx).await?;
    let (found, next) = lists::page::<Accrual>(r, tx, &Filter::by("terms_id", terms.meta.id)).await?;
    let row = |it: &Accrual| {
        let deal = Cell::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
        row![deal, it.parties.completed_at.day(), Cell::status(it.status), it.pricing.fee]
    };
    let page = Page::new(TERMS).card(about_terms(&terms));
    show(r, tx, &terms, page, priced(FEE, found.iter().map(row), next)).await
}

pub async fn show_rate(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let rate: ReferralRate = r.read(tx).await?;
    let (found, next) = lists::page::<Referral>(r, tx, &Filter::by("rate_id", rate.meta.id)).await?;
    let row = |it: &Referral| {
        let deal = Cell::link(it.basis.deal_id, r.at(format_args!("referrals/{}", it.meta.id)));
        row![deal, it.basis.completed_at.day(), Cell::status(it.status), it.amount]
    };
    let page = Page::new(Words("Referral rate", "Реферальная ставка")).card(about_rate(&rate));
    show(r, tx, &rate, page, priced(AMOUNT, found.iter().map(row), next)).await
}

fn form(r: &CabinetRequest, title: Words, fields: Vec<Field>) -> Page {
    let mut card = Card::new("draft").wide().button(Button::new(SET, r.to("create"))).note(Words(
        "Periods for the same parties may not overlap. To change a figure, first end the period of the old one, or withdraw that if it was a mistake.",
        "Периоды для одних и тех же сторон не должны пересекаться. Чтобы изменить значение, сначала завершите период прежнего или отзовите его, если оно ошибочно.",
    ));
    card.fields = fields;
    Page::new(title).card(with_period(card, None))
}

pub async fn terms_form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let agency = lists::by_party(r, "agencyCompanyId", directory::agencies(tx).await?);
    Ok(form(r, NEW_TERMS, vec![agency, Field::decimal("points", Some("")).required()]))
}

pub async fn rate_form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let partner = lists::by_party(r, "partnerUserId", directory::partners(tx).await?);
    let developer = lists::by_party(r, "developerCompanyId", directory::developers(tx).await?);
    Ok(form(r, NEW_RATE, vec![partner, developer, Field::decimal("percent", Some("")).required()]))
}

async fn set<T: Owned>(
    r: &CabinetRequest,
    work: &mut Work<'_>,
    question: Words,
    about: fn(&T) -> Card,
) -> Result<Outcome> {
    let it: T = r.own::<T>(r.new_entity()?.id).read(work.reading()).await?;
    let card = about(&it).note(Words(
        "Afterwards, it can only be withdrawn or given another end.",
        "Потом можно будет только отозвать или изменить срок окончания.",
    ));
    Ok(Outcome::done(worded!("It is set.", "Установлено.")).after_asking(question, SET, card))
}

pub async fn create_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenTerms {
        agency_company_id: r.optional("agencyCompanyId", CabinetRequest::guid)?,
        points: r.needed("points", CabinetRequest::decimal)?,
        effective_from: r.period_start(None)?,
        effective_to: r.period_end(None)?,
    };
    scoped::create_terms(work, r.new_entity()?, &given).await?;
    set(r, work, Words("Set these terms?", "Установить условия?"), about_terms).await
}

pub async fn create_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenRate {
        partner_user_id: r.optional("partnerUserId", CabinetRequest::guid)?,
        developer_company_id: r.optional("developerCompanyId", CabinetRequest::guid)?,
        percent: r.needed("percent", CabinetRequest::decimal)?,
        effective_from: r.period_start(None)?,
        effective_to: r.period_end(None)?,
    };
    scoped::create_rate(work, r.new_entity()?, &given).await?;
    set(r, work, Words("Set this rate?", "Установить ставку?"), about_rate).await
}

pub async fn end_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let end = NewEnd { effective_to: r.period_end(Some(r.read::<Terms>(work.reading()).await?.period))? };
    scoped::end_terms(work, &r.target::<Terms>()?, &end).await?;
    r.read(work.reading()).await.map(|it| ended(about_terms(&it), it.period))
}

pub async fn end_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let end = NewEnd { effective_to: r.period_end(Some(r.read::<ReferralRate>(work.reading()).await?.period))? };
    scoped::end_rate(work, &r.target::<ReferralRate>()?, &end).await?;
    r.read(work.reading()).await.map(|it| ended(about_rate(&it), it.period))
}

async fn withdraw<T: Owned + Scoped>(
    r: &CabinetRequest,
    work: &mut Work<'_>,
    about: fn(&T) -> Card,
) -> Result<Outcome> {
    let card = about(&r.read(work.reading()).await?).note(FOR_GOOD);
    scoped::withdraw::<T>(work, &r.target::<T>()?, &r.because()).await?;
    let said = worded!(
        "It is withdrawn. Now set the right figure, and then price again here.",
        "Отозвано. Теперь установите верное значение, а затем выполните здесь пересчёт."
    );
    Ok(Outcome::done(said).after_asking(Words("Withdraw it?", "Отозвать?"), WITHDRAW, card))
}

pub async fn withdraw_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    withdraw(r, work, about_terms).await
}

pub async fn withdraw_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    withdraw(r, work, about_rate).await
}

fn repriced(card: Card) -> Outcome {
    Outcome::done(worded!("They are priced again.", "Пересчитано.")).after_asking(
        Words("Price these again?", "Пересчитать?"),
        REPRICE,
        card,
    )
}

pub async fn reprice_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_terms(work, &r.target::<Terms>()?, &r.because()).await?;
    Ok(repriced(changes(work).note(Words(
        "Each gross stays. A confirmed pool is split again by its policy, and the accrual leaves any draft receipt.",
        "Комиссия не меняется. Подтверждённый пул заново делится по политике, а начисление исключается из черновика поступления.",
    ))))
}

pub async fn reprice_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_rate(work, &r.target::<ReferralRate>()?, &r.because()).await?;
    Ok(repriced(changes(work)))
}
