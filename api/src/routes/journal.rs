use axum::{
    Json,
    extract::{Path, Query, State},
};
use kernel_http::{
    paging::{Page, PageQuery},
    problem::Problem,
};
use kernel_values::phrase;
use serde::Deserialize;
use utoipa::IntoParams;
use wallet_audit::verification::Verified;
use wallet_posting::status::Status;
use wallet_projections::{FactFilter, FactListing, Listed, with_balances};

use crate::{
    app::App,
    error::Result,
    extract::Auditor,
    views::{ActionView, FactView, StatusView, VerificationView},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FeedQuery {
    /// The last position that the reader has. Positions have no gaps and commit in order, so none is ever missed.
    #[param(minimum = 0)]
    after: Option<i64>,
}

/// The journal in order, as a feed to follow
#[utoipa::path(get, path = "/facts", tag = "Audit", params(FeedQuery, PageQuery),
    responses((status = 200, body = Page<FactView>)))]
pub async fn facts(
    _: Auditor,
    State(app): State<App>,
    Query(feed): Query<FeedQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<FactView>>> {
    let pager = page.of("facts")?;
    let ([after], wanted) = (pager.after.unwrap_or([feed.after.unwrap_or(0)]), pager.wanted());
    let mut listing = FactListing::new(FactFilter::default(), after);
    let found = app.read(async move |tx| Ok(listing.next_page(tx, wanted).await?)).await?;
    Ok(Json(pager.page(found.unwrap_or_default(), |listed| [listed.booked.fact.position], |listed| listed.into())))
}

pub async fn find(app: &App, position: i64) -> Result<Listed> {
    let found = app.read(async move |tx| {
        let records = wallet_journal::records_at(tx, [position]).await?;
        Ok(with_balances(tx, records, |_| true).await?.pop())
    });
    found.await?.ok_or_else(|| Problem::not_found(phrase!("there-is-no-fact-at-position", position)).into())
}

/// One fact, with its entries and origin
#[utoipa::path(get, path = "/facts/{position}", tag = "Audit", params(("position" = i64, Path, example = 1)),
    responses((status = 200, body = FactView)))]
pub async fn fact(_: Auditor, State(app): State<App>, Path(position): Path<i64>) -> Result<Json<FactView>> {
    Ok(Json((&find(&app, position).await?).into()))
}

/// The head, the lag, unpublished notifications and open letters
#[utoipa::path(get, path = "/status", tag = "Audit", responses((status = 200, body = StatusView)))]
pub async fn status(_: Auditor, State(app): State<App>) -> Result<Json<StatusView>> {
    app.read(async |tx| Ok(Json((&Status::read(tx).await?).into()))).await
}

pub async fn verify(app: &App) -> Result<Verified> {
    app.read_heavy(async |tx| Ok(Verified::read(tx, &|_, _| {}).await?)).await
}

/// What people have done that posted no fact, oldest first
#[utoipa::path(get, path = "/actions", tag = "Audit", params(PageQuery),
    responses((status = 200, body = Page<ActionView>)))]
pub async fn actions(
    _: Auditor,
    State(app): State<App>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<ActionView>>> {
    let pager = page.of("actions")?;
    let [after] = pager.after.unwrap_or([0]);
    let found = app.read(async move |tx| Ok(wallet_journal::actions::page(tx, after).await?)).await?;
    Ok(Json(pager.page(found, |logged| [logged.number], |logged| logged.into())))
}

/// Replays the journal, and checks its hash chain, every balance, the log of actions and the dead letters
#[utoipa::path(get, path = "/verification", tag = "Audit", responses((status = 200, body = VerificationView)))]
pub async fn verification(_: Auditor, State(app): State<App>) -> Result<Json<VerificationView>> {
    Ok(Json((&verify(&app).await?).into()))
}
