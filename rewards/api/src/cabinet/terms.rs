//! PIN's terms and referral rates, and the periods that they and rules hold for.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, text, words};
use rewards_domain::{
    Meta, NewEnd, Percent, Period,
    accrual::Accrual,
    doubts,
    referral::Referral,
    terms::{GivenRate, GivenTerms, ReferralRate, Scoped, Terms},
};
use rewards_service::{Result, Work, repricing, settings::scoped};
use rewards_storage::{Filter, directory, settings};
use uuid::Uuid;

use super::{
    history,
    lists::{self, ANY},
    repricing::changes,
    request::{CabinetRequest, Owned},
    steps::Outcome,
    typed,
    wording::*,
};

pub const TERMS: Words = words!("terms");
pub const RATES: Words = words!("referral-rates");
const NEW_TERMS: Words = words!("new-terms");
const NEW_RATE: Words = words!("new-rate");
const POINTS: Words = words!("pins-fee-of-price");
const RATE: Words = words!("reward-of-price");
const SET: Words = words!("set");
const END: Words = words!("move-end");

const WITHDRAW: Words = words!("withdraw");
const REPRICE: Words = words!("price-again");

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
    action_card("end", END, meta)
        .field(Field::day("effectiveTo", period.last_day()))
        .button(Button::link(END, r.to("end")))
}

pub fn ended(about: Card, period: Period) -> Outcome {
    let kept = words!("accruals-that-have-been-made");
    Outcome::done(phrase!("it-now-holds", period)).after_asking(words!("move-end-question"), END, about.note(kept))
}

fn party(id: Option<Uuid>) -> Value {
    id.map_or(ANY.into(), Into::into)
}

fn about_terms(it: &Terms) -> Card {
    Card::new("about")
        .fact(AGENCY, party(it.agency_id))
        .fact(POINTS, it.points)
        .fact(PERIOD, it.period)
        .fact(STATUS, status_badge(it.status))
}

fn about_rate(it: &ReferralRate) -> Card {
    Card::new("about")
        .fact(PARTNER, party(it.partner_id))
        .fact(DEVELOPER, party(it.developer_id))
        .fact(RATE, it.percent)
        .fact(PERIOD, it.period)
        .fact(STATUS, status_badge(it.status))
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
        let mut cells: Vec<_> = about(it).facts.into_iter().map(|[_, value]| value).collect();
        cells[0].link = Some(r.of(it.meta().id));
        cells
    };
    Ok(Card::new("list").table(Table::new(headings, found.iter().map(row))).link(next))
}

async fn gap(tx: &mut ReadTx) -> Result<Option<Phrase>> {
    Ok(doubts::of_terms(&settings::terms(tx, None).await?, kernel_values::now()))
}

pub async fn list_terms(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let order = words!("agencys-own-terms-come-before");
    let card = list(r, tx, &[AGENCY, POINTS, PERIOD, STATUS], about_terms).await?.note(order);
    Ok(Page::new(TERMS).link(Button::new(NEW_TERMS, r.to("new"))).warning(gap(tx).await?).card(card))
}

pub async fn list_rates(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let order = words!("partners-own-rate-comes-before");
    let card = list(r, tx, &[PARTNER, DEVELOPER, RATE, PERIOD, STATUS], about_rate).await?.note(order);
    Ok(Page::new(RATES).link(Button::new(NEW_RATE, r.to("new"))).card(card))
}

async fn show<T: Scoped>(r: &CabinetRequest, tx: &mut ReadTx, it: &T, page: Page, priced: Card) -> Result<Page> {
    let (meta, period) = it.parts();
    let form = |name, title| action_card(name, title, meta).field(Field::reason());
    let withdraw =
        form("withdraw", WITHDRAW).button(Button::danger(WITHDRAW, r.to("withdraw"))).note(words!("for-mistake"));
    let purpose = match it.is_active() {
        true => words!("for-deals-of-its-period"),
        false => words!("first-set-right-figure"),
    };
    Ok(page
        .card(it.is_active().then(|| end_form(r, meta, period)))
        .card(it.is_active().then_some(withdraw))
        .card(form("reprice", REPRICE).button(Button::new(REPRICE, r.to("reprice"))).note(purpose))
        .card(priced)
        .card(history::of(tx, meta, None).await?))
}

