use axum::{
    Json,
    extract::{Path, Query, State},
};
use kernel_http::paging::{Page, PageQuery};
use kernel_sheets::sheet::row_called;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_audit::LabelRow;
use wallet_domain::directory::{Label, LabelChange};
use wallet_operations::ChangeDirectory;
use wallet_posting::{directory, step::Mode};

use crate::{
    app::App,
    error::Result,
    extract::{Acting, Auditor},
    views::ChangedView,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DirectoryQuery {
    /// Part of a name, or a whole ИНН or number.
    q: Option<String>,
}

/// A field that is left out stays as it is, and an empty one is erased.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLabel {
    id: Uuid,
    name: Option<String>,
    inn: Option<String>,
    number: Option<String>,
}

/// Names and numbers, in the order of their ids
#[utoipa::path(get, path = "/directory", tag = "Directory", params(DirectoryQuery, PageQuery),
    responses((status = 200, body = Page<LabelRow>)))]
pub async fn list_labels(
    _: Auditor,
    State(app): State<App>,
    Query(DirectoryQuery { q }): Query<DirectoryQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<LabelRow>>> {
    let pager = page.of(&format!("directory {q:?}"))?;
    let ([after], wanted) = (pager.after.unwrap_or([Uuid::nil()]), pager.wanted());
    let found = app.read(async move |tx| Ok(directory::find(tx, q.as_deref(), after, wanted).await?)).await?;
    Ok(Json(pager.page(found, |(id, _)| [*id], |row| row.clone().into())))
}

/// Sets names and numbers, all or none
#[utoipa::path(post, path = "/directory", tag = "Directory", request_body = Vec<NewLabel>,
    responses((status = 200, body = ChangedView)))]
pub async fn change(acting: Acting<ChangeDirectory>, Json(body): Json<Vec<NewLabel>>) -> Result<Json<ChangedView>> {
    let change = |(place, NewLabel { id, name, inn, number })| {
        LabelChange::new(id, Label { name, inn, number }).map_err(|fault| fault.at(row_called(place)))
    };
    apply(acting, (1..).zip(body).map(change).collect::<Result<_, _>>()?).await
}

/// Erases all that the directory has for an id
#[utoipa::path(post, path = "/directory/{id}/erase", tag = "Directory", params(("id" = Uuid, Path)),
    responses((status = 200, body = ChangedView)))]
pub async fn erase(acting: Acting<ChangeDirectory>, Path(id): Path<Uuid>) -> Result<Json<ChangedView>> {
    apply(acting, vec![LabelChange::erasing(id)]).await
}

async fn apply(acting: Acting<ChangeDirectory>, changes: Vec<LabelChange>) -> Result<Json<ChangedView>> {
    let changed = acting.take(ChangeDirectory { changes, reason: "through the API" }, Mode::AT_ONCE).await?;
    Ok(Json((&changed).into()))
}
