//! Holds the wallet's cash against a bank's statement, line by line and then in total.

mod cash;
mod exchange;
mod headings;
mod proof;
mod rows;
mod statement;
mod table;
mod telling;

use foldhash::HashSet;
use kernel_sheets::{
    report::{Sink, section},
    sheet,
};
use kernel_store::Snapshot;
use serde::Serialize;
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{BankLine, Finding, Matching, Numbers, Payment},
    directory::searchable,
};
use wallet_journal::Scan;
use wallet_posting::directory;
use wallet_projections::spans_of_manual_facts;

use self::{
    cash::CashBook,
    statement::Line,
    telling::{MATCHED, SET_ASIDE, Telling, blank, of_line},
};
pub use self::{rows::*, statement::BankStatement, table::BankHeadings};
use crate::{Date, Error, Labels, Period, Result, Term, Worded, reconcile::letters_about};

#[derive(Clone, Debug)]
pub struct Terms {
    /// An end that is open is the statement's own.
    pub period: Period,
    /// How far apart a line and what it matches by amount may be.
    pub days: u16,
    /// A line whose purpose or counterparty has any of these texts is none of the wallet's business.
    pub set_aside: Vec<String>,
}

impl Terms {
    pub const DAYS: u16 = 5;
}

#[derive(Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BankReconciliation {
    pub from: Date,
    pub to: Date,
    /// How many rows are neither matched nor set aside.
    pub differences: usize,
    pub items: Vec<BankRow>,
    pub proof: Vec<ProofRow>,
}

impl BankStatement {
    pub fn read(file: &[u8], options: &sheet::Options, headings: &BankHeadings) -> Result<Self> {
        if file.len() <= sheet::FILE_BYTES_MAX && exchange::is_exchange(file) {
            exchange::read(file, options.encoding)
        } else {
            Ok(table::read(file, options, headings)?)
        }
    }

    fn period(&self, given: Period) -> Result<(Date, Date)> {
        let days =
            || self.lines.iter().map(|line| line.payment.day).chain(self.days.into_iter().flat_map(<[_; 2]>::from));
        let (from, to) = (given.days().0.or(days().min()), given.days().1.or(days().max()));
        let (from, to) =
            from.zip(to).ok_or_else(|| Error::Input("the statement has no payments, and names no period".into()))?;
        Ok((Date(from), Date(to)))
    }

    /// Lines outside the period are not listed, but are matched too: a payment of the 31st may reach the bank on the 1st.
    pub async fn compare(&self, tx: &mut Snapshot, terms: &Terms) -> Result<BankReconciliation> {
        let (from, to) = self.period(terms.period)?;
        let period = Period::new(Some(from.0), Some(to.0))?;
        let filters: Vec<_> =
            terms.set_aside.iter().map(|text| searchable(text)).filter(|text| !text.is_empty()).collect();
        let is_filtered = |line: &Line| {
            let texts = [&line.purpose, &line.counterparty].map(|text| searchable(text));
            texts.iter().any(|text| filters.iter().any(|filter| text.contains(filter)))
        };
        let numbers = numbers(tx).await?;
        let named: Vec<Box<[Uuid]>> =
            self.lines.iter().map(|line| Box::from_iter(numbers.found_in(&line.purpose))).collect();
        let all_named: HashSet<_> = named.iter().flatten().copied().collect();

        let days = || self.lines.iter().map(|line| line.payment.day).chain([from.0, to.0]);
        let last = days().max().map(|day| (0..terms.days).fold(day, |day, _| day.next()));
        let window = Period::new(days().min().map(|day| day.days_back(terms.days.into())), last)?;
        let book = CashBook::read(tx, period, window, &all_named).await?;
        let letters = letters_about(tx, |id| all_named.contains(&id) || book.has(id)).await?;

        // A document may be a contract, which every month's payment names.
        let cash_named = |line: &Line, ids: &[Uuid]| {
            let is_near =
                |day: Day| period.contains(day.start()) || day.days_since(line.payment.day).abs() <= terms.days.into();
            let named = ids.iter().flat_map(|id| book.places_of(*id));
            named
                .filter(|at| book.items[*at].document.is_none() || is_near(book.cash[*at].payment.day))
                .collect::<Vec<_>>()
        };
        let is_set_aside = |(line, ids): &(&Line, &[Uuid])| {
            let is_ours = || cash_named(line, ids).iter().any(|at| book.cash[*at].payment.flow == line.payment.flow);
            line.is_transfer || is_filtered(line) && !is_ours()
        };
        let (set_aside, lines): (Vec<_>, Vec<_>) =
            self.lines.iter().zip(named.iter().map(AsRef::as_ref)).partition(is_set_aside);
        let set_aside: Vec<_> = set_aside.into_iter().map(|(line, _)| line).collect();
        // A line that names a refused message is that message's, and must not match another by its amount.
        let is_refused =
            |ids: &[Uuid]| ids.iter().any(|id| letters.contains_key(id)) && !ids.iter().any(|id| book.has(*id));
        let (refused, compared): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(_, ids)| is_refused(ids));
        let bank_line =
            |(line, ids): &(&Line, &[Uuid])| BankLine { payment: line.payment, named: cash_named(line, ids) };
        let bank_lines: Vec<_> = compared.iter().map(bank_line).collect();
        let matching = Matching::new(&bank_lines, &book.cash, terms.days.into());

