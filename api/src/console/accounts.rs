use askama::Template;
use axum::{
    Extension,
    extract::{Path, Query, State},
    response::Response,
};
use kernel_http::paging::{Page, PageQuery};
use kernel_sheets::report::Sink;
use wallet_audit::statement::{Opening, StatementEntry};
use wallet_domain::AccountKind;
use wallet_projections::AccountBalance;

use super::{
    frame::{Frame, render},
    table::Tables,
};
use crate::{
    app::App,
    error::Result,
    extract::{Auditor, PeriodQuery},
    routes::{
        accounts::{self, AccountPath, AccountQuery},
        reports::statement_page,
    },
};

#[derive(Template)]
#[template(path = "accounts.html")]
struct Accounts {
    f: Frame,
    kind: Option<AccountKind>,
    page: Page<AccountBalance>,
}

#[derive(Template)]
#[template(path = "statement.html")]
struct Statement {
    f: Frame,
    found: AccountBalance,
    query: PeriodQuery,
    tables: Tables,
    next_cursor: Option<String>,
}

pub async fn list(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Query(filter): Query<AccountQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Response> {
    render(Accounts { f, kind: filter.kind, page: accounts::page(&app, filter, &page).await? })
}

pub async fn statement(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Path(path): Path<AccountPath>,
    Query(mut query): Query<PeriodQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Response> {
    let found = accounts::find(&app, path.name()?).await?;
    // The year up to today, which is also the most that can be downloaded.
    let to = *query.to.get_or_insert(kernel_values::now().day());
    query.from.get_or_insert(to.days_back(364));
    let page = statement_page(&app, found.account, query, &page).await?;
    let mut tables = Tables::new(&f);
    tables.begin(StatementEntry::SECTION)?;
    tables.row(&Opening { balance: page.opening_balance })?;
    page.items.iter().try_for_each(|entry| tables.row(entry))?;
    render(Statement { f, found, query, tables, next_cursor: page.next_cursor })
}
