//! What agents, partners and agencies see of their own money.

use axum::{
    Json,
    extract::{Query, State},
    response::Response,
};
use kernel_http::{
    paging::{Page, PageQuery},
    problem::Problem,
    tokens::Caller,
};
use kernel_sheets::report::Sink;
use kernel_store::ReadTx;
use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_audit::{KnownAt, Labels, Period, statement::Scope, titles};
use wallet_domain::{Account, AccountKind, Day, OperationKind};
use wallet_projections::{EntryFilter, agent_parts, balances_of, entry_totals, latest_entries};

use super::accounts::with_names;
use crate::{
    app::App,
    error::Result,
    export::{self, ExportQuery},
    extract::{Agency, Holder, Permitted, typed},
    views::{AgentBalanceView, BalanceView, OwnEntries, OwnEntryView},
};

#[derive(Serialize, ToSchema)]
pub struct Wallet {
    /// An account exists from its first entry on.
    accounts: Vec<BalanceView>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct EntryQuery {
    /// The first day in Moscow.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    from: Option<Day>,
    /// The last day.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    to: Option<Day>,
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "AgentCommission")]
    account_kind: Option<AccountKind>,
    /// The operation's kind. A statement has them all.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>)]
    kind: Option<OperationKind>,
}

fn of_user(user: Uuid) -> Vec<Account> {
    vec![Account::Agent(user), Account::Referral(user), Account::AgentDebt(user), Account::ReferralDebt(user)]
}

fn of_agency(company: Uuid) -> Vec<Account> {
    vec![Account::Agency(company), Account::AgencyDebt(company)]
}

/// The user's accounts
#[utoipa::path(get, path = "/api/v1/my/wallet", tag = "Holders", responses((status = 200, body = Wallet)))]
pub async fn my_wallet(Permitted(caller): Holder, State(app): State<App>) -> Result<Json<Wallet>> {
    wallet(&app, of_user(caller.user()?)).await
}

/// The user's entries, newest first
#[utoipa::path(get, path = "/api/v1/my/wallet/entries", tag = "Holders", params(EntryQuery, PageQuery),
    responses((status = 200, body = OwnEntries)))]
pub async fn my_entries(
    Permitted(caller): Holder,
    State(app): State<App>,
    Query(query): Query<EntryQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<OwnEntries>> {
    entries(&app, of_user(caller.user()?), query, &page).await
}

/// A statement of one of the user's accounts as a file, of up to a year
#[utoipa::path(get, path = "/api/v1/my/wallet/statement", tag = "Holders", params(EntryQuery, ExportQuery),
    responses((status = 200, description = "XLSX or CSV")))]
pub async fn export_my_statement(
    Permitted(caller): Holder,
    State(app): State<App>,
    Query(query): Query<EntryQuery>,
    Query(export): Query<ExportQuery>,
) -> Result<Response> {
    statement(&app, &caller, of_user(caller.user()?), query, export).await
}

/// A statement of the company's account as a file, of up to a year
#[utoipa::path(get, path = "/api/v1/agency/wallet/statement", tag = "Agencies", params(EntryQuery, ExportQuery),
    responses((status = 200, description = "XLSX or CSV")))]
pub async fn export_agency_statement(
    Permitted(caller): Agency,
    State(app): State<App>,
    Query(query): Query<EntryQuery>,
    Query(export): Query<ExportQuery>,
) -> Result<Response> {
    statement(&app, &caller, of_agency(caller.company()?), query, export).await
}

/// The company's own account
#[utoipa::path(get, path = "/api/v1/agency/wallet", tag = "Agencies", responses((status = 200, body = Wallet)))]
pub async fn agency_wallet(Permitted(caller): Agency, State(app): State<App>) -> Result<Json<Wallet>> {
    wallet(&app, of_agency(caller.company()?)).await
}

/// The company's own entries, newest first
#[utoipa::path(get, path = "/api/v1/agency/wallet/entries", tag = "Agencies", params(EntryQuery, PageQuery),
    responses((status = 200, body = OwnEntries)))]
pub async fn agency_entries(
    Permitted(caller): Agency,
    State(app): State<App>,
    Query(query): Query<EntryQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<OwnEntries>> {
    entries(&app, of_agency(caller.company()?), query, &page).await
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

async fn entries(app: &App, accounts: Vec<Account>, query: EntryQuery, page: &PageQuery) -> Result<Json<OwnEntries>> {
    let EntryQuery { from, to, account_kind, kind } = query;
    let filter = EntryFilter { from, to, kind };
    Period::new(from, to)?;
    let filters = if query == EntryQuery::default() { String::new() } else { format!("{query:?}") };
    let pager = page.of(&format!("entries of {}{filters}", accounts[0]))?;
    let accounts = of_kind(accounts, account_kind)?;
    let read = async move |tx: &mut ReadTx| {
        let entries = latest_entries(tx, &accounts, filter, pager.after, pager.wanted()).await?;
        let concerns = entries.iter().map(|entry| entry.fact.concerns);
        let labels = Labels::of(tx, concerns.flat_map(|it| [it.receipt, it.payout_order]).flatten()).await?;
        let Page { items, next_cursor } = pager.page(entries, |entry| entry.place, |it| OwnEntryView::new(it, &labels));
        Ok(Json(OwnEntries { items, next_cursor, totals: entry_totals(tx, &accounts, filter).await?.into() }))
    };
    app.read(read).await
}

fn of_kind(mut accounts: Vec<Account>, kind: Option<AccountKind>) -> Result<Vec<Account>> {
    let own: Vec<_> = accounts.iter().map(|account| account.kind().name()).collect();
    accounts.retain(|account| kind.is_none_or(|kind| kind == account.kind()));
    if accounts.is_empty() {
        return Err(Problem::bad_request(phrase!("other-account-kind", kinds = own.join(", "))).into());
    }
    Ok(accounts)
}

async fn statement(
    app: &App,
    caller: &Caller,
    accounts: Vec<Account>,
    query: EntryQuery,
    export: ExportQuery,
) -> Result<Response> {
    if query.kind.is_some() {
        return Err(Problem::bad_request(phrase!("kind-statement-has-entries-of-every")).into());
    }
    let (accounts, period) = (of_kind(accounts, query.account_kind)?, Period::new(query.from, query.to)?);
    let first = accounts[0];
    // A debt has a statement only if that is asked for.
    let wanted = accounts.into_iter().filter(move |account| *account == first || !account.kind().is_debt());
    let open = app.read(async |tx| Ok(balances_of(tx, wanted.map(Account::id)).await?)).await?;
    let account = match &open[..] {
        [] => first,
        [only] => only.account,
        _ => return Err(Problem::bad_request(phrase!("user-has-two-accounts")).into()),
    };
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let scope = Scope { account, period, known: KnownAt::position(None, tx).await? };
        export::write_statement(tx, scope, false, sink).await
    };
    export.download(app, caller, (titles::statement(account), period), write).await
}
