//! The JSON API. Its OpenAPI document is made from the same declarations that route it.

pub mod accounts;
pub mod adjustments;
mod approvals;
mod bank;
mod directory;
mod holders;
pub mod journal;
pub mod letters;
mod periods;
pub mod reports;

use axum::{Router, extract::DefaultBodyLimit, middleware};
use kernel_http::{Uploads, problem::Problem};
use utoipa::{
    OpenApi,
    openapi::{
        ContentBuilder, Ref, RefOr, Required, ResponseBuilder,
        path::Operation,
        security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::app::App;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Wallet",
        description = "Balances of the PIN platform. Amounts are rubles, as strings with two decimals."
    ),
    components(schemas(Problem)),
    security(("bearer" = [])),
    tags(
        (name = "Holders", description = "Needs wallet.view-own"),
        (name = "Agencies", description = "Needs wallet.view-agency, and a company in the token"),
        (name = "Audit", description = "Needs wallet.audit"),
        (name = "Dead letters", description = "Needs wallet.audit to read, and wallet.dead-letters.manage to act"),
        (name = "Adjustments", description = "Needs wallet.adjust"),
        (name = "Approvals", description = "Needs wallet.approve; wallet.audit is enough to read"),
        (name = "Periods", description = "Needs wallet.audit to read, and wallet.close to act"),
        (name = "Directory", description = "Needs wallet.audit to read, and wallet.directory.manage to change"),
    )
)]
struct Document;

pub fn router() -> Router<App> {
    let platform = OpenApiRouter::default()
        .routes(routes!(accounts::list_accounts))
        .routes(routes!(accounts::account))
        .routes(routes!(reports::statement))
        .routes(routes!(reports::export_statement))
        .routes(routes!(reports::trial_balance))
        .routes(routes!(reports::export_trial_balance))
        .routes(routes!(reports::postings))
        .routes(routes!(reports::export_postings))
        .routes(routes!(reports::export_act))
        .merge(
            OpenApiRouter::default().routes(routes!(bank::reconcile)).layer(DefaultBodyLimit::max(Uploads::BYTES_MAX)),
        )
        .routes(routes!(periods::list_periods))
        .routes(routes!(periods::close))
        .routes(routes!(periods::reopen))
        .routes(routes!(directory::list_labels, directory::change))
        .routes(routes!(directory::erase))
        .routes(routes!(journal::facts))
        .routes(routes!(journal::fact))
        .routes(routes!(journal::actions))
        .routes(routes!(journal::status))
        .routes(routes!(journal::verification))
        .routes(routes!(letters::list_letters))
        .routes(routes!(letters::letter_summary))
        .routes(routes!(letters::letter))
        .routes(routes!(letters::replay_letter))
        .routes(routes!(letters::dismiss_letter))
        .routes(routes!(letters::reopen_letter))
        .routes(routes!(adjustments::adjust))
        .routes(routes!(adjustments::adjust_together))
        .routes(routes!(adjustments::reverse))
        .routes(routes!(adjustments::reverse_settlement))
        .routes(routes!(approvals::list_requests))
        .routes(routes!(approvals::request))
        .routes(routes!(approvals::approve))
        .routes(routes!(approvals::decline))
        .routes(routes!(approvals::withdraw))
        .route_layer(middleware::from_fn(adjustments::refuse_false_trials));
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(holders::my_wallet))
        .routes(routes!(holders::my_entries))
        .routes(routes!(holders::export_my_statement))
        .routes(routes!(holders::export_agency_statement))
        .routes(routes!(holders::agency_wallet))
        .routes(routes!(holders::agency_entries))
        .routes(routes!(holders::agent_balances))
        .nest("/api/v1/platform/wallet", platform)
        .split_for_parts();

    let bearer = SecurityScheme::Http(HttpBuilder::new().scheme(HttpAuthScheme::Bearer).bearer_format("JWT").build());
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    document.info.license = None;
    let problem = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
    let problem = ResponseBuilder::new().description("An error").content("application/problem+json", problem).build();
    for operation in document.paths.paths.values_mut().flat_map(|path| [&mut path.get, &mut path.post]).flatten() {
        complete(operation);
        operation.responses.responses.insert("default".into(), problem.clone().into());
    }
    router.merge(kernel_http::api::docs(document))
}

/// What the declarations do not say by themselves.
fn complete(operation: &mut Operation) {
    for response in operation.responses.responses.values_mut() {
        if let RefOr::T(response) = response
            && response.description.is_empty()
        {
            response.description = "OK".into();
        }
    }
    let is_export = operation.operation_id.as_ref().is_some_and(|id| id.starts_with("export_"));
    for parameter in operation.parameters.iter_mut().flatten() {
        if let RefOr::T(parameter) = parameter
            && is_export
            && ["from", "to"].contains(&parameter.name.as_str())
        {
            parameter.required = Required::True;
        }
    }
}
