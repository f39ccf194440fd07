//! One search, through each list that the visitor may open.

use axum::{extract::State, response::Response};
use kernel_pages::{Card, Input, Page, PageRequest, with};
use kernel_store::{Database, ReadTx};
use kernel_values::{Words, phrase, words};

use super::{
    accruals, lists, map, orders, receipts, referrals, request::CabinetRequest, routing::answer, state::Cabinet,
    unpriced,
};
use crate::error::{Result, SERVICE};

pub const SEARCH: &str = "/cabinet/search";

pub async fn show(State(cabinet): State<Cabinet>, request: PageRequest) -> Response {
    let sections: Vec<_> = request.caller.iter().flat_map(|caller| cabinet.map.sections(caller)).collect();
    let first = sections.first().map_or("", |(address, _)| address);
    match CabinetRequest::new(request, &cabinet, first) {
        Ok(r) => answer(r, async move |r| search(r, sections).await).await,
        Err(problem) => problem.response(SERVICE),
    }
}

async fn search(r: CabinetRequest, sections: Vec<(String, Words)>) -> Result<Response> {
    let mut tx = r.cabinet.app.service.db.begin_read().await?;
    let mut page = Page::new(phrase!("search-for", text = r.value("q")));
    for (address, title) in sections {
        let mut request = r.request.clone();
        (request.here, request.input) = (with(&address, "find", r.value("q")), Input::default());
        request.input.set("find", r.value("q"));
        let found = found(&CabinetRequest::new(request, &r.cabinet, &address)?, &mut tx).await?;
        let found = found.filter(|card| card.table.as_ref().is_some_and(|table| !table.rows.is_empty()));
        let id = Vec::from_iter(map::parts(&address)).join("-");
        page.cards.extend(found.map(|card| Card { id, title: title.into(), notes: Vec::new(), ..card }));
    }
    let hint = words!("nothing-is-found");
    let nothing = page.cards.is_empty().then(|| Card::new("nothing").wide().note(hint));
    r.draw(page.card(nothing), &mut tx).await
}

async fn found(r: &CabinetRequest, tx: &mut ReadTx) -> rewards_service::Result<Option<Card>> {
    Ok(match map::parts(r.path()).nth(1).unwrap_or_default() {
        _ if lists::terms(r)?.is_empty() => None,
        "accruals" => Some(accruals::card(r, tx, false).await?),
        "referrals" => Some(referrals::card(r, tx).await?),
        "unpriced" => Some(unpriced::card(r, tx, false).await?),
        "receipts" => Some(receipts::card(r, tx).await?),
        "orders" | "agency-orders" => Some(orders::card(r, tx).await?),
        _ => None,
    })
}
