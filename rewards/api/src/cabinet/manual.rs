//! An accrual that a developer adds by hand.

use kernel_pages::{Button, Card, Field, Page};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    Code, Kopecks,
    accrual::{Accrual, GivenAccrual, Parties},
};
use rewards_service::{Result, Work, accruals};
use rewards_storage::{self as storage, deals, directory};
use uuid::Uuid;

use super::{
    accrual,
    request::{CabinetRequest, Owned},
    steps::Outcome,
    typed,
    wording::*,
};

pub const ADD: Words = words!("add-accrual");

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
    let card = accrual::about(r, &it)
        .fact(GROSS, it.amount)
        .fact(PRICE_OF_DEAL, it.pricing.basis_amount)
        .fact(COMPLETED, it.parties.completed_at.day())
        .fact(REASON, given.reason)
        .note(it.deal_cancelled.then_some(words!("deal-has-been-cancelled")));
    let on_top = others.first().map(|_| phrase!("this-is-on-top-of-already", sum));
    Ok(Outcome::done(phrase!("added-for-it-awaits", amount = it.amount))
        .after_asking(words!("add-this-accrual-question"), ADD, card)
        .warning(on_top)
        .warning(accrual::doubt(work.reading(), &it).await?))
}
