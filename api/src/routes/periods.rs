use axum::{Json, extract::State};
use kernel_http::paging::Page;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use wallet_audit::{closing, seal::Seal};
use wallet_domain::ActionKind;
use wallet_posting::periods;

use crate::{
    app::App,
    error::Result,
    extract::{Auditor, Closer, Permitted, by, parse},
    views::CloseView,
};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewClose {
    /// The last day to close, in Moscow.
    #[schema(example = "2026-03-31")]
    to: String,
    reason: String,
    /// Close it although it has open dead letters.
    #[serde(default)]
    accept_open_letters: bool,
    /// Answer with a seal too.
    #[serde(default)]
    seal: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reopening {
    reason: String,
    /// Refuse unless the last close is the one to this day, so that a repeated request reopens no second period.
    to: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ClosedView {
    #[serde(flatten)]
    close: CloseView,
    /// What `wallet verify --seal` reads, if it was asked for.
    #[schema(value_type = Option<Object>)]
    seal: Option<Seal>,
}

/// Every close, oldest first, with those that were reopened
#[utoipa::path(get, path = "/periods", tag = "Periods", responses((status = 200, body = Page<CloseView>)))]
pub async fn list_periods(_: Auditor, State(app): State<App>) -> Result<Json<Page<CloseView>>> {
    let closes = app.read(async |tx| Ok(periods::closes(tx).await?)).await?;
    Ok(Json(Page { items: closes.iter().map(Into::into).collect(), next_cursor: None }))
}

/// Verifies the books, and closes them up to a day that has ended
#[utoipa::path(post, path = "/periods/close", tag = "Periods", request_body = NewClose,
    responses((status = 200, body = ClosedView)))]
pub async fn close(
    Permitted(caller): Closer,
    State(app): State<App>,
    Json(body): Json<NewClose>,
) -> Result<Json<ClosedView>> {
    let (to, closer, accepts) = (parse("to", &body.to)?, by(&caller, &body.reason)?, body.accept_open_letters);
    let extent = closing::Extent::of_close(body.seal);
    let verified_to =
        app.read_heavy(async move |tx| Ok(closing::check(tx, to, accepts, extent, &|_, _| {}).await?)).await?;
    let close =
        app.write(async move |writer| Ok(writer.close_period((to, verified_to), &closer, accepts).await?)).await?;
    let mut view = ClosedView { close: (&close).into(), seal: None };
    if body.seal {
        let seal = app.read_heavy(async move |tx| Ok(Seal::make(tx, close.from, to).await?)).await?;
        let sealer = by(&caller, &seal.in_words())?;
        app.write(async move |writer| Ok(writer.record_export(ActionKind::Seal, &sealer).await?)).await?;
        view.seal = Some(seal);
    }
    Ok(Json(view))
}

/// Undoes the last close
#[utoipa::path(post, path = "/periods/reopen", tag = "Periods", request_body = Reopening,
    responses((status = 200, body = CloseView)))]
pub async fn reopen(
    Permitted(caller): Closer,
    State(app): State<App>,
    Json(body): Json<Reopening>,
) -> Result<Json<CloseView>> {
    let (by, expected) = (by(&caller, &body.reason)?, body.to.map(|day| parse("to", &day)).transpose()?);
    app.write(async move |writer| Ok(Json((&writer.reopen_period(&by, expected).await?).into()))).await
}
