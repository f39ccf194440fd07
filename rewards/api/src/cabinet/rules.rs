//! A developer's rules, and trying one on a property.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, Words, phrase, text, words};
use rewards_domain::{
    NewEnd, doubts,
    property::{Conditions, GivenProperty},
    rule::{
        Rule,
        RuleStatus::{Active, Archived, Draft, Inactive},
    },
    term,
};
use rewards_service::{Result, Work, quotes, settings::rules};
use rewards_storage::{Filter, totals};
use uuid::Uuid;

use super::{
    history, lists,
    request::{CabinetRequest, Owned},
    steps::Outcome,
    terms, typed,
    wording::*,
};

pub const NEW: Words = words!("new-rule");
pub const REPLACE: Words = words!("replace-rule");
const DEACTIVATE: Words = words!("deactivate");
const PRIORITY: Words = words!("priority");
const PAYS: Words = words!("pays");

impl Owned for Rule {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::by("developer_id", r.party)
    }

    fn is_draft(&self) -> bool {
        self.status == Draft
    }
}

fn pays(it: &Rule) -> Value {
    phrase!("percent-basis", percent = it.percent, basis = term(it.basis)).into()
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (found, next) = lists::page::<Rule>(r, tx, &Rule::of(r)).await?;
    let row = |it: &Rule| {
        row![Value::link(&*it.name, r.of(it.meta.id)), status_badge(it.status), pays(it), it.period, it.priority]
    };
    let card = Card::new("list")
        .table(Table::new([NAME, STATUS, PAYS, PERIOD, PRIORITY], found.iter().map(row)))
        .link(next)
        .note(words!("of-active-rules-that-fit"));
    Ok(Page::new(words!("rules")).link(Button::new(NEW, r.to("new"))).card(card))
}

pub fn about(it: &Rule) -> Card {
    let Conditions { property_types, layout_ids, layout_group_ids, rooms, area_from, area_to } = &it.conditions;
    let ids = |ids: &Option<Vec<Uuid>>| ids.as_ref().map(Cell::list);
    Card::new("about")
        .fact(NAME, &*it.name)
        .fact(PAYS, pays(it))
        .fact(PERIOD, it.period)
        .fact(PRIORITY, it.priority)
        .fact(term("conditions.propertyTypes"), joined(property_types))
        .fact(term("conditions.rooms"), joined(rooms))
        .fact(term("conditions.areaFrom"), *area_from)
        .fact(term("conditions.areaTo"), *area_to)
        .fact(term("conditions.layoutIds"), ids(layout_ids))
        .fact(term("conditions.layoutGroupIds"), ids(layout_group_ids))
        .fact(words!("fits"), (it.conditions == Conditions::default()).then_some(words!("any-property")))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Rule = r.read(tx).await?;
    let mut status = action_card("status", STATUS, &it.meta);
    status.buttons = match it.status {
        Draft | Inactive => vec![Button::new(ACTIVATE, r.to("activate")), Button::danger(ARCHIVE, r.to("archive"))],
        Active => vec![Button::link(DEACTIVATE, r.to("deactivate")), Button::danger(ARCHIVE, r.to("archive"))],
        Archived => Vec::new(),
    };
    let is_live = it.status != Archived;
    Ok(Page::new(&*it.name)
        .status(status_badge(it.status))
        .link((it.status == Active).then(|| Button::new(REPLACE, r.to("replacing"))))
        .link((it.status == Draft).then(|| Button::link(EDIT, r.to("edit"))))
        .link(Button::link(COPY, format!("{}/new?copy={}", r.section(), it.meta.id)))
        .card(about(&it).wide())
        .card(trial(r, tx, &it).await?)
        .card(is_live.then_some(status))
        .card(is_live.then(|| terms::end_form(r, &it.meta, it.period)))
        .card(history::of(tx, &it.meta, None).await?))
}

