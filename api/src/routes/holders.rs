//! What agents, partners and agencies see of their own money.

use axum::{
    Json,
    extract::{Query, State},
};
use kernel_http::paging::{Page, PageQuery};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_domain::Account;
use wallet_projections::{agent_parts, balances_of, latest_entries};

use super::accounts::with_names;
use crate::{
    app::App,
    error::Result,
    extract::{Agency, Holder, Permitted},
    views::{AgentBalanceView, BalanceView, OwnEntryView},
};

#[derive(Serialize, ToSchema)]
pub struct Wallet {
    /// An account exists from its first entry on.
    accounts: Vec<BalanceView>,
}

fn of_user(user: Uuid) -> Vec<Account> {
    vec![Account::Agent(user), Account::Referral(user)]
}

/// The user's accounts
#[utoipa::path(get, path = "/api/v1/my/wallet", tag = "Holders", responses((status = 200, body = Wallet)))]
pub async fn my_wallet(Permitted(caller): Holder, State(app): State<App>) -> Result<Json<Wallet>> {
    wallet(&app, of_user(caller.user()?)).await
}

/// The user's entries, newest first
#[utoipa::path(get, path = "/api/v1/my/wallet/entries", tag = "Holders", params(PageQuery),
    responses((status = 200, body = Page<OwnEntryView>)))]
pub async fn my_entries(
    Permitted(caller): Holder,
    State(app): State<App>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<OwnEntryView>>> {
    entries(&app, of_user(caller.user()?), &page).await
}

/// The company's own account
#[utoipa::path(get, path = "/api/v1/agency/wallet", tag = "Agencies", responses((status = 200, body = Wallet)))]
pub async fn agency_wallet(Permitted(caller): Agency, State(app): State<App>) -> Result<Json<Wallet>> {
    wallet(&app, vec![Account::Agency(caller.company()?)]).await
}

/// The company's own entries, newest first
#[utoipa::path(get, path = "/api/v1/agency/wallet/entries", tag = "Agencies", params(PageQuery),
    responses((status = 200, body = Page<OwnEntryView>)))]
pub async fn agency_entries(
    Permitted(caller): Agency,
    State(app): State<App>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<OwnEntryView>>> {
    entries(&app, vec![Account::Agency(caller.company()?)], &page).await
}

/// The company's part of each of its agents' balances
#[utoipa::path(get, path = "/api/v1/agency/wallet/agent-balances", tag = "Agencies", params(PageQuery),
    responses((status = 200, body = Page<AgentBalanceView>)))]
pub async fn agent_balances(
    Permitted(caller): Agency,
    State(app): State<App>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Page<AgentBalanceView>>> {
    let agency = caller.company()?;
    let pager = page.of(&format!("agents of {agency}"))?;
    let ([after], wanted) = (pager.after.unwrap_or([Uuid::nil()]), pager.wanted());
    let parts = app.read(async move |tx| Ok(agent_parts(tx, agency, after, wanted).await?)).await?;
    Ok(Json(pager.page(parts, |part| [part.agent], |part| part.into())))
}

async fn wallet(app: &App, accounts: Vec<Account>) -> Result<Json<Wallet>> {
    let mut found = app.read(async |tx| Ok(balances_of(tx, accounts.into_iter().map(Account::id)).await?)).await?;
    found.sort_unstable_by_key(|found| found.account);
    Ok(Json(Wallet { accounts: with_names(app, found).await? }))
}

async fn entries(app: &App, accounts: Vec<Account>, page: &PageQuery) -> Result<Json<Page<OwnEntryView>>> {
    let pager = page.of(&format!("entries of {}", accounts[0]))?;
    let (before, wanted) = (pager.after, pager.wanted());
    let entries = app.read(async move |tx| Ok(latest_entries(tx, &accounts, before, wanted).await?)).await?;
    Ok(Json(pager.page(entries, |entry| entry.place, |entry| entry.into())))
}
