//! The general ledger's summary: a period's turnover by debit kind, credit kind and operation.

use std::collections::BTreeMap;

use kernel_sheets::{
    report::{Sink, TOTAL, section},
    row,
    sheet::{self, Column, Hidden, Reading, Record, at_row},
};
use kernel_store::ReadTx;
use kernel_values::{Cell, phrase, words};
use serde::Serialize;
use wallet_domain::{AccountKind, Direction, Entry, Fact, Kopecks, Purpose, term};
use wallet_journal::Scan;
use wallet_projections::spans_of_days;

use crate::{Error, Money, Period, Result, Term, error::add, meant, trial_balance::Basis};

row! {
    Posting("posting", words!("postings")) {
        /// The account kind, or its code in the company's chart.
        debit: Cell = "debit",
        credit: Cell = "credit",
        /// The fact's kind; for an adjustment, its purpose or `Resplit`.
        operation: Term = "operation",
        amount: Money = "amount-rubles",
        debit_kind: &'static str,
        credit_kind: &'static str,
    }
}

row! {
    PostingsTotal("total", TOTAL) {
        amount: Money = "amount-rubles",
    }
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Postings {
    pub basis: Basis,
    pub items: Vec<Posting>,
    /// It equals the trial balance's debits, and its credits.
    pub total: Money,
}

/// The company's own code for each kind of account, and perhaps for [`NO_CASH`].
#[derive(Debug, Default)]
pub struct Chart(BTreeMap<&'static str, String>);

/// `PlatformSettlement`, in a fact that moves no money in the bank.
const NO_CASH: &str = "NoCash";

fn is_no_cash(fact: &Fact) -> bool {
    fact.concerns.referral.is_some() || fact.concerns.purpose == Some(Purpose::OpeningBalance)
}

impl Chart {
    pub fn read(file: &[u8], options: &sheet::Options) -> Result<(Self, Reading)> {
        const COLUMNS: [Column<'static>; 2] = [
            Column::required(&["Kind", "Account kind", "Вид", "Вид счёта"]),
            Column::required(&["Code", "Account", "Account code", "Счёт", "Код", "Код счёта"]),
        ];
        let mut codes = BTreeMap::new();
        let kinds = [&AccountKind::ALL.map(AccountKind::name)[..], &[NO_CASH]].concat();
        let reading = sheet::read(
            file,
            options,
            (&COLUMNS, Hidden::Refuse),
            |Record { number, cells: [kind, code], .. }| {
                let unknown = || at_row(number, phrase!("kind-is-none-of", kinds = kinds.join(", ")));
                let kind = meant(&kind, kinds.iter().copied()).ok_or_else(unknown)?;
                // Russian Excel saves the number 90.01 with a comma, and 76.10 as 76.1.
                let (typed, is_number) = (code.replace(',', "."), code.is_number || code.contains(','));
                let may_have_lost_a_zero = is_number && typed.split_once('.').is_some_and(|(_, rest)| rest.len() == 1);
                match codes.insert(kind, typed) {
                    _ if may_have_lost_a_zero => Err(at_row(number, phrase!("code-is-number-and-may"))),
                    _ if code.is_empty() => Err(at_row(number, phrase!("code-is-empty"))),
                    Some(_) => Err(at_row(number, phrase!("has-code-already", kind))),
                    None => Ok(()),
                }
            },
        )?;
        Ok((Self(codes), reading))
    }
}

impl Postings {
    /// Counts the facts up to the position `known`.
    pub async fn read(tx: &mut ReadTx, period: Period, known: i64, chart: Option<&Chart>) -> Result<Self> {
        let (mut sums, mut total) = (BTreeMap::<_, Kopecks>::new(), Kopecks::ZERO);
        let tells_cash_apart = chart.is_some_and(|chart| chart.0.contains_key(NO_CASH));
        let mut scan = Scan::over(spans_of_days(tx, period.micros(), 1..=known).await?);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page
                .iter()
                .map(|record| &record.fact)
                .filter(|fact| fact.position <= known && period.contains(fact.booked_at()))
            {
                let side =
                    |direction| fact.transaction.entries().iter().filter(move |entry| entry.direction == direction);
                // One side of every fact is a single entry, so each pair moves the smaller of its two amounts.
                for (debit, credit) in
                    side(Direction::Debit).flat_map(|debit| side(Direction::Credit).map(move |credit| (debit, credit)))
                {
                    let [debit_kind, credit_kind] = [debit, credit].map(|entry: &Entry| entry.account.kind());
                    let amount = debit.amount.kopecks().min(credit.amount.kopecks());
                    let no_cash = tells_cash_apart && is_no_cash(fact);
                    add(sums.entry((fact.operation(), debit_kind, credit_kind, no_cash)).or_default(), amount)?;
                    add(&mut total, amount)?;
                }
            }
        }
        let account = |kind: AccountKind, no_cash: bool| {
            let name = if no_cash && kind == AccountKind::PlatformSettlement { NO_CASH } else { kind.name() };
            let Some(Chart(codes)) = chart else { return Ok(term(name)) };
            let code = codes.get(name).ok_or_else(|| Error::Input(phrase!("chart-has-no-code-for", name)));
            code.map(|code| code.clone().into())
        };
        let posting = |((operation, debit, credit, no_cash), sum): ((_, AccountKind, AccountKind, _), _)| {
            Ok::<_, Error>(Posting {
                debit: account(debit, no_cash)?,
                credit: account(credit, no_cash)?,
                operation: Term(operation),
                amount: Money(sum),
                debit_kind: debit.name(),
                credit_kind: credit.name(),
            })
        };
        let items = sums.into_iter().map(posting).collect::<Result<_>>()?;
        Ok(Self { basis: Basis::read(tx, period, known).await?, items, total: Money(total) })
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        sink.begin(Posting::SECTION)?;
        self.items.iter().try_for_each(|posting| sink.row(posting))?;
        sink.row(&PostingsTotal { amount: self.total })?;
        section(sink, std::slice::from_ref(&self.basis))?;
        Ok(sink.finish()?)
    }
}