/// What a property would earn if this rule were active beside the others.
async fn trial(r: &CabinetRequest, tx: &mut ReadTx, it: &Rule) -> Result<Card> {
    let Conditions { property_types, layout_ids, layout_group_ids, .. } = &it.conditions;
    let among = |name, ids: &Option<Vec<_>>| {
        ids.clone().map(|ids| Field::party(name, ids.first().copied(), ids).or(words!("another")))
    };
    let known = totals::property_types(tx, Some(r.party)).await?;
    // The rule's own type would fit it, even if no deal ever will.
    let usual = known.iter().find(|kind| property_types.iter().flatten().any(|own| own.eq_ignore_ascii_case(kind)));
    let usual = usual.or(known.first()).or(property_types.iter().flatten().next());
    let card = Card::titled("try", words!("try-it-on-flat"))
        .wide()
        .field(Field::text("propertyType", Some(usual.map_or("Apartment", String::as_str))).offering(&known).required())
        .field(Field::decimal("rooms", Some("")))
        .field(Field::decimal("areaTotalM2", Some("")).required())
        .field(Field::rubles("basePrice", None).required())
        .field(Field::rubles("finalPrice", None).required())
        .field(among("layoutId", layout_ids))
        .field(among("layoutGroupId", layout_group_ids))
        .field(Field::day("at", Some(kernel_values::now().max(it.period.effective_from).day())).required())
        .button(Button::link(words!("try"), r.afresh()));
    if r.draft.is_none() || r.notice.is_some() || r.value("form") != "try" {
        return Ok(card);
    }
    let property = GivenProperty {
        property_type: r.needed("propertyType", typed::any_text)?,
        layout_id: r.optional("layoutId", text::guid)?,
        layout_group_id: r.optional("layoutGroupId", text::guid)?,
        rooms: r.optional("rooms", text::whole)?,
        area_total_m2: r.needed("areaTotalM2", typed::decimal)?,
        base_price: r.needed("basePrice", typed::rubles)?,
        final_price: r.needed("finalPrice", typed::rubles)?,
        at: Some(r.moment("at", Some(it.period.effective_from))?),
    };
    let [alone, among_all] = quotes::if_active(tx, it, &property).await?;
    let said = |(pricing, gross): (rewards_domain::pricing::Pricing, _)| {
        let rule = pricing.rule?;
        let how =
            phrase!("of-by", gross, percent = rule.percent, basis_amount = pricing.basis_amount, name = &*rule.name);
        Some(Value::link(how, r.of(rule.id)))
    };
    let [alone, among_all] = [(alone, words!("it-does-not-fit")), (among_all, words!("no-rule-fits"))]
        .map(|(quote, none)| quote.and_then(said).unwrap_or(none.into()));
    Ok(card.fact(words!("by-this-rule"), alone).fact(words!("with-active-rules"), among_all))
}

pub async fn activate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::activate(work, &r.target::<Rule>()?).await?;
    let it: Rule = r.read(work.reading()).await?;
    let card = about(&it).note(phrase!("rule-will-price", period = it.period));
    Ok(Outcome::done(phrase!("rule-is-active"))
        .after_asking(words!("activate-this-rule-question"), ACTIVATE, card)
        .warning(doubts(work.reading(), &it).await?))
}

pub async fn doubts(tx: &mut ReadTx, it: &Rule) -> Result<Vec<Phrase>> {
    let terms = rewards_storage::all(tx, &Filter::all()).await?;
    let types = totals::property_types(tx, Some(it.developer_id)).await?;
    Ok(doubts::of_rule(it, &terms, &types, kernel_values::now()))
}

pub async fn deactivate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::deactivate(work, &r.target::<Rule>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(words!("deal-that-no-other-rule"));
    Ok(Outcome::done(phrase!("rule-no-longer-prices-deals")).after_asking(
        words!("deactivate-this-rule-question"),
        DEACTIVATE,
        card,
    ))
}

pub async fn archive(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::archive(work, &r.target::<Rule>()?).await?;
    let card = about(&r.read(work.reading()).await?).note(FOR_GOOD);
    Ok(Outcome::done(phrase!("rule-is-archived")).after_asking(words!("archive-this-rule-question"), ARCHIVE, card))
}

pub async fn end(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Rule = r.read(work.reading()).await?;
    rules::end(work, &r.target::<Rule>()?, &NewEnd { effective_to: r.period_end(Some(before.period))? }).await?;
    let it: Rule = r.read(work.reading()).await?;
    Ok(terms::ended(about(&it), it.period))
}
