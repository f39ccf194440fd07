//! Lists and sums of accruals, and a developer's new one.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    Code, Kopecks,
    accrual::{Accrual, AccrualStatus, GivenAccrual, Parties},
    net::HolderKind,
    statistics::Summary,
    term,
};
use rewards_service::{Result, Target, Work, accruals, statistics};
use rewards_storage::{self as storage, Filter, deals, directory};
use uuid::Uuid;

use super::{
    accrual::{self, CONFIRM},
    lists::{self, PICK},
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed, withheld,
    wording::*,
};

const ADD: Words = words!("add-accrual");

fn selected(r: &CabinetRequest) -> Result<Filter> {
    let status = r.optional("status", typed::choice)?.map(AccrualStatus::name);
    let filter = Accrual::of(r).named("status", status).and_if("agent_id", r.optional("agentUserId", text::guid)?);
    lists::in_days(r, filter.and_if("developer_id", r.optional("developerCompanyId", text::guid)?))
}

fn figures(Summary { pending_confirmation, confirmed, money_received, paid }: Summary) -> [Kopecks; 4] {
    [pending_confirmation, confirmed, money_received, paid]
}

fn share_left(it: &Accrual) -> Option<Kopecks> {
    it.agent_amount.map(|_| it.left().agent)
}

/// A sum for each status, which leads to its accruals.
fn with_tiles(r: &CabinetRequest, page: Page, sums: Summary) -> Page {
    let address =
        ["from", "to"].iter().fold(r.at("accruals"), |address, name| kernel_pages::with(&address, name, r.value(name)));
    let tile = |page: Page, (status, sum)| {
        page.tile(term(status), Value::link(sum, kernel_pages::with(&address, "status", status)))
    };
    AccrualStatus::ALL.into_iter().zip(figures(sums)).fold(page, tile)
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (found, next) = lists::page::<Accrual>(r, tx, &selected(r)?).await?;
    let mut fields = vec![lists::by_status(r, AccrualStatus::ALL)];
    let (page, headings, columns): (_, &[_], fn(&Accrual) -> Vec<Value>) = match r.role {
        Role::Developer => {
            let page = Page::new(words!("accruals")).link(Button::link(ADD, r.to("new")));
            (page, &[AGENCY, AGENT, GROSS], |it| row![it.parties.agency_id, it.parties.agent_id, it.left().amount])
        }
        Role::Agency => {
            fields.push(lists::by_party(r, "agentUserId", directory::earners_of(tx, r.party).await?));
            let columns =
                |it: &Accrual| row![it.parties.agent_id, it.parties.developer_id, it.left().pool(), share_left(it)];
            (Page::new(words!("commission")), &[AGENT, DEVELOPER, POOL, AGENTS_SHARE], columns)
        }
        Role::Platform => {
            fields.push(lists::by_party(r, "developerCompanyId", directory::developers(tx).await?));
            let columns =
                |it: &Accrual| row![it.parties.developer_id, it.parties.agency_id, it.left().amount, it.left().fee];
            (Page::new(words!("accruals")), &[DEVELOPER, AGENCY, GROSS, FEE], columns)
        }
        Role::Person => {
            let sums = statistics::shares(tx, r.party, lists::in_days(r, Filter::all())?).await?;
            let page = with_tiles(r, Page::new(words!("my-deals")), sums);
            (page, &[DEVELOPER, GROSS, AGENTS_SHARE], |it| {
                row![it.parties.developer_id, it.left().amount, share_left(it)]
            })
        }
    };
    let is_pending = |it: &Accrual| it.status == AccrualStatus::PendingConfirmation;
    let can_confirm = r.may_use(&r.to("confirm")) && found.iter().any(is_pending);
    let row = |it: &Accrual| {
        let tick = is_pending(it).then(|| lists::pick(&it.meta, it.parties.deal_id, false));
        let tick = can_confirm.then(|| tick.unwrap_or_default());
        let start = row![
            Value::link(it.parties.deal_id, r.of(it.meta.id)),
            it.parties.completed_at.day(),
            standing_badge(it.status, it.hold, it.left().amount)
        ];
        tick.into_iter().chain(start).chain(columns(it)).collect()
    };
    let headings = [&[TICK][..can_confirm.into()], &[DEAL, COMPLETED, STATUS], headings].concat();
    let mut card = Card::new("list").table(Table::new(headings, found.iter().map(row))).link(next);
    if can_confirm {
        card = card.button(Button::new(words!("confirm-those-ticked"), r.to("confirm"))).with_ticks(r);
    }
    Ok(page.card(lists::filter(r, fields)).card(card))
}

pub async fn by_agent(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let agents = statistics::pools(tx, &lists::in_days(r, Accrual::of(r))?).await?;
    let (count, total) = (agents.values().map(|it| it.0).sum::<i64>(), agents.values().map(|it| it.1).sum());
    let row =
        |who: Value, count: i64, sums| [who, count.into()].into_iter().chain(figures(sums).map(Value::from)).collect();
    let own = |id| {
        format!(
            "{}?agentUserId={id}&from={}&to={}",
            r.at("accruals"),
            kernel_pages::encoded(r.value("from")),
            kernel_pages::encoded(r.value("to"))
        )
    };
    let headings = [[AGENT, ACCRUALS].as_slice(), &rewards_domain::accrual::STAGES].concat();
    let table =
        Table::new(headings, agents.into_iter().map(|(id, (count, sums))| row(Value::link(id, own(id)), count, sums)));
    let pools = words!("these-are-pools");
    Ok(with_tiles(r, Page::new(words!("summary")), total)
        .card(lists::filter(r, Vec::new()))
        .card(Card::titled("agents", words!("by-agent")).note(pools).table(table.total(row(
            TOTAL.into(),
            count,
            total,
        ))))
        .card(withheld::card(r, tx, HolderKind::Agency).await?))
}