fn priced(last: Words, rows: impl Iterator<Item = Vec<Value>>, next: Option<Button>) -> Card {
    let table = Table::new([DEAL, COMPLETED, STATUS, last], rows);
    Card::titled("priced", words!("what-it-has-priced")).table(table).link(next)
}

pub async fn show_terms(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let terms: Terms = r.read(tx).await?;
    let (found, next) = lists::page::<Accrual>(r, tx, &Filter::by("terms_id", terms.meta.id)).await?;
    let row = |it: &Accrual| {
        let deal = Value::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
        row![deal, it.parties.completed_at.day(), status_badge(it.status), it.pricing.fee]
    };
    let page = Page::new(TERMS).card(about_terms(&terms));
    show(r, tx, &terms, page, priced(FEE, found.iter().map(row), next)).await
}

pub async fn show_rate(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let rate: ReferralRate = r.read(tx).await?;
    let (found, next) = lists::page::<Referral>(r, tx, &Filter::by("rate_id", rate.meta.id)).await?;
    let row = |it: &Referral| {
        let deal = Value::link(it.basis.deal_id, r.at(format_args!("referrals/{}", it.meta.id)));
        row![deal, it.basis.completed_at.day(), status_badge(it.status), it.amount]
    };
    let page = Page::new(words!("referral-rate")).card(about_rate(&rate));
    show(r, tx, &rate, page, priced(AMOUNT, found.iter().map(row), next)).await
}

fn form(r: &CabinetRequest, title: Words, fields: Vec<Field>) -> Page {
    let mut card =
        Card::new("draft").wide().button(Button::new(SET, r.to("create"))).note(words!("periods-for-same-parties-may"));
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
    let card = about(&it).note(words!("afterwards-it-can-only-be-withdrawn"));
    Ok(Outcome::done(phrase!("it-is-set")).after_asking(question, SET, card))
}

pub async fn create_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenTerms {
        agency_company_id: r.optional("agencyCompanyId", text::guid)?,
        points: r.needed("points", typed::decimal)?,
        effective_from: r.period_start(None)?,
        effective_to: r.period_end(None)?,
    };
    scoped::create_terms(work, r.new_entity()?, &given).await?;
    Ok(set(r, work, words!("set-these-terms-question"), about_terms).await?.warning(gap(work.reading()).await?))
}

pub async fn create_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenRate {
        partner_user_id: r.optional("partnerUserId", text::guid)?,
        developer_company_id: r.optional("developerCompanyId", text::guid)?,
        percent: r.needed("percent", typed::decimal)?,
        effective_from: r.period_start(None)?,
        effective_to: r.period_end(None)?,
    };
    scoped::create_rate(work, r.new_entity()?, &given).await?;
    let doubt = Percent::new(given.percent.0).and_then(doubts::of_rate);
    Ok(set(r, work, words!("set-this-rate-question"), about_rate).await?.warning(doubt))
}

pub async fn end_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let end = NewEnd { effective_to: r.period_end(Some(r.read::<Terms>(work.reading()).await?.period))? };
    scoped::end_terms(work, &r.target::<Terms>()?, &end).await?;
    let it: Terms = r.read(work.reading()).await?;
    Ok(ended(about_terms(&it), it.period).warning(gap(work.reading()).await?))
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
    let said = phrase!("it-is-withdrawn");
    Ok(Outcome::done(said).after_asking(words!("withdraw-it-question"), WITHDRAW, card))
}

pub async fn withdraw_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    Ok(withdraw(r, work, about_terms).await?.warning(gap(work.reading()).await?))
}

pub async fn withdraw_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    withdraw(r, work, about_rate).await
}

fn repriced(card: Card) -> Outcome {
    Outcome::done(phrase!("they-are-priced-again")).after_asking(words!("price-these-again-question"), REPRICE, card)
}

pub async fn reprice_terms(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_terms(work, &r.target::<Terms>()?, &r.because()).await?;
    Ok(repriced(changes(work).note(words!("each-gross-stays"))))
}

pub async fn reprice_rate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    repricing::by_rate(work, &r.target::<ReferralRate>()?, &r.because()).await?;
    Ok(repriced(changes(work)))
}
