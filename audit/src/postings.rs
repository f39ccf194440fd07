//! The general ledger's summary: a period's turnover by debit kind, credit kind and operation.

use std::collections::BTreeMap;

use kernel_sheets::{
    Words,
    report::{Sink, TOTAL, section},
    row,
    sheet::{self, Column, Hidden, Reading, Record, as_typed, at_row},
};
use kernel_store::Snapshot;
use serde::Serialize;
use wallet_domain::{AccountKind, Direction, Entry, Kopecks};
use wallet_journal::Scan;
use wallet_projections::spans_of_days;

use crate::{
    Error, Money, Period, Result, Term, Worded,
    error::add,
    trial_balance::Basis,
    vocabulary::{meant, russian},
};

row! {
    Posting("posting", Words("Postings", "Сводные проводки")) {
        /// The account kind, or its code in the company's chart.
        debit: Worded = ("Debit", "Дебет"),
        credit: Worded = ("Credit", "Кредит"),
        /// The fact's kind; for an adjustment, its purpose or `Resplit`.
        operation: Term = ("Operation", "Операция"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        debit_kind: &'static str,
        credit_kind: &'static str,
    }
}

row! {
    PostingsTotal("total", TOTAL) {
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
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

/// The company's own code for each kind of account.
#[derive(Debug, Default)]
pub struct Chart(BTreeMap<AccountKind, String>);

impl Chart {
    pub fn read(file: &[u8], options: &sheet::Options) -> Result<(Self, Reading)> {
        const COLUMNS: [Column<'static>; 2] = [
            Column { names: &["Kind", "Account kind", "Вид", "Вид счёта"], is_required: true },
            Column {
                names: &["Code", "Account", "Account code", "Счёт", "Код", "Код счёта"], is_required: true
            },
        ];
        let mut codes = BTreeMap::new();
        let reading = sheet::read(
            file,
            options,
            (&COLUMNS, Hidden::Refuse),
            |Record { number, cells: [kind, code], .. }| {
                let kinds = || format!("the kind is none of {}", AccountKind::ALL.map(AccountKind::name).join(", "));
                let kind = meant(&kind, AccountKind::ALL).ok_or_else(|| at_row(number, kinds()))?;
                // Russian Excel saves the number 90.01 with a comma, and 76.10 as 76.1.
                let (typed, is_number) =
                    (as_typed(&code).replace(',', "."), as_typed(&code) != code || code.contains(','));
                let may_have_lost_a_zero = is_number && typed.split_once('.').is_some_and(|(_, rest)| rest.len() == 1);
                match codes.insert(kind, typed) {
                    _ if may_have_lost_a_zero => {
                        Err(at_row(number, "the code is a number, and may have lost a zero; make the cell text"))
                    }
                    _ if code.is_empty() => Err(at_row(number, "the code is empty")),
                    Some(_) => Err(at_row(number, format!("{kind} has a code already"))),
                    None => Ok(()),
                }
            },
        )?;
        Ok((Self(codes), reading))
    }
}

impl Postings {
    /// Counts the facts up to the position `known`.
    pub async fn read(tx: &mut Snapshot, period: Period, known: i64, chart: Option<&Chart>) -> Result<Self> {
        let (mut sums, mut total) = (BTreeMap::<_, Kopecks>::new(), Kopecks::ZERO);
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
                    add(sums.entry((fact.operation(), debit_kind, credit_kind)).or_default(), amount)?;
                    add(&mut total, amount)?;
                }
            }
        }
        let account = |kind: AccountKind| match chart.map(|chart| chart.0.get(&kind)) {
            None => Ok(Worded::new(kind.name(), russian(kind.name()))),
            Some(Some(code)) => Ok(code.clone().into()),
            Some(None) => Err(Error::Input(format!("the chart has no code for {kind}"))),
        };
        let posting = |((operation, debit, credit), sum): ((_, AccountKind, AccountKind), _)| {
            let (operation, amount, debit_kind, credit_kind) =
                (Term(operation), Money(sum), debit.name(), credit.name());
            Ok(Posting { debit: account(debit)?, credit: account(credit)?, operation, amount, debit_kind, credit_kind })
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
