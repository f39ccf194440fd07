use axum::{
    Json,
    extract::{Path, Query, State},
};
use kernel_http::paging::{Page, PageQuery};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;
use wallet_operations::{Decide, Withdraw};
use wallet_posting::{
    requests::{self, RequestState},
    step::Mode,
};

use crate::{
    app::App,
    error::Result,
    extract::{Acting, Reason, Reviewer, typed},
    views::RequestView,
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct RequestQuery {
    /// `pending`, which is the default, `approved`, `declined` or `withdrawn`.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "pending")]
    state: Option<RequestState>,
}

/// Requests for approval, oldest first
#[utoipa::path(get, path = "/approvals", tag = "Approvals", params(RequestQuery, PageQuery),
    responses((status = 200, body = Page<RequestView>)))]
pub async fn list_requests(
    _: Reviewer,
    State(app): State<App>,
    Query(query): Query<RequestQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<RequestView>>> {
    let state = query.state.unwrap_or(RequestState::Pending);
    let pager = page.of(&format!("requests {state}"))?;
    let mut found = app.read(async move |tx| Ok(requests::in_state(tx, state).await?)).await?;
    found.retain(|request| Some([request.number]) > pager.after);
    Ok(Json(pager.page(found, |request| [request.number], |request| RequestView::new(request, Vec::new()))))
}

/// One request, with what approving it would post now
#[utoipa::path(get, path = "/approvals/{id}", tag = "Approvals", params(("id" = Uuid, Path)),
    responses((status = 200, body = RequestView)))]
pub async fn request(_: Reviewer, State(app): State<App>, Path(id): Path<Uuid>) -> Result<Json<RequestView>> {
    let reader = app.reader;
    let (request, preview) = app.write(async move |writer| Ok(writer.preview(id, reader).await?)).await?;
    Ok(Json(RequestView::previewed(&request, &preview)))
}

/// Carries out another user's request. If the books no longer allow that, it stays pending
#[utoipa::path(post, path = "/approvals/{id}/approve", tag = "Approvals", params(("id" = Uuid, Path)),
    request_body = Option<Reason>, responses((status = 200, body = RequestView)))]
pub async fn approve(
    acting: Acting<Decide>,
    Path(id): Path<Uuid>,
    Reason { reason }: Reason,
) -> Result<Json<RequestView>> {
    acting.take(Decide { id, approves: true, reason }, Mode::AT_ONCE).await.map(|it| Json((&it).into()))
}

/// Turns down another user's request
#[utoipa::path(post, path = "/approvals/{id}/decline", tag = "Approvals", params(("id" = Uuid, Path)),
    request_body = Option<Reason>, responses((status = 200, body = RequestView)))]
pub async fn decline(
    acting: Acting<Decide>,
    Path(id): Path<Uuid>,
    Reason { reason }: Reason,
) -> Result<Json<RequestView>> {
    acting.take(Decide { id, approves: false, reason }, Mode::AT_ONCE).await.map(|it| Json((&it).into()))
}

/// Takes back one's own request. This needs `wallet.adjust` or `wallet.approve`
#[utoipa::path(post, path = "/approvals/{id}/withdraw", tag = "Approvals", params(("id" = Uuid, Path)),
    request_body = Option<Reason>, responses((status = 200, body = RequestView)))]
pub async fn withdraw(
    acting: Acting<Withdraw>,
    Path(id): Path<Uuid>,
    Reason { reason }: Reason,
) -> Result<Json<RequestView>> {
    acting.take(Withdraw { id, reason }, Mode::AT_ONCE).await.map(|it| Json((&it).into()))
}
