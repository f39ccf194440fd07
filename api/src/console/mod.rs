//! Pages for finance and operators, rendered here, with no script and nothing from elsewhere.
//!
//! A form that moves money or cannot be undone is first kept as a draft. A GET of its address then shows what
//! it would do, and a POST to the same address does it.

mod accounts;
mod actions;
mod adjustment_form;
mod adjustments;
mod approvals;
mod confirmation;
mod directory;
mod facts;
mod handling;
mod letter;
mod letters;
mod menu;
mod overview;
mod periods;
mod reconcile;
mod report;
mod reports;
mod request;
mod search;
mod table;
mod upload;
mod wording;

use std::sync::Arc;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    routing::{get, post},
};
use kernel_http::tokens::{OpenId, Verifier};
use kernel_pages::{Drafts, Site};
use kernel_sheets::Words;

use crate::{
    Permission, SERVICE,
    app::{App, UPLOAD_BYTES_MAX},
    routes,
};

pub const CONSOLE: &str = "/console";

pub fn router(verifier: Arc<Verifier>, open_id: Option<OpenId>, demo_users: Vec<(Words, String)>) -> Router<App> {
    let site = Site {
        service: SERVICE,
        root: CONSOLE,
        name: Words("Wallet", "Кошелёк"),
        verifier,
        open_id,
        demo_users,
        admit: Box::new(|caller| caller.require(Permission::Audit)),
        menu: Box::new(menu::of),
        search: Some(Words("A name, INN, number, account or id", "Наименование, ИНН, номер, счёт или идентификатор")),
        sentence: wording::sentence,
        in_plain_terms: wording::in_plain_terms,
        drafts: Drafts::default(),
    };
    site.around(pages())
}

fn pages() -> Router<App> {
    let upload = || post(upload::submit).layer(DefaultBodyLimit::max(UPLOAD_BYTES_MAX));
    Router::new()
        .route("/console", get(overview::show).post(overview::verify))
        .route("/console/months", get(overview::by_month))
        .route("/console/search", get(search::show))
        .route("/console/drafts", upload())
        .route("/console/accounts", get(accounts::list))
        .route("/console/accounts/{account}", get(accounts::statement))
        .route("/console/accounts/{account}/export", get(routes::reports::export_statement))
        .route("/console/accounts/{account}/act", get(reports::act))
        .route("/console/facts/{position}", get(facts::show))
        .route("/console/trial-balance", get(reports::trial_balance))
        .route("/console/trial-balance/export", get(routes::reports::export_trial_balance))
        .route("/console/postings", get(reports::postings))
        .route("/console/acts", get(reports::acts))
        .route("/console/bank", get(reconcile::with_bank))
        .route("/console/bank/sample", get(reconcile::sample))
        .route("/console/reconcile", upload().get(reconcile::with_register))
        .route("/console/letters", get(letters::groups))
        .route("/console/letters/list", get(letters::list).post(handling::act))
        .route("/console/letters/handle", get(handling::confirm).post(handling::act))
        .route("/console/letters/{id}", get(letter::show).post(handling::act_on_one))
        .route("/console/adjustments", get(adjustments::confirm).post(adjustments::post))
        .route("/console/adjustments/blank", get(adjustment_form::blank))
        .route("/console/adjustments/new", get(adjustment_form::show))
        .route("/console/adjustments/{id}/reversal", get(adjustments::confirm_reversal).post(adjustments::reverse))
        .route("/console/approvals", get(approvals::list))
        .route("/console/approvals/threshold", get(approvals::confirm_threshold).post(approvals::set_threshold))
        .route("/console/approvals/{id}", get(approvals::show).post(approvals::decide))
        .route("/console/periods", get(periods::show))
        .route("/console/periods/close", get(periods::confirm_close).post(periods::close))
        .route("/console/periods/reopen", get(periods::confirm_reopening).post(periods::reopen))
        .route("/console/periods/seal", get(periods::seal))
        .route("/console/directory", get(directory::list))
        .route("/console/directory/change", get(directory::confirm).post(directory::change))
        .route("/console/actions", get(actions::list))
}
