//! Pages for finance and operators, rendered here, with no script and nothing from elsewhere.

mod accounts;
mod adjustments;
mod chart;
mod facts;
mod frame;
mod letters;
mod overview;
mod reports;
mod session;
mod table;
mod vocabulary;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::header,
    middleware,
    response::Redirect,
    routing::{get, post},
};
use kernel_http::problem::{self, Problem};

use crate::{
    SERVICE,
    app::{App, UPLOAD_BYTES_MAX},
    error::Error,
    routes,
};

pub fn router(app: &App) -> Router<App> {
    let style = async || ([(header::CONTENT_TYPE, "text/css")], include_str!("../../templates/style.css"));
    Router::new()
        .route("/console", get(overview::show).post(overview::verify))
        .route("/console/search", get(facts::search))
        .route("/console/accounts", get(accounts::list))
        .route("/console/accounts/{account}", get(accounts::statement))
        .route("/console/accounts/{account}/export", get(routes::reports::export_statement))
        .route("/console/facts/{position}", get(facts::show))
        .route("/console/trial-balance", get(reports::trial_balance))
        .route("/console/trial-balance/export", get(routes::reports::export_trial_balance))
        .route(
            "/console/reconcile",
            get(reports::reconcile_form).post(reports::reconcile).layer(DefaultBodyLimit::max(UPLOAD_BYTES_MAX)),
        )
        .route("/console/letters", get(letters::groups))
        .route("/console/letters/list", get(letters::list).post(letters::act_on_group))
        .route("/console/letters/{id}", get(letters::show).post(letters::act_on_one))
        .route("/console/adjustments", post(adjustments::post))
        .route("/console/adjustments/{id}/reversal", post(adjustments::reverse))
        .route(session::SIGN_IN, get(session::sign_in_form).post(session::sign_in))
        .route("/console/sign-out", post(session::sign_out))
        .route("/console/language", post(session::choose_language))
        .route("/console/{*rest}", get(async || Error(Problem::not_found("there is no such page"))))
        .route_layer(middleware::map_response_with_state(SERVICE, problem::from_framework))
        .route_layer(middleware::from_fn_with_state(app.clone(), session::gate))
        .route("/console/style.css", get(style))
        .route("/console/", get(async || Redirect::to("/console")))
        .route("/", get(async || Redirect::to("/console")))
}
