//! Writing a rule.

use kernel_pages::{Field, Page, Table, row};
use kernel_store::ReadTx;
use kernel_values::{phrase, text, words};
use rewards_domain::{
    incoming::LayoutKind,
    property::Conditions,
    rule::{Basis, GivenRule, Rule},
    term,
};
use rewards_service::{Result, Work, settings::rules};
use rewards_storage::directory;

use super::{lists, request::CabinetRequest, steps::Outcome, terms, typed, wording::*};

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Option<Rule> = r.original(tx).await?;
    let (it, conditions) = (old.as_ref(), old.as_ref().map(|it| it.conditions.clone()).unwrap_or_default());
    let mut layouts = Vec::new();
    for kind in LayoutKind::ALL {
        let named: Vec<_> =
            it.into_iter().flat_map(Rule::layouts).filter(|(its, _)| *its == kind).map(|(_, id)| id).collect();
        let others = directory::layouts_of(tx, r.party, kind).await?.into_iter().filter(|id| !named.contains(id));
        let tick = |id| Field::row_tick(format!("{kind}-{id}"), 1, named.contains(&id)).called(id);
        layouts.extend(named.iter().copied().chain(others).map(|id| row![tick(id), id, term(kind)]));
    }
    let card = lists::draft_form(r, it.map(|it| &it.meta))
        .field(Field::text("name", it.map(|it| &it.name)).required())
        .field(Field::decimal("percent", it.map(|it| it.percent)).required())
        .field(one_of("basis", Some(it.map_or(Basis::FinalPrice, |it| it.basis)), Basis::ALL))
        .field(Field::decimal("priority", it.map(|it| it.priority)).required());
    let card = terms::with_period(card, it.map(|it| it.period))
        .field(Field::text("conditions.propertyTypes", joined(&conditions.property_types)))
        .field(Field::text("conditions.rooms", joined(&conditions.rooms)))
        .field(Field::decimal("conditions.areaFrom", conditions.area_from.map(String::from)))
        .field(Field::decimal("conditions.areaTo", conditions.area_to.map(String::from)))
        .note(words!("empty-condition-fits-any-property"));
    let headings = [TICK, words!("only-for-these-layouts"), words!("kind")];
    let card = if layouts.is_empty() { card } else { card.table(Table::new(headings, layouts)) };
    Ok(Page::new(if r.id.is_some() { words!("edit-rule") } else { super::rules::NEW }).card(card))
}

fn given(r: &CabinetRequest, old: Option<&Rule>) -> Result<GivenRule> {
    let layouts = |kind: LayoutKind| Some(r.ticked(&format!("{kind}-"))).filter(|ids| !ids.is_empty());
    Ok(GivenRule {
        name: r.value("name").into(),
        basis: r.needed("basis", typed::choice)?,
        percent: r.needed("percent", typed::decimal)?,
        priority: r.needed("priority", text::whole)?,
        effective_from: r.period_start(old.map(|it| it.period))?,
        effective_to: r.period_end(old.map(|it| it.period))?,
        conditions: Some(Conditions {
            property_types: r.optional("conditions.propertyTypes", typed::several(typed::any_text))?,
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