        let labels = Labels::of(tx, book.items.iter().map(|item| item.id).chain(all_named)).await?;
        let (telling, unmatched) = (Telling { book: &book, labels, letters }, Finding::default());
        let findings = compared.iter().zip(&matching.findings).chain(refused.iter().map(|line| (line, &unmatched)));
        let mut items = Vec::with_capacity(self.lines.len() + matching.left_over().count() + self.wrong_totals.len());
        items.extend(findings.map(|((line, ids), finding)| telling.line(line, ids, finding)));
        items.extend(set_aside.iter().map(|line| {
            let note = line.is_transfer.then(|| Worded::new("between own accounts", "между своими счетами"));
            BankRow { note, ..of_line(SET_ASIDE, line) }
        }));
        items.extend(matching.left_over().map(|(at, verdict)| telling.left_over(at, verdict)));
        items.retain(|row| row.date.is_some_and(|date| period.contains(date.0.start())));
        items.sort_by_cached_key(|row| (row.date.map(|date| date.0), row.line.is_none(), row.line));
        items.extend(self.wrong_totals.iter().map(|wrong| {
            let payment = Payment { flow: wrong.flow, day: wrong.day.unwrap_or(to.0), amount: wrong.stated };
            BankRow {
                line: wrong.line.try_into().ok(),
                note: Some(wrong.note.clone()),
                ..blank(Term("amount-differs"), payment)
            }
        }));
        let differences = items.iter().filter(|row| ![MATCHED, SET_ASIDE].contains(&row.result)).count();
        let proof = proof::rows(period, (&self.lines, &set_aside), &book, (&bank_lines, &matching))?;
        Ok(BankReconciliation { from, to, differences, items, proof })
    }
}

impl BankReconciliation {
    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        self.write_with(&self.items, sink)
    }

    /// For a reader who sees a page at a time.
    pub fn write_differences_first(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut items = self.items.clone();
        items.sort_by_key(|row| (row.result == MATCHED, row.result == SET_ASIDE));
        self.write_with(&items, sink)
    }

    fn write_with(&self, items: &[BankRow], sink: &mut dyn Sink) -> Result<()> {
        section(sink, items)?;
        section(sink, &self.proof)?;
        section(sink, &[Compared { from: self.from, to: self.to }])?;
        Ok(sink.finish()?)
    }
}

/// The directory's numbers, and the documents of payments made by hand.
async fn numbers(tx: &mut Snapshot) -> Result<Numbers> {
    let (mut numbers, mut scan) = (Numbers::default(), Scan::over(spans_of_manual_facts(tx).await?));
    directory::numbers(tx).await?.iter().for_each(|(id, number)| numbers.add(number, *id));
    while let Some(page) = scan.next_page(tx).await? {
        page.iter()
            .filter_map(|it| Some((it.fact.origin.document()?, it.fact.key.source)))
            .for_each(|(number, id)| numbers.add(number, id));
    }
    Ok(numbers)
}
