use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use kernel_http::paging::{Page, PageQuery};
use kernel_sheets::report::Sink;
use kernel_store::ReadTx;
use serde::Serialize;
use utoipa::ToSchema;
use wallet_audit::{
    KnownAt, Money,
    postings::Postings,
    statement::{Scope, Statement, StatementEntry},
    titles,
    trial_balance::TrialBalance,
};
use wallet_domain::{Account, Timestamp};

use super::accounts::AccountPath;
use crate::{
    app::App,
    error::Result,
    export::{self, ExportQuery},
    extract::{Auditor, PeriodQuery, Permitted},
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatementPage {
    /// Before this page's first entry.
    pub opening_balance: Money,
    /// The last position that counts. Later pages keep to it, so their balances follow on.
    known_at: i64,
    pub items: Vec<StatementEntry>,
    pub next_cursor: Option<String>,
}

pub async fn statement_page(
    app: &App,
    account: Account,
    query: PeriodQuery,
    page: &PageQuery,
) -> Result<StatementPage> {
    let period = query.period()?;
    let pager = page.of(&period.title(titles::statement(account)).to_string())?;
    let work = async move |tx: &mut ReadTx| {
        let known_at = pager.after.map(|[known, _, _]| KnownAt::Position(known)).or(query.known_at);
        let known = KnownAt::position(known_at, tx).await?;
        let after = pager.after.and_then(|[_, time, position]| Some((Timestamp::from_micros(time)?, position)));
        let mut statement = Statement::open(tx, Scope { account, period, known }, after, pager.wanted()).await?;
        let opening_balance = Money(statement.balance);
        let key = |entry: &StatementEntry| [known, entry.booked_at().micros(), entry.position];
        let Page { items, next_cursor } = pager.page(statement.next_page(tx).await?, key, Clone::clone);
        Ok(StatementPage { opening_balance, known_at: known, items, next_cursor })
    };
    // The system's accounts have an entry in nearly every fact.
    if account.holder().is_some() { app.read(work).await } else { app.read_heavy(work).await }
}

/// An account's entries by the times at which they are booked, with a running balance
#[utoipa::path(get, path = "/accounts/{account}/statement", tag = "Audit", params(AccountPath, PeriodQuery, PageQuery),
    responses((status = 200, body = StatementPage)))]
pub async fn statement(
    _: Auditor,
    State(app): State<App>,
    Path(path): Path<AccountPath>,
    Query(query): Query<PeriodQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<StatementPage>> {
    let account = path.find(&app).await?.account;
    statement_page(&app, account, query, &page).await.map(Json)
}

/// A statement as a file, of up to a year and 100,000 rows
#[utoipa::path(get, path = "/accounts/{account}/statement/export", tag = "Audit",
    params(AccountPath, PeriodQuery, ExportQuery), responses((status = 200, description = "XLSX or CSV")))]
pub async fn export_statement(
    Permitted(caller): Auditor,
    State(app): State<App>,
    Path(path): Path<AccountPath>,
    Query(query): Query<PeriodQuery>,
    Query(export): Query<ExportQuery>,
) -> Result<Response> {
    let (account, period) = (path.find(&app).await?.account, query.period()?);
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let known = KnownAt::position(query.known_at, tx).await?;
        export::write_statement(tx, Scope { account, period, known }, true, sink).await
    };
    export.download(&app, &caller, (titles::statement(account), period), write).await
}

pub async fn read_trial_balance(tx: &mut ReadTx, query: PeriodQuery) -> Result<TrialBalance> {
    let known = KnownAt::position(query.known_at, tx).await?;
    Ok(TrialBalance::read(tx, query.period()?, known, query.known_at.is_some()).await?)
}

/// The trial balance, of up to 100,000 rows. With `knownAt`, it lists the facts that came too late for it
#[utoipa::path(get, path = "/trial-balance", tag = "Audit", params(PeriodQuery),
    responses((status = 200, body = TrialBalance)))]
pub async fn trial_balance(
    _: Auditor,
    State(app): State<App>,
    Query(query): Query<PeriodQuery>,
) -> Result<Json<TrialBalance>> {
    let report = app.read_heavy(async move |tx| read_trial_balance(tx, query).await).await?;
    let TrialBalance { accounts, by_receipt, manual_adjustments, letters, late_facts, booked_late, .. } = &report;
    export::check_rows(
        accounts.len()
            + by_receipt.len()
            + manual_adjustments.len()
            + letters.len()
            + late_facts.len()
            + booked_late.len(),
    )?;
    Ok(Json(report))
}

/// The trial balance as a file, of up to a year and 100,000 rows
#[utoipa::path(get, path = "/trial-balance/export", tag = "Audit", params(PeriodQuery, ExportQuery),
    responses((status = 200, description = "XLSX or CSV")))]
pub async fn export_trial_balance(
    Permitted(caller): Auditor,
    State(app): State<App>,
    Query(query): Query<PeriodQuery>,
    Query(export): Query<ExportQuery>,
) -> Result<Response> {
    let what = (titles::TRIAL_BALANCE.into(), query.period()?);
    export
        .download(&app, &caller, what, async move |tx, sink| Ok(read_trial_balance(tx, query).await?.write(sink)?))
        .await
}

async fn read_postings(tx: &mut ReadTx, query: PeriodQuery) -> Result<Postings> {
    let known = KnownAt::position(query.known_at, tx).await?;
    Ok(Postings::read(tx, query.period()?, known, None).await?)
}

/// The general ledger's summary: turnover by debit kind, credit kind and operation
#[utoipa::path(get, path = "/postings", tag = "Audit", params(PeriodQuery), responses((status = 200, body = Postings)))]
pub async fn postings(_: Auditor, State(app): State<App>, Query(query): Query<PeriodQuery>) -> Result<Json<Postings>> {
    app.read_heavy(async move |tx| read_postings(tx, query).await.map(Json)).await
}

/// The postings as a file, of up to a year
#[utoipa::path(get, path = "/postings/export", tag = "Audit", params(PeriodQuery, ExportQuery),
    responses((status = 200, description = "XLSX or CSV")))]
pub async fn export_postings(
    Permitted(caller): Auditor,
    State(app): State<App>,
    Query(query): Query<PeriodQuery>,
    Query(export): Query<ExportQuery>,
) -> Result<Response> {
    let what = (titles::POSTINGS.into(), query.period()?);
    export.download(&app, &caller, what, async move |tx, sink| Ok(read_postings(tx, query).await?.write(sink)?)).await
}

/// An акт сверки with the account's holder, of up to a year
#[utoipa::path(get, path = "/accounts/{account}/act", tag = "Audit", params(AccountPath, PeriodQuery),
    responses((status = 200, description = "XLSX")))]
pub async fn export_act(
    Permitted(caller): Auditor,
    State(app): State<App>,
    Path(path): Path<AccountPath>,
    Query(query): Query<PeriodQuery>,
) -> Result<Response> {
    let (account, company) = (path.find(&app).await?.account, app.company.clone());
    let what = (titles::act(account), query.period()?);
    let make = async move |tx: &mut ReadTx, days, file: &mut Vec<u8>| {
        let known = KnownAt::position(query.known_at, tx).await?;
        Ok(wallet_audit::act::read(tx, account, days, known, company).await?.write(file)?)
    };
    ExportQuery::default().download_file(&app, &caller, what, make).await
}
