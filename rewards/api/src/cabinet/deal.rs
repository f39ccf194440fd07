//! One deal: what was sold, and its whole story, so far as the visitor may know them.

use kernel_pages::{Button, Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, phrase, words};
use rewards_domain::{accrual::Accrual, deal::Deal, not_found, referral::Referral, term};
use rewards_service::{Result, names};
use rewards_storage::{self as storage, deals};

use super::{
    history,
    request::{CabinetRequest, Owned, Role},
    wording::*,
};

async fn shares<T: Owned>(r: &CabinetRequest, tx: &mut ReadTx, section: &str) -> Result<Vec<T>> {
    let mut found = Vec::<T>::new();
    if r.may_use(&r.at(section)) {
        found = storage::all(tx, &T::of(r).and("deal_id", r.id)).await?;
    }
    found.sort_by_key(|it| it.meta().created_at);
    Ok(found)
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let id = r.id.unwrap_or_default();
    let (accruals, referrals) =
        (shares::<Accrual>(r, tx, "accruals").await?, shares::<Referral>(r, tx, "referrals").await?);
    let found = deals::without_shares(tx, [id]).await?;
    let deal = names::own(tx, found, r.parties().as_deref()).await?.pop();
    let is_sellers =
        |deal: &&Deal| r.role == Role::Platform || r.role == Role::Developer && deal.sale_of(r.party).is_some();
    let sellers = deal.as_ref().filter(is_sellers);
    if accruals.is_empty() && referrals.is_empty() && sellers.is_none() {
        return Err(not_found("deal", id).into());
    }

    let link = |kind, section, id| Value::link(kind, r.at(format_args!("{section}/{id}")));
    let of_accrual = |it: &Accrual| {
        let own =
            if r.role == Role::Person { it.agent_amount.map(|_| it.left().agent) } else { Some(it.left().amount) };
        row![
            link(COMMISSION, "accruals", it.meta.id),
            it.parties.agent_id,
            stage_badge(r, it.stage(), it.status),
            own.filter(|_| it.stands())
        ]
    };
    let of_referral = |it: &Referral| {
        row![
            link(REFERRAL, "referrals", it.meta.id),
            it.basis.partner_id,
            stage_badge(r, it.stage(), it.status),
            it.stands().then(|| it.left())
        ]
    };
    let rows = accruals.iter().map(of_accrual).chain(referrals.iter().map(of_referral));
    let earned =
        Card::titled("shares", words!("earned-on-it")).table(Table::new([words!("what"), WHOSE, STATUS, AMOUNT], rows));

    let of_accruals = accruals.iter().map(|it| (COMMISSION, history::of_accrual(r, it)));
    let mut steps = Vec::new();
    for (kind, own) in of_accruals.chain(referrals.iter().map(|it| (REFERRAL, history::of_referral(it)))) {
        for (at, mut row) in own {
            row.values[1].cell = phrase!("kind-and-step", kind, step = &row.values[1].cell).into();
            steps.push((at, row));
        }
    }

    let naming = |name, id| Button::link(name, r.at(format_args!("names/{id}")));
    let property_id = deal.as_ref().and_then(|deal| deal.sale.as_ref()?.property_id);
    Ok(Page::new(id)
        .link(naming(words!("set-contract"), id))
        .link(property_id.map(|id| naming(words!("set-address"), id)))
        .warning(
            deal.as_ref().and_then(|deal| deal.cancelled_at).map(|at| phrase!("deal-was-cancelled-on", day = at.day())),
        )
        .warning(sellers.and_then(|deal| deal.unpriced).map(|why| Value::link(term(why), r.at("unpriced"))))
        .card(deal.as_ref().map(|deal| about(deal, sellers.is_some())))
        .card(earned)
        .card(history::card(steps)))
}

/// Only its developer and PIN are told here who sold it. The others see their own shares.
fn about(deal: &Deal, tells_sellers: bool) -> Card {
    let (sale, card) = (deal.sale.as_ref(), Card::new("about").wide());
    let property = sale.filter(|sale| !sale.is_partial()).map(|sale| &sale.property);
    let sellers = sale.filter(|_| tells_sellers);
    card.fact(COMPLETED, sale.map(|sale| sale.completed_at.day()))
        .fact(words!("type"), property.map(|it| it.kind.as_str()))
        .fact(words!("rooms"), property.and_then(|it| it.rooms))
        .fact(words!("area-m"), property.map(|it| Cell::Decimal(it.area.normalize().to_string())))
        .fact(PRICE_OF_DEAL, property.map(|it| it.final_price))
        .fact(DEVELOPER, sale.map(|sale| sale.developer_id))
        .fact(AGENCY, sellers.map(|sale| sale.agency_id))
        .fact(AGENT, sellers.and_then(|sale| sale.agent_id))
        .fact(term("id"), Value::code(deal.id))
}
