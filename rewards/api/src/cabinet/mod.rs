//! Pages for the people who use rewards, with the look and the sign-in of the wallet's console.
//!
//! A handler describes a [`page::Page`], and one template draws it. It offers every link and form that the entity's state
//! allows, and those that the visitor may not use are then left out, by the same [`map`] that guards their addresses.

#[macro_use]
mod cell;

mod accrual;
mod accruals;
mod arithmetic;
mod compensations;
mod decisions;
mod demo;
mod exports;
mod field;
mod history;
mod letters;
mod lists;
mod map;
mod orders;
mod own;
mod page;
mod payout_returns;
mod policies;
mod receipts;
mod referrals;
mod repricing;
mod request;
mod routing;
mod rule_form;
mod rules;
mod screens;
mod steps;
mod terms;
mod typed;
mod unpriced;
mod withheld;
mod wording;

use std::sync::Arc;

use axum::{
    Extension, Router,
    extract::DefaultBodyLimit,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use kernel_http::{problem::Problem, tokens::OpenId};
use kernel_pages::{Drafts, PageRequest, Site};
use kernel_sheets::Words;

pub use self::demo::Demo;
use self::{map::Map, routing::Screens};
use crate::{SERVICE, routing::BODY_BYTES_MAX, server::App};

pub const CABINET: &str = "/cabinet";

/// What handlers share.
#[derive(Clone)]
struct Cabinet {
    app: Arc<App>,
    map: Arc<Map>,
    demo: Option<Arc<Demo>>,
}

pub fn router(app: &Arc<App>, open_id: Option<OpenId>, demo: Option<Demo>) -> Router {
    let mut screens = Screens::new(app.platform_id);
    screens::add(&mut screens);
    let (map, pages) = (Arc::new(screens.map), screens.router);
    let (of_guard, of_menu) = (Arc::clone(&map), Arc::clone(&map));
    let no_pages = || Problem::forbidden("the token's company and permissions open no page of the cabinet");
    let site = Site {
        service: SERVICE,
        root: CABINET,
        name: Words("Rewards", "Вознаграждения"),
        verifier: Arc::clone(&app.verifier),
        open_id,
        demo_users: demo.as_ref().map(|demo| demo.users.clone()).unwrap_or_default(),
        admit: Box::new(move |caller| of_guard.sections(caller).next().map(drop).ok_or_else(no_pages)),
        menu: Box::new(move |f| of_menu.menu(f)),
        search: None,
        sentence: wording::sentence,
        in_plain_terms: |text, _| text.into(),
        drafts: Drafts::default(),
    };
    let first_page = async |Extension(f): Extension<PageRequest>| {
        let first = f.menu().entries.into_iter().next().map(|link| link.address).unwrap_or_default();
        // What a form has said is told there.
        Redirect::to(&kernel_pages::with(&first, "draft", f.value("draft"))).into_response()
    };
    let pages = pages.route(CABINET, get(first_page)).route(demo::NEW_DEAL, post(demo::complete_a_deal));
    let cabinet = Cabinet { app: Arc::clone(app), map, demo: demo.map(Arc::new) };
    site.around(pages).layer(DefaultBodyLimit::max(BODY_BYTES_MAX)).with_state(cabinet)
}