pub async fn confirm(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let ids = r.ticked(PICK);
    let target = |id: &Uuid| {
        Ok(Target { expected_version: Some(r.needed(&format!("{PICK}{id}"), text::whole)?), ..r.own::<Accrual>(*id) })
    };
    accruals::confirm_all(work, &ids.iter().map(target).collect::<Result<Vec<_>>>()?).await?;
    let all: Vec<Accrual> = storage::some(work.reading(), &ids).await?;
    let sum = Kopecks(all.iter().map(|it| it.amount.0).sum());
    let rows = all.iter().map(|it| row![it.parties.deal_id, it.parties.agency_id, it.parties.agent_id, it.amount]);
    let table =
        Table::new([DEAL, AGENCY, AGENT, GROSS], rows).total(row![TOTAL, Value::default(), Value::default(), sum]);
    Ok(Outcome::done(phrase!("accruals-confirmed", count = all.len(), sum)).after_asking(
        words!("confirm-these-accruals-question"),
        CONFIRM,
        Card::new("about").table(table),
    ))
}

/// The deal that a new accrual is for, with its price if no fee has been taken of that yet.
async fn known_deal(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Option<(Parties, Kopecks)>> {
    let copied = r.original::<Accrual>(tx).await?;
    let Some(deal_id) = r.optional("unpriced", text::guid)?.or(copied.as_ref().map(|it| it.parties.deal_id)) else {
        return Ok(None);
    };
    let deal = deals::find(tx, deal_id).await?.unwrap_or_default();
    let sale = deal.sale_of(r.party);
    let listed = sale.and_then(|sale| sale.parties(deal_id)).filter(|_| deal.unpriced.is_some());
    let gone = || Code::NotFound.because(phrase!("deal-has-accrual-by-now"));
    let mut parties = copied.as_ref().map(|it| it.parties).or(listed).ok_or_else(gone)?;
    parties.completed_at = sale.map_or(parties.completed_at, |sale| sale.completed_at);
    let whole_price = sale.map(|sale| sale.property.final_price).or(copied.map(|it| it.pricing.basis_amount));
    let price = whole_price.filter(|_| deal.standing(r.party).next().is_none());
    Ok(Some((parties, price.unwrap_or_default())))
}

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (parties, price) = known_deal(r, tx).await?.unzip();
    let pair =
        |(agency, agent): (Uuid, Uuid)| (format!("{agency},{agent}"), phrase!("agent-agency", agent, agency).into());
    let card = match parties {
        Some(it) => Card::new("draft")
            .fact(DEAL, it.deal_id)
            .fact(AGENCY, it.agency_id)
            .fact(AGENT, it.agent_id)
            .field(Field::hidden("dealId", it.deal_id))
            .field(Field::hidden("agent", pair((it.agency_id, it.agent_id)).0)),
        None => Card::new("draft").note(words!("for-deal-that-platform-does")).field(
            Field::choice("agent", None::<Uuid>, directory::sellers_for(tx, r.party).await?.into_iter().map(pair))
                .or(CHOOSE)
                .required(),
        ),
    };
    let of_price = words!("pins-fee-is-taken-of-price");
    let card = card
        .note(of_price)
        .field(Field::rubles("amount", None).called(GROSS).required())
        .field(Field::rubles("basisAmount", price).required())
        .field(
            Field::day("completedAt", Some(parties.map_or(kernel_values::now(), |it| it.completed_at).day()))
                .required(),
        )
        .field(Field::reason());
    Ok(Page::new(ADD).card(card.wide().button(Button::new(ADD, r.to("create")))))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (new, pair) = (r.new_entity()?, r.needed("agent", typed::several(text::guid))?);
    let deal_id = r.optional("dealId", text::guid)?.unwrap_or(Uuid::new_v5(&new.id, b"deal"));
    let deal = deals::find(work.reading(), deal_id).await?.unwrap_or_default();
    let given = GivenAccrual {
        deal_id,
        agency_company_id: pair.first().copied().unwrap_or_default(),
        agent_user_id: pair.get(1).copied().unwrap_or_default(),
        amount: r.needed("amount", typed::rubles)?,
        basis_amount: r.needed("basisAmount", typed::rubles)?,
        completed_at: r.moment("completedAt", deal.sale_of(r.party).map(|sale| sale.completed_at))?,
        reason: r.because().reason,
    };
    accruals::create(work, new, &given).await?;
    // Read only now, with the deal locked.
    let mut others: Vec<Accrual> =
        storage::all(work.reading(), &Accrual::of(r).and("deal_id", given.deal_id).not_cancelled()).await?;
    others.retain(|it| it.meta.id != new.id);

    let it: Accrual = r.own::<Accrual>(new.id).read(work.reading()).await?;
    let sum = Kopecks(others.iter().map(|it| it.amount.0).sum());
    let card = accrual::about(&it)
        .fact(GROSS, it.amount)
        .fact(PRICE_OF_DEAL, it.pricing.basis_amount)
        .fact(COMPLETED, it.parties.completed_at.day())
        .fact(REASON, given.reason)
        .note(it.deal_cancelled.then_some(words!("deal-has-been-cancelled")));
    let on_top = others.first().map(|_| phrase!("this-is-on-top-of-already", sum));
    Ok(Outcome::done(phrase!("added-for-it-awaits", amount = it.amount))
        .after_asking(words!("add-this-accrual-question"), ADD, card)
        .warning(on_top))
}
