use std::cmp::Reverse;

use axum::{extract::Path, response::Response};
use kernel_pages::{Button, Card, Field, Link, Page, Value};
use kernel_sheets::{
    report::{Sink, TOTAL, section},
    row,
};
use kernel_store::ReadTx;
use kernel_values::{phrase, text, words};
use uuid::Uuid;
use wallet_audit::{
    Labels, Money, Term,
    statement::{BroughtForward, Closing, Opening, Scope, Statement, StatementEntry},
    titles,
    trial_balance::Turnover,
};
use wallet_domain::{Account, AccountKind, Kopecks, Purpose, term};
use wallet_operations::Adjust;
use wallet_projections::{AccountBalance, BalanceFilter, balances};

use super::{
    report::Work,
    request::ConsoleRequest,
    table::{PAGE_ROWS, Tables},
    wording::search_link,
};
use crate::{
    error::{Error, Result},
    export,
    routes::accounts::AccountPath,
};

row! {
    Listed("account", words!("accounts")) {
        account_kind: Term = "account",
        name: Option<String> = "name",
        inn: Option<String> = "inn",
        holder_id: Option<Uuid> = "holder",
        balance: Money = "balance-rubles",
        account_id: Uuid,
    }
}

row! {
    Sum("total", TOTAL) {
        balance: Money = "balance-rubles",
    }
}

pub async fn list(r: ConsoleRequest) -> Result<Response> {
    let kind = r.optional("kind", text::parsed)?;
    let write = async move |_: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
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
    let all = Link { address: r.path().into(), name: words!("all").into(), is_here: kind.is_none() };
    let kinds =
        AccountKind::ALL.map(|it| Link { address: format!("?kind={it}"), name: term(it), is_here: kind == Some(it) });
    let page = Page { views: [all].into_iter().chain(kinds).collect(), ..Page::new(Listed::SECTION.title) };
    r.report((Listed::SECTION.title, Work::Light), write, |r, cards, _| r.listing(page, cards)).await
}

pub async fn statement(mut r: ConsoleRequest, Path(path): Path<AccountPath>) -> Result<Response> {
    let found @ AccountBalance { account, .. } = path.find(&r.app).await?;
    let today = kernel_values::now().day();
    r.default_period((today.days_back(364), today));
    let scope = async move |r: &ConsoleRequest, tx: &mut ReadTx| {
        Ok::<_, Error>(Scope { account, period: r.period()?, known: r.known(tx).await? })
    };
    if r.is_download() {
        let write = async move |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
            let scope = scope(r, tx).await?;
            export::write_statement(tx, scope, true, sink).await
        };
        return r.download(titles::statement(account), write).await;
    }
    // The system's accounts have an entry in nearly every fact.
    let work = if account.holder().is_some() { Work::Light } else { Work::Heavy };
    let write = async move |r: &ConsoleRequest, tx: &mut ReadTx, tables: &mut Tables| {
        let scope = scope(r, tx).await?;
        one_page(tx, scope, tables).await
    };
    let (cards, turnover) = r.tables(work, write).await;
    let known_at = r.input.get("knownAt").map(|known_at| Field::text("knownAt", Some(known_at)));
    let mut page = Page::new(account)
        .about(phrase!("period-and-balance", period = r.period_in_words(), balance = found.balance))
        .about(
            account
                .holder()
                .map(|id| Value { cell: id.to_string().into(), badge: Some("code"), ..search_link(id) })
                .unwrap_or_default(),
        )
        .warning(r.known_at_notice())
        .card(Card::filter(r.path(), words!("show"), r.period_fields()).field(known_at))
        .cards(cards);
    page.links = links(&r, found);
    if let Some(Turnover { opening, debits, credits, closing, .. }) = turnover {
        page = page
            .tile(words!("opening-balance"), opening)
            .tile(words!("debits"), debits)
            .tile(words!("credits"), credits)
            .tile(words!("closing-balance"), closing);
    }
    r.draw(page).await
}

/// What can be done with a holder's account.
fn links(r: &ConsoleRequest, AccountBalance { id, account, balance }: AccountBalance) -> Vec<Button> {
    let Some(holder) = account.holder() else { return Vec::new() };
    let debt = Some(account).filter(|_| account.kind().is_debt() && balance != Kopecks::ZERO);
    let adjustments = [
        Purpose::of_payment(account)
            .map(|purpose| (words!("record-payment"), purpose, account, Account::PlatformSettlement)),
        debt.map(|debt| (words!("record-repayment"), Purpose::DebtRepayment, Account::PlatformSettlement, debt)),
        debt.map(|debt| (words!("write-it-off"), Purpose::WriteOff, Account::PlatformRevenue, debt)),
    ];
    let form = |(name, purpose, debit, credit)| {
        Button::link(
            name,
            format!("/console/adjustments/new?form=adjust&purpose={purpose}&debit={debit}&credit={credit}"),
        )
    };
    let act = Button::link(words!("statement-act"), r.in_period(&format!("/console/accounts/{id}/act")));
    let name = Button::link(words!("name"), format!("/console/directory?id={holder}"));
    adjustments.into_iter().flatten().filter(|_| r.may::<Adjust>()).map(form).chain([act, name]).collect()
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
