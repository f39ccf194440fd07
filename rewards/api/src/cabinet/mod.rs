//! Pages for the people who use rewards, with the look and the sign-in of the wallet's console.
//!
//! A handler offers every link and form that the entity's state allows. Those that its reader may not use are then left
//! out, by the same [`map`] that guards their addresses.

mod accrual;
mod accruals;
mod agency;
mod arithmetic;
mod compensations;
mod deal;
mod decisions;
mod demo;
mod drawing;
mod exports;
mod history;
mod letters;
mod lists;
mod manual;
mod map;
mod names;
mod order_form;
mod orders;
mod own;
mod payout_returns;
mod picking;
mod policies;
mod receipt_form;
mod receipts;
mod receivables;
mod referrals;
mod repricing;
mod request;
mod routing;
mod rule_form;
mod rules;
mod screens;
mod search;
mod state;
mod steps;
mod terms;
mod typed;
mod unpriced;
mod withheld;
mod wording;

use std::sync::Arc;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use kernel_http::{problem::Problem, tokens::OpenId};
use kernel_pages::{Drafts, PageRequest, Site};
use kernel_store::Database;
use kernel_values::{Catalog, phrase, words};

use self::{routing::Screens, state::Cabinet};
use crate::{SERVICE, access::Permissions, app::App, routing::BODY_BYTES_MAX};

pub use self::{map::CABINET, state::Demo};

static CATALOGS: [&Catalog; 3] = [&crate::WORDS, &rewards_domain::WORDS, &rewards_service::WORDS];

pub fn router(app: &Arc<App>, of_routes: Permissions, open_id: Option<OpenId>, demo: Option<Demo>) -> Router {
    let mut screens = Screens::new(app.platform_id, of_routes);
    screens::add(&mut screens);
    let (map, pages) = (Arc::new(screens.map), screens.router);
    let (of_guard, of_menu) = (Arc::clone(&map), Arc::clone(&map));
    let no_pages = || Problem::forbidden(phrase!("tokens-company-and-permissions-open"));
    let site = Site {
        service: SERVICE,
        root: CABINET,
        name: words!("rewards"),
        verifier: Arc::clone(&app.verifier),
        open_id,
        demo_users: demo.as_ref().map(|demo| demo.users.clone()).unwrap_or_default(),
        admit: Box::new(move |caller| of_guard.sections(caller).next().map(drop).ok_or_else(no_pages)),
        menu: Box::new(move |caller, path, _| of_menu.menu(caller, path)),
        search: Some(words!("search-hint")),
        labels: &rewards_domain::WORDS,
        drafts: Drafts { store: app.service.db.store().clone(), catalogs: &CATALOGS },
        uploads: Some(kernel_http::Uploads::default()),
    };
    let first_page = async |r: PageRequest| {
        let first = r.menu().entries.into_iter().next().map(|link| link.address).unwrap_or_default();
        // What a form has said is told there.
        Redirect::to(&kernel_pages::with(&first, "draft", r.value("draft"))).into_response()
    };
    let pages = pages.route(search::SEARCH, get(search::show));
    let pages = pages.route(CABINET, get(first_page)).route(demo::NEW_DEAL, post(demo::complete_a_deal));
    let cabinet = Cabinet { app: Arc::clone(app), map, demo: demo.map(Arc::new) };
    site.around(pages).layer(DefaultBodyLimit::max(BODY_BYTES_MAX)).with_state(cabinet)
}
