//! An agency's policies.

use std::collections::{BTreeSet, HashMap};

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, words};
use rewards_domain::{
    Refusal,
    policy::{
        GivenOverride, GivenPolicy, GivenRetention, Policy,
        PolicyStatus::{Active, Archived, Draft},
        Retention,
    },
};
use rewards_service::{Result, Work, settings::policies};
use rewards_storage::{Filter, directory, settings};
use uuid::Uuid;

use super::{
    history, lists,
    request::{CabinetRequest, Owned},
    steps::Outcome,
    typed,
    wording::*,
};

const NEW: Words = words!("new-policy");
const KEEPS: Words = words!("agency-keeps");
const NO_POLICY: Words = words!("with-no-active-policy-agents");

impl Owned for Policy {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::by("agency_id", r.party)
    }

    fn is_draft(&self) -> bool {
        self.status == Draft
    }
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let ((found, next), active) =
        (lists::page::<Policy>(r, tx, &Policy::of(r)).await?, settings::active_policy(tx, r.party).await?);
    let row = |it: &Policy| {
        row![Value::link(&*it.name, r.of(it.meta.id)), status_badge(it.status), it.retention, it.meta.updated_at.day()]
    };
    let copy =
        active.as_ref().map(|it| Button::new(words!("change-policy"), format!("{}?copy={}", r.to("new"), it.meta.id)));
    Ok(Page::new(words!("policy"))
        .link(copy.unwrap_or(Button::new(NEW, r.to("new"))))
        .warning(active.is_none().then_some(NO_POLICY))
        .card(
            Card::new("list")
                .table(Table::new([NAME, STATUS, KEEPS, words!("changed")], found.iter().map(row)))
                .link(next),
        ))
}

fn about(it: &Policy) -> Card {
    let card = Card::new("about").wide().fact(NAME, &*it.name).fact(KEEPS, it.retention);
    let table =
        Table::new([words!("except-for"), KEEPS], it.overrides.iter().map(|own| row![own.agent_id, own.retention]));
    if table.rows.is_empty() { card } else { card.table(table.by_name_in(0)) }
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Policy = r.read(tx).await?;
    let mut status = action_card("status", STATUS, &it.meta);
    status.buttons.extend((it.status == Draft).then(|| Button::new(ACTIVATE, r.to("activate"))));
    Ok(Page::new(&*it.name)
        .status(status_badge(it.status))
        .link((it.status == Draft).then(|| Button::link(EDIT, r.to("edit"))))
        .link(Button::link(COPY, format!("{}/new?copy={}", r.section(), it.meta.id)))
        .card(about(&it))
        .card((it.status != Archived).then(|| status.button(Button::danger(ARCHIVE, r.to("archive")))))
        .card(history::of(tx, &it.meta, None).await?))
}

/// One of the two is filled in.
fn fields(prefix: &str, retention: Option<Retention>) -> [Field; 2] {
    let (percent, amount) = match retention {
        Some(Retention::Percent(percent)) => (Some(percent), None),
        Some(Retention::Amount(amount)) => (None, Some(amount)),
        None => (None, None),
    };
    [Field::decimal(format!("{prefix}.percent"), percent), Field::rubles(format!("{prefix}.amount"), amount)]
}

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Option<Policy> = r.original(tx).await?;
    let own: HashMap<_, _> = old.iter().flat_map(|it| &it.overrides).map(|it| (it.agent_id, it.retention)).collect();
    let agents: BTreeSet<_> = directory::agents_of(tx, r.party).await?.into_iter().chain(own.keys().copied()).collect();
    let [of_percent, of_amount] = [words!("it-keeps-percent-of-pool"), words!("or-sum-rubles")];
    let row = |id: Uuid| {
        let [percent, amount] = fields(&id.to_string(), own.get(&id).copied());
        row![
            id,
            percent.called(phrase!("id-of-percent", id, of_percent)),
            amount.called(phrase!("id-of-amount", id, of_amount))
        ]
    };
    let [percent, amount] = fields("retention", old.as_ref().map(|it| it.retention));
    let card = lists::draft_form(r, old.as_ref().map(|it| &it.meta))
        .note(words!("agency-keeps-either-percentage-of-pool"))
        .field(Field::text("name", old.as_ref().map(|it| &it.name)).required())
        .field(percent)
        .field(amount)
        .table(Table::new([AGENT, of_percent, of_amount], agents.into_iter().map(row)).by_name_in(0));
    Ok(Page::new(if r.id.is_some() { words!("edit-policy") } else { NEW }).card(card))
}

fn given(r: &CabinetRequest) -> rewards_domain::Result<GivenPolicy> {
    let retention = |prefix: &str| {
        let percent = r.optional(&format!("{prefix}.percent"), typed::decimal)?;
        Ok::<_, Refusal>(GivenRetention { percent, amount: r.optional(&format!("{prefix}.amount"), typed::rubles)? })
    };
    let filled = r.input.fields.keys().filter(|name| r.input.has(name));
    let agents: BTreeSet<Uuid> = filled.filter_map(|name| name.split_once('.')?.0.parse().ok()).collect();
    let own = |id: Uuid| {
        let checked = retention(&id.to_string()).and_then(|it| it.checked("retention").map(|_| it));
        let of_agent = |it: Refusal| it.code.because(it.reason.at(phrase!("exception-for", id)));
        Ok(GivenOverride { agent_user_id: id, retention: checked.map_err(of_agent)? })
    };
    let overrides = Some(agents.into_iter().map(own).collect::<rewards_domain::Result<_>>()?);
    Ok(GivenPolicy { name: r.value("name").into(), retention: retention("retention")?, overrides })
}

const SAVED: Words = words!("draft-is-saved");

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    policies::create(work, r.new_entity()?, &given(r)?).await?;
    Ok(Outcome::done(SAVED.into()))
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    policies::edit(work, &r.target::<Policy>()?, &given(r)?).await?;
    Ok(Outcome::done(SAVED.into()))
}

pub async fn activate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let last = settings::active_policy(work.reading(), r.party).await?;
    policies::activate(work, &r.target::<Policy>()?).await?;
    let card = about(&r.read(work.reading()).await?)
        .fact(words!("in-place-of"), last.map(|it| it.name))
        .note(words!("it-will-divide-accruals-that-are"));
    Ok(Outcome::done(phrase!("policy-is-active")).after_asking(words!("activate-this-policy-question"), ACTIVATE, card))
}

pub async fn archive(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let it: Policy = r.read(work.reading()).await?;
    policies::archive(work, &r.target::<Policy>()?).await?;
    let card = about(&it).note(FOR_GOOD).note((it.status == Active).then_some(NO_POLICY));
    Ok(Outcome::done(phrase!("policy-is-archived")).after_asking(words!("archive-this-policy-question"), ARCHIVE, card))
}
