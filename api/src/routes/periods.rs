use axum::{Json, extract::State};
use kernel_http::paging::Page;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use wallet_audit::seal::Seal;
use wallet_operations::{ClosePeriod, ReopenPeriod};
use wallet_posting::{periods, step::Mode};

use crate::{
    app::App,
    error::Result,
    extract::{Acting, Auditor, parse},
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
    /// Close it although it differs from the bank's saved statements.
    #[serde(default)]
    accept_unexplained_lines: bool,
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
    acting: Acting<ClosePeriod>,
    State(app): State<App>,
    Json(body): Json<NewClose>,
) -> Result<Json<ClosedView>> {
    let NewClose {
        to,
        reason,
        accept_open_letters: accepts_open_letters,
        accept_unexplained_lines: accepts_unexplained_lines,
        seal: is_sealed,
    } = body;
    let request = ClosePeriod {
        to: parse("to", &to)?,
        reason,
        accepts_open_letters,
        accepts_unexplained_lines,
        verifies_all: is_sealed,
    };
    let close = acting.take(request, Mode::AT_ONCE).await?;
    let seal = if is_sealed { Some(app.seal(close.clone(), acting.name()).await?) } else { None };
    Ok(Json(ClosedView { close: (&close).into(), seal }))
}

/// Undoes the last close
#[utoipa::path(post, path = "/periods/reopen", tag = "Periods", request_body = Reopening,
    responses((status = 200, body = CloseView)))]
pub async fn reopen(
    acting: Acting<ReopenPeriod>,
    Json(Reopening { reason, to }): Json<Reopening>,
) -> Result<Json<CloseView>> {
    let to = to.map(|day| parse("to", &day)).transpose()?;
    Ok(Json((&acting.take(ReopenPeriod { to, reason }, Mode::AT_ONCE).await?).into()))
}
