//! Pages for finance and operators, made from the kit in `kernel/pages`.

mod accounts;
mod actions;
mod adjustment_form;
mod adjustments;
mod approvals;
mod bank_file;
mod bank_line;
mod directory;
mod facts;
mod handling;
mod letter;
mod letter_rows;
mod letters;
mod menu;
mod overview;
mod periods;
mod reconcile;
mod report;
mod reports;
mod request;
mod search;
mod statements;
mod steps;
mod table;
mod wording;

use std::sync::Arc;

use axum::{Router, routing::get};
use kernel_http::tokens::OpenId;
use kernel_pages::{Drafts, PageRequest, Site};
use kernel_values::{Words, words};
use wallet_domain::Permission;

use crate::{SERVICE, app::App, catalogs::CATALOGS, routes};

pub const CONSOLE: &str = "/console";

pub fn router(app: &App, open_id: Option<OpenId>, demo_users: Vec<(Words, String)>) -> Router<App> {
    let site = Site {
        service: SERVICE,
        root: CONSOLE,
        name: words!("wallet"),
        verifier: Arc::clone(&app.verifier),
        open_id,
        demo_users,
        admit: Box::new(|caller| caller.require(Permission::Audit)),
        menu: Box::new(menu::of),
        search: Some(words!("name-inn-number-account-or-id")),
        labels: &crate::WORDS,
        drafts: Drafts { store: app.db.store.clone(), catalogs: &CATALOGS },
        uploads: Some(app.uploads.clone()),
    };
    site.around(pages())
}

fn pages() -> Router<App> {
    let keep = async |r: PageRequest| r.keep();
    Router::new()
        .route("/console", get(overview::show).post(overview::verify))
        .route("/console/months", get(overview::by_month))
        .route("/console/search", get(search::show))
        .route("/console/accounts", get(accounts::list))
        .route("/console/accounts/{account}", get(accounts::statement))
        .route("/console/accounts/{account}/export", get(routes::reports::export_statement))
        .route("/console/accounts/{account}/act", get(reports::act))
        .route("/console/facts/{position}", get(facts::show))
        .route("/console/trial-balance", get(reports::trial_balance))
        .route("/console/trial-balance/export", get(routes::reports::export_trial_balance))
        .route("/console/postings", get(reports::postings).post(keep))
        .route("/console/acts", get(reports::acts))
        .route("/console/bank", get(reconcile::with_bank).post(keep))
        .route("/console/bank/sample", get(reconcile::sample))
        .route("/console/statements", get(statements::show))
        .route("/console/statements/save", statements::saving())
        .route("/console/statements/decide", statements::deciding())
        .route("/console/statements/undo", statements::undoing())
        .route("/console/statements/forget", statements::forgetting())
        .route("/console/reconcile", get(reconcile::with_register).post(keep))
        .route("/console/letters", get(letters::groups))
        .route("/console/letters/list", get(letters::list))
        .route("/console/letters/handle", handling::routes())
        .route("/console/letters/{id}", get(letter::show))
        .route("/console/adjustments", adjustments::posting())
        .route("/console/adjustments/blank", get(adjustment_form::blank))
        .route("/console/adjustments/new", get(adjustment_form::show))
        .route("/console/adjustments/reversal", adjustments::reversing())
        .route("/console/approvals", get(approvals::list))
        .route("/console/approvals/threshold", approvals::setting_the_threshold())
        .route("/console/approvals/{id}", get(approvals::show).post(approvals::decide))
        .route("/console/periods", get(periods::show))
        .route("/console/periods/close", periods::closing())
        .route("/console/periods/reopen", periods::reopening())
        .route("/console/periods/seal", get(periods::seal))
        .route("/console/directory", get(directory::list))
        .route("/console/directory/change", directory::changing())
        .route("/console/actions", get(actions::list))
}
