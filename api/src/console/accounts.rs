use std::cmp::Reverse;

use askama::Template;
use axum::{extract::Path, response::Response};
use kernel_pages::input::Input;
use kernel_sheets::{
    Words,
    report::{Sink, TOTAL, section},
    row,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{
    Labels, Money, Term,
    statement::{BroughtForward, Closing, Opening, Scope, Statement, StatementEntry},
    trial_balance::Turnover,
};
use wallet_domain::{Account, AccountKind, Kopecks, Purpose};
use wallet_projections::{AccountBalance, BalanceFilter, balances};

use super::{
    report::Work,
    reports::known,
    request::{self, ConsoleRequest, render},
    table::{PAGE_ROWS, Table, Tables},
};
use crate::{
    error::Result,
    export,
    routes::accounts::{self, AccountPath},
};

row! {
    Listed("account", Words("Accounts", "Счета")) {
        account_kind: Term = ("Account", "Счёт"),
        name: Option<String> = ("Name", "Наименование"),
        inn: Option<String> = ("INN", "ИНН"),
        holder_id: Option<Uuid> = ("Holder", "Владелец"),
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
        account_id: Uuid,
    }
}

row! {
    Sum("total", TOTAL) {
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
    }
}

#[derive(Template)]
#[template(path = "accounts.html")]
struct Accounts {
    f: ConsoleRequest,
    tables: Tables,
}

#[derive(Template)]
#[template(path = "statement.html")]
struct StatementPage {
    f: ConsoleRequest,
    found: AccountBalance,
    turnover: Option<Turnover>,
    tables: Tables,
}

impl StatementPage {
    /// The form of a payment from this account, if it is one that finance pays out.
    fn payment(&self) -> Option<String> {
        let account = self.found.account;
        Purpose::of_payment(account).map(|purpose| adjustment(purpose, account, Account::PlatformSettlement))
    }

    /// The forms of a repayment and of a write-off, if this is a debt that stands.
    fn remedies(&self) -> Option<[String; 2]> {
        let AccountBalance { account, balance, .. } = self.found;
        let repayment = adjustment(Purpose::DebtRepayment, Account::PlatformSettlement, account);
        let write_off = adjustment(Purpose::WriteOff, Account::PlatformRevenue, account);
        (account.kind().is_debt() && balance != Kopecks::ZERO).then_some([repayment, write_off])
    }
}

fn adjustment(purpose: Purpose, debit: Account, credit: Account) -> String {
    format!("/console/adjustments/new?form=adjust&purpose={purpose}&debit={debit}&credit={credit}")
}

pub async fn list(f: ConsoleRequest) -> Result<Response> {
    let kind = f.input.parse("kind", "kind")?;
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut found = balances(tx, BalanceFilter { kind, ..BalanceFilter::default() }).await?;
        let labels = Labels::of(tx, found.iter().filter_map(|it| it.account.holder())).await?;
        found.sort_by_cached_key(|it| {
            let name = labels.name(it.account.holder());
            (Reverse(it.account.kind()), name.is_none(), name)
        });
        let row = |&AccountBalance { id, account, balance }: &AccountBalance| {
            let (account_kind, holder_id) = (Term(account.kind().name()), account.holder());
            Listed {
                account_kind,
                name: labels.name(holder_id),
                inn: labels.inn(holder_id),
                holder_id,
                balance: Money(balance),
                account_id: id,
            }
        };
        section(sink, &found.iter().map(row).collect::<Vec<_>>())?;
        let balance = Money(Kopecks(found.iter().map(|it| it.balance.0).fold(0, i64::saturating_add)));
        Ok(kind.and(found.first()).map(|_| sink.row(&Sum { balance })).transpose()?)
    };
    f.report(("accounts", Work::Light), write, |f, tables, _| Accounts { f, tables }).await
}

async fn scope(tx: &mut ReadTx, account: Account, input: &Input) -> Result<Scope> {
    Ok(Scope { account, period: request::period(input)?, known: known(tx, input).await? })
}

pub async fn statement(mut f: ConsoleRequest, Path(path): Path<AccountPath>) -> Result<Response> {
    let found = accounts::find(&f.app, path.name()?).await?;
    let (account, today) = (found.account, kernel_values::now().day());
    f.input.default_period((today.days_back(364), today));
    f.learn(account.holder()).await?;
    let (input, mut tables) = (f.input.clone(), Tables::new(&f));
    if f.is_download() {
        let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
            let scope = scope(tx, account, &input).await?;
            let statement = Statement::open(tx, scope, None, export::ROWS_MAX as i64 + 1).await?;
            export::check_rows(statement.entries_left())?;
            Ok(statement.write(tx, scope, sink).await?)
        };
        return f.download(&format!("statement of {account}"), write).await;
    }
    let make = async move |tx: &mut ReadTx| {
        let scope = scope(tx, account, &input).await?;
        one_page(tx, scope, &mut tables).await.map(|turnover| (tables, turnover))
    };
    // The system's accounts have an entry in nearly every fact.
    let made = if account.holder().is_some() { f.app.read(make).await } else { f.app.read_heavy(make).await };
    let (tables, turnover) = f.keeping_the_form(made).unzip();
    let tables: Tables = tables.unwrap_or_default();
    f.learn(tables.ids()).await?;
    Ok(render(f.status(), StatementPage { f, found, turnover, tables }))
}

/// Only that page's facts are read.
async fn one_page(tx: &mut ReadTx, scope: Scope, tables: &mut Tables) -> Result<Turnover> {
    let (turnover, count) = scope.turnover(tx).await?;
    let before = tables.asked_page(StatementEntry::SECTION.key).unwrap_or(0) * PAGE_ROWS;
    let mut statement = Statement::open(tx, scope, None, (before + PAGE_ROWS) as i64).await?;
    let skipped = statement.skip(tx, before).await?;
    let (balance, entries) = (Money(statement.balance), statement.next_page(tx).await?);
    tables.begin(StatementEntry::SECTION)?;
    tables.skip(skipped);
    if skipped == 0 { tables.row(&Opening { balance }) } else { tables.row(&BroughtForward { balance }) }?;
    entries.iter().try_for_each(|entry| tables.row(entry))?;
    match count.saturating_sub(skipped + entries.len()) {
        0 => tables.row(&Closing { debit: turnover.debits, credit: turnover.credits, balance: turnover.closing })?,
        later => tables.skip(later),
    }
    Ok(turnover)
}
