//! Pages for finance and operators, rendered here, with no script and nothing from elsewhere.
//!
//! A form that moves money or cannot be undone is first kept as a [draft](drafts). A GET of its address then shows what
//! it would do, and a POST to the same address does it.

mod accounts;
mod actions;
mod adjustment_form;
mod adjustments;
mod approvals;
mod confirmation;
mod cookies;
mod directory;
mod drafts;
mod facts;
mod frame;
mod gate;
mod handling;
mod input;
mod letter;
mod letters;
mod overview;
mod periods;
mod reconcile;
mod report;
mod reports;
mod search;
mod session;
mod table;
mod wording;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::header,
    middleware,
    response::Redirect,
    routing::{get, post},
};
use kernel_http::problem::{self, Problem};

pub use self::{
    drafts::Drafts,
    session::{CALLBACK, Demo},
};
use crate::{
    SERVICE,
    app::{App, UPLOAD_BYTES_MAX},
    error::Error,
    routes,
};

pub fn router(app: &App) -> Router<App> {
    let style = async || ([(header::CONTENT_TYPE, "text/css")], include_str!("../../templates/style.css"));
    let upload = || post(drafts::submit).layer(DefaultBodyLimit::max(UPLOAD_BYTES_MAX));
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
        .route("/console/{*rest}", get(async || Error(Problem::not_found("there is no such page"))))
        .route_layer(middleware::from_fn(gate::admit))
        .route(session::SIGN_IN, get(session::form).post(session::with_token))
        .route("/console/sign-in/start", get(session::start))
        .route(CALLBACK, get(session::finish))
        .route("/console/sign-out", post(session::sign_out))
        .route("/console/language", post(session::choose_language))
        .route_layer(middleware::map_response_with_state(SERVICE, problem::from_framework))
        .route_layer(middleware::from_fn_with_state(app.clone(), gate::frame))
        .route("/console/style.css", get(style))
        .route("/console/", get(async || Redirect::to("/console")))
        .route("/", get(async || Redirect::to("/console")))
}
