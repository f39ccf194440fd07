//! An акт сверки: the platform's account of its dealings with one holder, for both to sign. It is always in Russian.

mod layout;

use std::io::Write;

use kernel_sheets::rubles_in_words;
use kernel_store::ReadTx;
use kernel_values::{Cell, Lang, phrase};
use wallet_domain::{Account, Day, Kopecks, OperationKind, term};

use crate::{
    Error, Labels, Period, Result,
    error::add,
    statement::{Scope, Statement, StatementEntry},
};

/// The whole act is made in memory.
const ROWS_MAX: i64 = 100_000;

#[derive(Clone, Debug)]
pub struct Party {
    pub name: String,
    pub inn: Option<String>,
}

pub struct Act {
    days: (Day, Day),
    platform: Party,
    pub holder: Party,
    /// A credit balance, above zero, is the platform's debt.
    opening: Kopecks,
    rows: Vec<Row>,
    debits: Kopecks,
    credits: Kopecks,
    pub closing: Kopecks,
}

struct Row {
    day: Day,
    document: String,
    /// A credit above zero, a debit below.
    change: Kopecks,
}

fn russian_day(day: Day) -> String {
    Cell::Day(day).shown(Lang::Ru)
}

impl Act {
    pub async fn read(
        tx: &mut ReadTx,
        account: Account,
        (from, to): (Day, Day),
        known: i64,
        platform: Party,
    ) -> Result<Self> {
        let account = account.without_debt();
        let no_holder = || Error::Input(phrase!("act-is-drawn-up-with-holder", account));
        let id = account.holder().ok_or_else(no_holder)?;
        let labels = Labels::of(tx, [id]).await?;
        let holder = Party {
            name: labels.name(Some(id)).unwrap_or_else(|| format!("контрагент {id}")),
            inn: labels.inn(Some(id)),
        };
        let scope = Scope { account, period: Period::new(Some(from), Some(to))?, known };
        let mut statement = Statement::open(tx, scope, None, ROWS_MAX + 1).await?;
        if statement.entries_left() as i64 > ROWS_MAX {
            return Err(Error::Input(phrase!("act-has-at-most-rows", most = ROWS_MAX)));
        }
        let mut opening = statement.balance;
        if let Some(debt) = account.debt() {
            add(&mut opening, Scope { account: debt, ..scope }.turnover(tx).await?.0.opening.0)?;
        }
        let (mut rows, [mut debits, mut credits]) = (Vec::new(), [Kopecks::ZERO; 2]);
        // It is an account of the net, which no debt transfer changes.
        let changes_net = |entry: &StatementEntry| !entry.kind.0.parse().is_ok_and(OperationKind::is_debt_transfer);
        while statement.entries_left() > 0 {
            for entry in statement.next_page(tx).await?.into_iter().filter(changes_net) {
                add(if entry.debit.is_some() { &mut debits } else { &mut credits }, entry.amount.0)?;
                let change = Kopecks(entry.amount.0.0 * if entry.debit.is_some() { -1 } else { 1 });
                rows.push(Row { day: entry.booked_at().day(), document: document(&entry), change });
            }
        }
        let mut closing = opening;
        add(&mut closing, Kopecks(credits.0 - debits.0))?;
        Ok(Self { days: (from, to), platform, holder, opening, rows, debits, credits, closing })
    }

    pub fn write(&self, out: &mut (dyn Write + Send)) -> Result<()> {
        Ok(layout::workbook(self).and_then(|mut book| book.save_to_writer(out)).map_err(std::io::Error::other)?)
    }

    fn conclusion(&self) -> String {
        let start = format!("По данным {} на {}", self.platform.name, russian_day(self.days.1));
        let creditor = match self.closing.0 {
            0 => return format!("{start} задолженность отсутствует."),
            1.. => &self.holder.name,
            _ => &self.platform.name,
        };
        let figures = Cell::Money(Kopecks(self.closing.0.abs())).shown(Lang::Ru);
        format!(
            "{start} задолженность в пользу {creditor} составляет {figures} руб. ({}).",
            rubles_in_words(self.closing)
        )
    }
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
    let late = entry.booked_on.map(|_| format!(", от {}", russian_day(entry.occurred_at.0.day()))).unwrap_or_default();
    format!("{what} {:.8}{paper}{late}", entry.source_id.to_string())
}
