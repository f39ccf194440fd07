//! An акт сверки with one holder.

use kernel_sheets::act::{Act, Party, ROWS_MAX, Row};
use kernel_store::ReadTx;
use kernel_values::{Cell, Lang, phrase};
use wallet_domain::{Account, Day, Kopecks, OperationKind, term};

use crate::{
    Error, Labels, Period, Result,
    error::add,
    statement::{Scope, Statement, StatementEntry},
};

pub async fn read(tx: &mut ReadTx, account: Account, days: (Day, Day), known: i64, platform: Party) -> Result<Act> {
    let account = account.without_debt();
    let no_holder = || Error::Input(phrase!("act-is-drawn-up-with-holder", account));
    let id = account.holder().ok_or_else(no_holder)?;
    let labels = Labels::of(tx, [id]).await?;
    let holder = Party::new(id, labels.name(Some(id)), labels.inn(Some(id)));
    let scope = Scope { account, period: Period::new(Some(days.0), Some(days.1))?, known };
    let mut statement = Statement::open(tx, scope, None, ROWS_MAX as i64 + 1).await?;
    if statement.entries_left() > ROWS_MAX {
        return Err(Error::Input(phrase!("act-has-at-most-rows", most = ROWS_MAX)));
    }
    let mut opening = statement.balance;
    if let Some(debt) = account.debt() {
        add(&mut opening, Scope { account: debt, ..scope }.turnover(tx).await?.0.opening.0)?;
    }
    let mut rows = Vec::new();
    // It is an account of the net, which no debt transfer changes.
    let changes_net = |entry: &StatementEntry| !entry.kind.0.parse().is_ok_and(OperationKind::is_debt_transfer);
    while statement.entries_left() > 0 {
        for entry in statement.next_page(tx).await?.into_iter().filter(changes_net) {
            let change = Kopecks(entry.amount.0.0 * if entry.debit.is_some() { -1 } else { 1 });
            rows.push(Row { day: entry.booked_at().day(), document: document(&entry), change });
        }
    }
    Ok(Act { days, platform, holder, opening, rows })
}

/// An adjustment's reason is for the platform's own eyes, so it is left out.
fn document(entry: &StatementEntry) -> String {
    let russian = |identifier| term(identifier).shown(Lang::Ru);
    let what = match (entry.kind.0 != OperationKind::Adjustment.name(), entry.purpose) {
        (true, Some(purpose)) => format!("{}: {}", russian(entry.kind.0), russian(purpose.0).to_lowercase()),
        (_, purpose) => russian(purpose.unwrap_or(entry.kind).0),
    };
    let paper = match (entry.receipt_id, entry.payout_order_id, &entry.document) {
        (Some(_), _, Some(number)) => format!(", поступление {number}"),
        (_, Some(_), Some(number)) => format!(", поручение {number}"),
        (.., Some(document)) => format!(", {document}"),
        _ => String::new(),
    };
    let late = entry
        .booked_on
        .map(|_| format!(", от {}", Cell::Day(entry.occurred_at.0.day()).shown(Lang::Ru)))
        .unwrap_or_default();
    format!("{what} {:.8}{paper}{late}", entry.source_id.to_string())
}
