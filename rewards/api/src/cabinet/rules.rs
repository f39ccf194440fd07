//! A developer's rules, and trying one on a property.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{
    NewEnd,
    property::{Conditions, GivenProperty},
    rule::{
        Rule,
        RuleStatus::{Active, Archived, Draft, Inactive},
    },
};
use rewards_service::{Result, Work, quotes, settings::rules};
use rewards_storage::Filter;

use super::{
    cell::Cell,
    field::Field,
    history, lists,
    page::{Button, Card, Page, Table},
    request::{CabinetRequest, Owned},
    steps::Outcome,
    terms,
    wording::*,
};

pub const NEW: Words = Words("New rule", "Новое правило");
const DEACTIVATE: Words = Words("Deactivate", "Приостановить");
const PRIORITY: Words = Words("Priority", "Приоритет");
const PAYS: Words = Words("Pays", "Ставка");

impl Owned for Rule {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::by("developer_id", r.party)
    }
}

fn pays(it: &Rule) -> Cell {
    worded!("{} · {}", "{} · {}", it.percent, Cell::named(it.basis)).into()
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (found, next) = lists::page::<Rule>(r, tx, &Rule::of(r)).await?;
    let row = |it: &Rule| {
        row![Cell::link(&*it.name, r.of(it.meta.id)), Cell::status(it.status), pays(it), it.period, it.priority]
    };
    let card = Card::new("list")
        .table(Table::new([NAME, STATUS, PAYS, PERIOD, PRIORITY], found.iter().map(row)))
        .link(next)
        .note(Words(
            "Of the active rules that fit a deal, the one with the highest priority prices it.",
            "Из действующих правил, подходящих к сделке, применяется правило с наибольшим приоритетом.",
        ));
    Ok(Page::new(Words("Rules", "Правила")).link(Button::new(NEW, r.to("new"))).card(card))
}

fn about(it: &Rule) -> Card {
    let Conditions { property_types, layout_ids, layout_group_ids, rooms, area_from, area_to } = &it.conditions;
    let ids = |ids: &Option<Vec<_>>| joined(ids).map(kernel_sheets::Worded::from);
    let field = |name| label(name).unwrap_or(NAME);
    Card::new("about")
        .fact(NAME, &*it.name)
        .fact(PAYS, pays(it))
        .fact(PERIOD, it.period)
        .fact(PRIORITY, it.priority)
        .fact(field("conditions.propertyTypes"), joined(property_types))
        .fact(field("conditions.rooms"), joined(rooms))
        .fact(field("conditions.areaFrom"), *area_from)
        .fact(field("conditions.areaTo"), *area_to)
        .fact(field("conditions.layoutIds"), ids(layout_ids))
        .fact(field("conditions.layoutGroupIds"), ids(layout_group_ids))
        .fact(
            Words("Fits", "Подходит"),
            (it.conditions == Conditions::default()).then_some(Words("Any property", "Любому объекту")),
        )
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Rule = r.read(tx).await?;
    let mut status = Card::action("status", STATUS, &it.meta);
    status.buttons = match it.status {
        Draft | Inactive => vec![Button::new(ACTIVATE, r.to("activate")), Button::danger(ARCHIVE, r.to("archive"))],
        Active => vec![Button::link(DEACTIVATE, r.to("deactivate")), Button::danger(ARCHIVE, r.to("archive"))],
        Archived => Vec::new(),
    };
    let is_live = it.status != Archived;
    Ok(Page::new(&*it.name)
        .in_status(it.status)
        .link((it.status == Draft).then(|| Button::link(EDIT, r.to("edit"))))
        .link(Button::link(COPY, format!("{}/new?copy={}", r.section(), it.meta.id)))
        .card(about(&it).wide())
        .card(trial(r, tx, &it).await?)
        .card(is_live.then_some(status))
        .card(is_live.then(|| terms::end_form(r, &it.meta, it.period)))
        .card(history::of(r, tx, &it.meta, &[]).await?))
}

