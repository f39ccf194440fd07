//! An agency's policies.

use std::collections::{BTreeSet, HashMap};

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{
    Code, Refusal,
    policy::{
        GivenOverride, GivenPolicy, GivenRetention, Policy,
        PolicyStatus::{Active, Archived, Draft},
        Retention,
    },
};
use rewards_service::{Error, Result, Work, settings::policies};
use rewards_storage::{Filter, directory, settings};
use uuid::Uuid;

use super::{
    cell::Cell,
    field::Field,
    history, lists,
    page::{Button, Card, Page, Table},
    request::{CabinetRequest, Owned},
    steps::Outcome,
    wording::*,
};

const NEW: Words = Words("New policy", "Новая политика");
const KEEPS: Words = Words("The agency keeps", "Агентство удерживает");
const NO_POLICY: Words =
    Words("With no active policy, agents get the whole pool.", "Без действующей политики агенты получают весь пул.");

impl Owned for Policy {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::by("agency_id", r.party)
    }
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let ((found, next), active) =
        (lists::page::<Policy>(r, tx, &Policy::of(r)).await?, settings::active_policy(tx, r.party).await?);
    let row = |it: &Policy| {
        row![Cell::link(&*it.name, r.of(it.meta.id)), Cell::status(it.status), it.retention, it.meta.updated_at.day()]
    };
    let copy = active.as_ref().map(|it| {
        Button::new(Words("Change the policy", "Изменить политику"), format!("{}?copy={}", r.to("new"), it.meta.id))
    });
    Ok(Page::new(Words("Policy", "Политика"))
        .link(copy.unwrap_or(Button::new(NEW, r.to("new"))))
        .warning(active.is_none().then_some(NO_POLICY))
        .card(
            Card::new("list")
                .table(Table::new([NAME, STATUS, KEEPS, Words("Changed", "Изменена")], found.iter().map(row)))
                .link(next),
        ))
}

fn about(it: &Policy) -> Card {
    let card = Card::new("about").wide().fact(NAME, &*it.name).fact(KEEPS, it.retention);
    let table = Table::new(
        [Words("Except for", "Исключения"), KEEPS],
        it.overrides.iter().map(|own| row![own.agent_id, own.retention]),
    );
    if table.rows.is_empty() { card } else { card.table(table) }
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Policy = r.read(tx).await?;
    let mut status = Card::action("status", STATUS, &it.meta);
    status.buttons.extend((it.status == Draft).then(|| Button::new(ACTIVATE, r.to("activate"))));
    Ok(Page::new(&*it.name)
        .in_status(it.status)
        .link((it.status == Draft).then(|| Button::link(EDIT, r.to("edit"))))
        .link(Button::link(COPY, format!("{}/new?copy={}", r.section(), it.meta.id)))
        .card(about(&it))
        .card((it.status != Archived).then(|| status.button(Button::danger(ARCHIVE, r.to("archive")))))
        .card(history::of(r, tx, &it.meta, &[]).await?))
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
    let (mut agents, names) = (Vec::from_iter(agents.iter().copied()), directory::names(tx, agents).await?);
    agents.sort_by_key(|id| names.get(id));
    let [of_percent, of_amount] = ["retention.percent", "retention.amount"].map(|name| label(name).unwrap_or(KEEPS));
    let row = |id: Uuid| {
        let [percent, amount] = fields(&id.to_string(), own.get(&id).copied());
        row![
            id,
            percent.called(worded!("{}: {}", "{}: {}", id, of_percent)),
            amount.called(worded!("{}: {}", "{}: {}", id, of_amount))
        ]
    };
    let [percent, amount] = fields("retention", old.as_ref().map(|it| it.retention));
    let card = lists::draft_form(r, old.as_ref().map(|it| &it.meta))
        .note(Words(
            "The agency keeps either a percentage of the pool or a fixed sum, and the agent gets the rest. Fill in an agent’s row only to make an exception.",
            "Агентство удерживает либо процент от пула, либо твёрдую сумму, а остальное получает агент. Строку агента заполняйте, только если нужно исключение.",
        ))
        .field(Field::text("name", old.as_ref().map(|it| &it.name)).required())
        .field(percent)
        .field(amount)
        .table(Table::new([AGENT, of_percent, of_amount], agents.into_iter().map(row)));
    Ok(Page::new(if r.id.is_some() { Words("Edit the policy", "Изменение политики") } else { NEW }).card(card))
}

fn given(r: &CabinetRequest) -> rewards_domain::Result<GivenPolicy> {
    let retention = |prefix: &str| {
        let percent = r.optional(&format!("{prefix}.percent"), CabinetRequest::decimal)?;
        Ok::<_, Refusal>(GivenRetention {
            percent,
            amount: r.optional(&format!("{prefix}.amount"), CabinetRequest::rubles)?,
        })
    };
    let filled = r.input.fields.keys().filter(|name| r.input.has(name));
    let agents: BTreeSet<Uuid> = filled.filter_map(|name| name.split_once('.')?.0.parse().ok()).collect();
    let own = |id: Uuid| {
        Ok(GivenOverride { agent_user_id: id, retention: retention(&id.to_string()).map_err(|it| of_agent(id, &it))? })
    };
    let overrides = Some(agents.into_iter().map(own).collect::<rewards_domain::Result<_>>()?);
    Ok(GivenPolicy { name: r.value("name").into(), retention: retention("retention")?, overrides })
}

/// Names the agent in place of the field.
fn of_agent(id: Uuid, refusal: &Refusal) -> Refusal {
    Code::InvalidValue
        .because(format_args!("the exception for {id} {}", refusal.reason.split_once(' ').unwrap_or_default().1))
}

fn saved<T>(given: &GivenPolicy, result: Result<T>) -> Result<Outcome> {
    if let Err(Error::Refused(refusal)) = &result
        && let Some((at, _)) = refusal.reason.strip_prefix("overrides[").and_then(|rest| rest.split_once(']'))
        && let Some(own) = at.parse().ok().and_then(|at: usize| given.overrides.as_ref()?.get(at))
    {
        return Err(of_agent(own.agent_user_id, refusal).into());
    }
    let said = worded!(
        "The draft is saved. It divides nothing until it is activated.",
        "Черновик сохранён. Он не применяется, пока не введён в действие."
    );
    result.map(|_| Outcome::done(said))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r)?;
    saved(&given, policies::create(work, r.new_entity()?, &given).await)
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r)?;
    saved(&given, policies::edit(work, &r.target::<Policy>()?, &given).await)
}

pub async fn activate(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let last = settings::active_policy(work.reading(), r.party).await?;
    policies::activate(work, &r.target::<Policy>()?).await?;
    let card =
        about(&r.read(work.reading()).await?).fact(Words("In place of", "Вместо"), last.map(|it| it.name)).note(Words(
            "It will divide the accruals that are confirmed from now on, and can no longer be edited.",
            "По ней будут делиться начисления, подтверждённые с этого момента, и изменить её будет нельзя.",
        ));
    Ok(Outcome::done(worded!("The policy is active.", "Политика действует.")).after_asking(
        Words("Activate this policy?", "Ввести политику в действие?"),
        ACTIVATE,
        card,
    ))
}

pub async fn archive(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let it: Policy = r.read(work.reading()).await?;
    policies::archive(work, &r.target::<Policy>()?).await?;
    let card = about(&it).note(FOR_GOOD).note((it.status == Active).then_some(NO_POLICY));
    Ok(Outcome::done(worded!("The policy is archived.", "Политика перенесена в архив.")).after_asking(
        Words("Archive this policy?", "Перенести политику в архив?"),
        ARCHIVE,
        card,
    ))
}
