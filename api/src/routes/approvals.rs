use axum::{
    Json,
    extract::{Path, Query, State},
};
use kernel_http::paging::{Page, PageQuery};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;
use wallet_posting::approvals::{self, RequestState};

use crate::{
    app::App,
    error::Result,
    extract::{Approver, Permitted, Reason, Reviewer, typed},
    views::{AdjustedView, RequestView},
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct RequestQuery {
    /// `pending`, which is the default, `approved` or `declined`.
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
    let mut found = app.read(async move |tx| Ok(approvals::requests(tx, state).await?)).await?;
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
    Permitted(caller): Approver,
    State(app): State<App>,
    Path(id): Path<Uuid>,
    reason: Reason,
) -> Result<Json<RequestView>> {
    let (by, reader) = (reason.or(&caller, "approved")?, app.reader);
    let (request, answer) = app.write(async move |writer| Ok(writer.approve(id, &by, reader).await?)).await?;
    Ok(Json(RequestView::new(&request, AdjustedView::all_of(&answer, false).collect())))
}

/// Turns down another user's request
#[utoipa::path(post, path = "/approvals/{id}/decline", tag = "Approvals", params(("id" = Uuid, Path)),
    request_body = Option<Reason>, responses((status = 200, body = RequestView)))]
pub async fn decline(
    Permitted(caller): Approver,
    State(app): State<App>,
    Path(id): Path<Uuid>,
    reason: Reason,
) -> Result<Json<RequestView>> {
    let by = reason.or(&caller, "declined")?;
    let request = app.write(async move |writer| Ok(writer.decline(id, &by).await?)).await?;
    Ok(Json(RequestView::new(&request, Vec::new())))
}