/// What a property would earn if this rule were active beside the others.
async fn trial(r: &CabinetRequest, tx: &mut ReadTx, it: &Rule) -> Result<Card> {
    let Conditions { property_types, layout_ids, layout_group_ids, .. } = &it.conditions;
    let among = |name, ids: &Option<Vec<_>>| {
        ids.clone().map(|ids| Field::party(name, ids.first().copied(), ids).or(Words("Another", "Другая")))
    };
    let card = Card::titled("try", Words("Try it on a flat", "Проверить на квартире"))
        .wide()
        .field(
            Field::text(
                "propertyType",
                Some(property_types.iter().flatten().next().map_or("Apartment", String::as_str)),
            )
            .required(),
        )
        .field(Field::decimal("rooms", Some("")))
        .field(Field::decimal("areaTotalM2", Some("")).required())
        .field(Field::rubles("basePrice", None).required())
        .field(Field::rubles("finalPrice", None).required())
        .field(among("layoutId", layout_ids))
        .field(among("layoutGroupId", layout_group_ids))
        .field(Field::day("at", Some(kernel_values::now().max(it.period.effective_from).day())).required())
        .button(Button::link(Words("Try", "Проверить"), r.afresh()));
    if !r.is_submitted() || r.value("form") != "try" {
        return Ok(card);
    }
    let property = GivenProperty {
        property_type: r.needed("propertyType", CabinetRequest::text)?,
        layout_id: r.optional("layoutId", CabinetRequest::guid)?,
        layout_group_id: r.optional("layoutGroupId", CabinetRequest::guid)?,
        rooms: r.optional("rooms", CabinetRequest::whole)?,
        area_total_m2: r.needed("areaTotalM2", CabinetRequest::decimal)?,
        base_price: r.needed("basePrice", CabinetRequest::rubles)?,
        final_price: r.needed("finalPrice", CabinetRequest::rubles)?,
        at: Some(r.moment("at", Some(it.period.effective_from))?),
    };
    let [alone, among_all] = quotes::if_active(tx, it, &property).await?;
    let said = |(pricing, gross): (rewards_domain::pricing::Pricing, _)| {
        let rule = pricing.rule?;
        let how = worded!(
            "{}: {} of {}, by “{}”",
            "{}: {} от {}, по правилу «{}»",
            Cell::from(gross),
            rule.percent,
            pricing.basis_amount,
            &*rule.name
        );
        Some(Cell::link(how, r.of(rule.id)))
    };
    let [alone, among_all] = [
        (alone, Words("It does not fit", "Не подходит")),
        (among_all, Words("No rule fits", "Ни одно правило не подходит")),
    ]
    .map(|(quote, none)| quote.and_then(said).unwrap_or(none.into()));
    Ok(card
        .fact(Words("By this rule", "По этому правилу"), alone)
        .fact(Words("With the active rules", "Вместе с действующими"), among_all))
}

pub async fn activate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::activate(work, &r.target::<Rule>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(Words(
        "It will price the deals that come from now on, and can no longer be edited.",
        "По нему будут считаться новые сделки, и изменить его будет нельзя.",
    ));
    Ok(Outcome::done(worded!("The rule is active.", "Правило действует.")).after_asking(
        Words("Activate this rule?", "Ввести правило в действие?"),
        ACTIVATE,
        card,
    ))
}

pub async fn deactivate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::deactivate(work, &r.target::<Rule>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(Words(
        "A deal that no other rule fits will earn no commission.",
        "По сделке, к которой не подойдёт другое правило, комиссия не начислится.",
    ));
    Ok(Outcome::done(worded!("The rule no longer prices deals.", "Правило больше не применяется.")).after_asking(
        Words("Deactivate this rule?", "Приостановить правило?"),
        DEACTIVATE,
        card,
    ))
}

pub async fn archive(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::archive(work, &r.target::<Rule>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(FOR_GOOD);
    Ok(Outcome::done(worded!("The rule is archived.", "Правило перенесено в архив.")).after_asking(
        Words("Archive this rule?", "Перенести правило в архив?"),
        ARCHIVE,
        card,
    ))
}

pub async fn end(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Rule = r.read(work.reading()).await?;
    rules::end(work, &r.target::<Rule>()?, &NewEnd { effective_to: r.period_end(Some(before.period))? }).await?;
    let it: Rule = r.read(work.reading()).await?;
    Ok(terms::ended(about(&it), it.period))
}
