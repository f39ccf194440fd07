//! A developer's rules, and trying one on a property.

use kernel_sheets::Words;
use kernel_store::Snapshot;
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
    steps::Outcome,
    terms,
    visitor::{Owned, Visitor},
    wording::*,
};

pub const NEW: Words = Words("New rule", "Новое правило");
const DEACTIVATE: Words = Words("Deactivate", "Приостановить");
const PRIORITY: Words = Words("Priority", "Приоритет");
const PAYS: Words = Words("Pays", "Ставка");

impl Owned for Rule {
    fn of(v: &Visitor) -> Filter {
        Filter::by("developer_id", v.party)
    }
}

fn pays(it: &Rule) -> Cell {
    worded!("{} · {}", "{} · {}", it.percent, Cell::named(it.basis)).into()
}

pub async fn list(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let (found, next) = lists::page::<Rule>(v, tx, &Rule::of(v)).await?;
    let row = |it: &Rule| {
        row![Cell::link(&*it.name, v.of(it.meta.id)), Cell::status(it.status), pays(it), it.period, it.priority]
    };
    let card = Card::new("list")
        .table(Table::new([NAME, STATUS, PAYS, PERIOD, PRIORITY], found.iter().map(row)))
        .link(next)
        .note(Words(
            "Of the active rules that fit a deal, the one with the highest priority prices it.",
            "Из действующих правил, подходящих к сделке, применяется правило с наибольшим приоритетом.",
        ));
    Ok(Page::new(Words("Rules", "Правила")).link(Button::new(NEW, v.to("new"))).card(card))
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

pub async fn show(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let it: Rule = v.read(tx).await?;
    let mut status = Card::action("status", STATUS, &it.meta);
    status.buttons = match it.status {
        Draft | Inactive => vec![Button::new(ACTIVATE, v.to("activate")), Button::danger(ARCHIVE, v.to("archive"))],
        Active => vec![Button::link(DEACTIVATE, v.to("deactivate")), Button::danger(ARCHIVE, v.to("archive"))],
        Archived => Vec::new(),
    };
    let is_live = it.status != Archived;
    Ok(Page::new(&*it.name)
        .in_status(it.status)
        .link((it.status == Draft).then(|| Button::link(EDIT, v.to("edit"))))
        .link(Button::link(COPY, format!("{}/new?copy={}", v.section(), it.meta.id)))
        .card(about(&it).wide())
        .card(trial(v, tx, &it).await?)
        .card(is_live.then_some(status))
        .card(is_live.then(|| terms::end_form(v, &it.meta, it.period)))
        .card(history::of(v, tx, &it.meta, &[]).await?))
}

/// What a property would earn if this rule were active beside the others.
async fn trial(v: &Visitor, tx: &mut Snapshot, it: &Rule) -> Result<Card> {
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
        .button(Button::link(Words("Try", "Проверить"), v.afresh()));
    if !v.is_submitted() || v.value("form") != "try" {
        return Ok(card);
    }
    let property = GivenProperty {
        property_type: v.needed("propertyType", Visitor::text)?,
        layout_id: v.optional("layoutId", Visitor::guid)?,
        layout_group_id: v.optional("layoutGroupId", Visitor::guid)?,
        rooms: v.optional("rooms", Visitor::whole)?,
        area_total_m2: v.needed("areaTotalM2", Visitor::decimal)?,
        base_price: v.needed("basePrice", Visitor::rubles)?,
        final_price: v.needed("finalPrice", Visitor::rubles)?,
        at: Some(v.moment("at", Some(it.period.effective_from))?),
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
        Some(Cell::link(how, v.of(rule.id)))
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

pub async fn activate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    rules::activate(work, &v.target::<Rule>()?).await?;
    let card = about(&v.read(work.reading()).await?).note(Words(
        "It will price the deals that come from now on, and can no longer be edited.",
        "По нему будут считаться новые сделки, и изменить его будет нельзя.",
    ));
    Ok(Outcome::done(worded!("The rule is active.", "Правило действует.")).after_asking(
        Words("Activate this rule?", "Ввести правило в действие?"),
        ACTIVATE,
        card,
    ))
}

pub async fn deactivate(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    rules::deactivate(work, &v.target::<Rule>()?).await?;
    let card = about(&v.read(work.reading()).await?).note(Words(
        "A deal that no other rule fits will earn no commission.",
        "По сделке, к которой не подойдёт другое правило, комиссия не начислится.",
    ));
    Ok(Outcome::done(worded!("The rule no longer prices deals.", "Правило больше не применяется.")).after_asking(
        Words("Deactivate this rule?", "Приостановить правило?"),
        DEACTIVATE,
        card,
    ))
}

pub async fn archive(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    rules::archive(work, &v.target::<Rule>()?).await?;
    let card = about(&v.read(work.reading()).await?).note(FOR_GOOD);
    Ok(Outcome::done(worded!("The rule is archived.", "Правило перенесено в архив.")).after_asking(
        Words("Archive this rule?", "Перенести правило в архив?"),
        ARCHIVE,
        card,
    ))
}

pub async fn end(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Rule = v.read(work.reading()).await?;
    rules::end(work, &v.target::<Rule>()?, &NewEnd { effective_to: v.period_end(Some(before.period))? }).await?;
    let it: Rule = v.read(work.reading()).await?;
    Ok(terms::ended(about(&it), it.period))
}
