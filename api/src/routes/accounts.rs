use axum::{
    Json,
    extract::{Path, Query, State},
};
use kernel_http::paging::{Page, PageQuery};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;
use wallet_audit::{Labels, open_account_called};
use wallet_domain::AccountKind;
use wallet_projections::{AccountBalance, balances_after_id};

use crate::{
    app::App,
    error::Result,
    extract::{Auditor, typed},
    views::BalanceView,
};

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct AccountQuery {
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "AgentCommission")]
    pub kind: Option<AccountKind>,
    holder_id: Option<Uuid>,
}

#[derive(Deserialize, IntoParams)]
pub struct AccountPath {
    /// `KIND:HOLDER`, `KIND` alone for the system's two, or the account's id.
    #[param(example = "PlatformRevenue")]
    account: String,
}

impl AccountPath {
    pub async fn find(self, app: &App) -> Result<AccountBalance> {
        app.read(async move |tx| Ok(open_account_called(tx, &self.account).await?)).await
    }
}

pub async fn page(app: &App, filter: AccountQuery, page: &PageQuery) -> Result<Page<AccountBalance>> {
    let pager = page.of(&format!("accounts {:?} {:?}", filter.kind, filter.holder_id))?;
    let ([after], wanted) = (pager.after.unwrap_or([Uuid::nil()]), pager.wanted());
    let found = app
        .read(async move |tx| Ok(balances_after_id(tx, filter.kind, filter.holder_id, after, wanted).await?))
        .await?;
    Ok(pager.page(found, |found| [found.id], |found| *found))
}

/// Every account, in the order of their ids
#[utoipa::path(get, path = "/accounts", tag = "Audit", params(AccountQuery, PageQuery),
    responses((status = 200, body = Page<BalanceView>)))]
pub async fn list_accounts(
    _: Auditor,
    State(app): State<App>,
    Query(filter): Query<AccountQuery>,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<BalanceView>>> {
    let Page { items, next_cursor } = page(&app, filter, &query).await?;
    Ok(Json(Page { items: with_names(&app, items).await?, next_cursor }))
}

pub async fn with_names(app: &App, accounts: Vec<AccountBalance>) -> Result<Vec<BalanceView>> {
    app.read(async move |tx| {
        let labels = Labels::of(tx, accounts.iter().filter_map(|found| found.account.holder())).await?;
        Ok(accounts.iter().map(|found| BalanceView::new(found, &labels)).collect())
    })
    .await
}

/// One account
#[utoipa::path(get, path = "/accounts/{account}", tag = "Audit", params(AccountPath),
    responses((status = 200, body = BalanceView)))]
pub async fn account(_: Auditor, State(app): State<App>, Path(path): Path<AccountPath>) -> Result<Json<BalanceView>> {
    Ok(Json(with_names(&app, vec![path.find(&app).await?]).await?.remove(0)))
}
