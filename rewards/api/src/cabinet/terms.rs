//! PIN's terms and referral rates, and the periods that they and rules hold for.

use kernel_sheets::Words;
use kernel_store::Snapshot;
use rewards_domain::{
    Meta, NewEnd, Period,
    terms::{GivenRate, GivenTerms, ReferralRate, Scoped, Terms},
};
use rewards_service::{Result, Work, settings::scoped};
use rewards_storage::{Filter, directory};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    history,
    lists::{self, ANY},
    page::{Button, Card, Page, Table},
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
    Card::new("about").fact(AGENCY, party(it.agency_id)).fact(POINTS, it.points).fact(PERIOD, it.period)
}

fn about_rate(it: &ReferralRate) -> Card {
    Card::new("about")
        .fact(PARTNER, party(it.partner_id))
        .fact(DEVELOPER, party(it.developer_id))
        .fact(RATE, it.percent)
        .fact(PERIOD, it.period)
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
    let card = list(v, tx, &[AGENCY, POINTS, PERIOD], about_terms).await?.note(order);
    Ok(Page::new(TERMS).link(Button::new(NEW_TERMS, v.to("new"))).card(card))
}

pub async fn list_rates(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let order = Words(
        "A partner’s own rate comes before a developer’s, and that before the one for anyone.",
        "Ставка партнёра важнее ставки застройщика, а та важнее общей.",
    );
    let card = list(v, tx, &[PARTNER, DEVELOPER, RATE, PERIOD], about_rate).await?.note(order);
    Ok(Page::new(RATES).link(Button::new(NEW_RATE, v.to("new"))).card(card))
}

async fn show<T: Owned + Scoped>(v: &Visitor, tx: &mut Snapshot, title: Words, about: fn(&T) -> Card) -> Result<Page> {
    let it: T = v.read(tx).await?;
    let (meta, period) = it.parts();
    Ok(Page::new(title).card(about(&it)).card(end_form(v, meta, period)).card(history::of(v, tx, meta, &[]).await?))
}

pub async fn show_terms(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    show(v, tx, TERMS, about_terms).await
}

pub async fn show_rate(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    show(v, tx, Words("Referral rate", "Реферальная ставка"), about_rate).await
}

fn form(v: &Visitor, title: Words, fields: Vec<Field>) -> Page {
    let mut card = Card::new("draft").wide().button(Button::new(SET, v.to("create"))).note(Words(
        "Periods for the same parties may not overlap. To change a figure, first end the period of the old one.",
        "Периоды для одних и тех же сторон не должны пересекаться. Чтобы изменить значение, сначала завершите период прежнего.",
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
        "Afterwards, only the end of the period can be changed.",
        "Потом изменить можно будет только срок окончания.",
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
