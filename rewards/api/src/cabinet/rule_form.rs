//! Writing a rule.

use kernel_pages::{Button, Card, Field, Page, Table, row};
use kernel_store::ReadTx;
use kernel_values::{phrase, text, words};
use rewards_domain::{
    Code, Period,
    incoming::LayoutKind,
    property::Conditions,
    rule::{Basis, GivenRule, Rule, RuleStatus},
    term,
};
use rewards_service::{Result, Work, settings::rules};
use rewards_storage::{directory, totals};

use super::{lists, request::CabinetRequest, rules as page, steps::Outcome, terms, typed, wording::*};

const TYPE: &str = "type-";

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Option<Rule> = r.original(tx).await?;
    let period = old.as_ref().map(|it| if r.id.is_some() { it.period } else { from_today(it.period) });
    let card = lists::draft_form(r, old.as_ref().map(|it| &it.meta));
    let card = with_fields(r, tx, card, old.as_ref(), period).await?;
    Ok(Page::new(if r.id.is_some() { words!("edit-rule") } else { page::NEW }).card(card))
}

pub async fn replacing(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Rule = r.read(tx).await?;
    Code::InvalidState.unless(old.status == RuleStatus::Active, phrase!("only-active-rule-can-be-replaced"))?;
    let card = Card::new("draft")
        .wide()
        .note(words!("how-rule-is-replaced"))
        .field(version(&old.meta))
        .button(Button::new(page::REPLACE, r.to("replace")));
    let mut period = from_today(old.period);
    // Today's deals may have been priced already.
    period.effective_from = period.effective_from.day().end();
    period.effective_to.take_if(|end| *end <= period.effective_from);
    Ok(Page::new(page::REPLACE).about(&*old.name).card(with_fields(r, tx, card, Some(&old), Some(period)).await?))
}

/// What is left of a period. If nothing is, it has no end.
fn from_today(period: Period) -> Period {
    let now = kernel_values::now();
    Period {
        effective_from: period.effective_from.max(now),
        effective_to: period.effective_to.filter(|end| *end > now),
    }
}

async fn with_fields(
    r: &CabinetRequest,
    tx: &mut ReadTx,
    card: Card,
    it: Option<&Rule>,
    period: Option<Period>,
) -> Result<Card> {
    let conditions = it.map(|it| it.conditions.clone()).unwrap_or_default();
    let known = totals::property_types(tx, Some(r.party)).await?;
    let (ticked, others): (Vec<_>, Vec<_>) =
        conditions.property_types.iter().flatten().cloned().partition(|it| known.contains(it));
    let tick = |(at, kind): (usize, &String)| {
        Field::tick(&format!("{TYPE}{at}"), kind, ticked.contains(kind)).called(phrase!("of-type", kind))
    };
    let types = Field::text("conditions.propertyTypes", Some(others.join(", ")));
    let types = if known.is_empty() { types } else { types.called(words!("other-types")) };
    let mut layouts = Vec::new();
    for kind in LayoutKind::ALL {
        let named: Vec<_> =
            it.into_iter().flat_map(Rule::layouts).filter(|(its, _)| *its == kind).map(|(_, id)| id).collect();
        let others = directory::layouts_of(tx, r.party, kind).await?.into_iter().filter(|id| !named.contains(id));
        let tick = |id| Field::row_tick(format!("{kind}-{id}"), 1, named.contains(&id)).called(id);
        layouts.extend(named.iter().copied().chain(others).map(|id| row![tick(id), id, term(kind)]));
    }
    let card = card
        .field(Field::text("name", it.map(|it| &it.name)).required())
        .field(Field::decimal("percent", it.map(|it| it.percent)).required())
        .field(one_of("basis", Some(it.map_or(Basis::FinalPrice, |it| it.basis)), Basis::ALL))
        .field(Field::decimal("priority", it.map(|it| it.priority)).required());
    let card = terms::with_period(card, period)
        .fields(known.iter().enumerate().map(tick))
        .field(types)
        .field(Field::text("conditions.rooms", joined(&conditions.rooms)))
        .field(Field::decimal("conditions.areaFrom", conditions.area_from.map(String::from)))
        .field(Field::decimal("conditions.areaTo", conditions.area_to.map(String::from)))
        .note(words!("empty-condition-fits-any-property"));
    let headings = [TICK, words!("only-for-these-layouts"), words!("kind")];
    Ok(if layouts.is_empty() { card } else { card.table(Table::new(headings, layouts).by_name_in(1)) })
}

fn given(r: &CabinetRequest, old: Option<&Rule>) -> Result<GivenRule> {
    let layouts = |kind: LayoutKind| Some(r.ticked(&format!("{kind}-"))).filter(|ids| !ids.is_empty());
    let mut types = r.optional("conditions.propertyTypes", typed::several(typed::any_text))?.unwrap_or_default();
    let ticked = r.input.fields.iter().filter(|(name, kind)| name.starts_with(TYPE) && !types.contains(kind));
    types.extend(Vec::from_iter(ticked.map(|(_, kind)| kind.clone())));
    Ok(GivenRule {
        name: r.value("name").into(),
        basis: r.needed("basis", typed::choice)?,
        percent: r.needed("percent", typed::decimal)?,
        priority: r.needed("priority", text::whole)?,
        effective_from: r.period_start(old.map(|it| it.period))?,
        effective_to: r.period_end(old.map(|it| it.period))?,
        conditions: Some(Conditions {
            property_types: Some(types).filter(|types| !types.is_empty()),
            layout_ids: layouts(LayoutKind::Layout),
            layout_group_ids: layouts(LayoutKind::LayoutGroup),
            rooms: r.optional("conditions.rooms", typed::several(text::whole))?,
            area_from: r.optional("conditions.areaFrom", typed::decimal)?,
            area_to: r.optional("conditions.areaTo", typed::decimal)?,
        }),
    })
}

fn saved() -> Outcome {
    Outcome::done(phrase!("draft-is-saved-it"))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    rules::create(work, r.new_entity()?, &given(r, None)?).await.map(|()| saved())
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r, Some(&r.read(work.reading()).await?))?;
    rules::edit(work, &r.target::<Rule>()?, &given).await.map(|_| saved())
}

pub async fn replace(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let id = rules::replace(work, &r.target::<Rule>()?, r.new_entity()?.id, &given(r, None)?).await?;
    let (old, it): (Rule, Rule) = (r.read(work.reading()).await?, r.own::<Rule>(id).read(work.reading()).await?);
    let ends = phrase!("old-rule-holds", name = &*old.name, percent = old.percent, period = old.period);
    let mut outcome = Outcome::done(phrase!("rule-is-replaced", day = it.period.effective_from.day()));
    outcome.then = Some(id);
    let outcome =
        outcome.after_asking(words!("replace-rule-by-this-one-question"), page::REPLACE, page::about(&it).note(ends));
    Ok(outcome.warning(page::doubts(work.reading(), &it).await?))
}
