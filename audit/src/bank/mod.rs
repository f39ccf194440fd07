//! Holds the wallet's cash against a bank's statement, line by line and then in total.

mod cash;
mod comparison;
mod exchange;
mod headings;
mod named;
mod proof;
mod rows;
mod statement;
mod table;
mod telling;

use foldhash::HashSet;
use kernel_sheets::sheet;
use kernel_store::ReadTx;
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{BankLine, Finding, Matching},
    directory::searchable,
};

use self::{
    cash::CashBook,
    statement::Line,
    telling::{Subject, Telling},
};
use crate::{Date, Error, Labels, Period, Result, reconcile::letters_about};

pub use self::{
    comparison::{BankReconciliation, Comparison},
    rows::*,
    statement::BankStatement,
    table::BankHeadings,
};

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
        let (from, to) = from.zip(to).ok_or_else(|| Error::Input(phrase!("statement-has-no-payments-and-names")))?;
        Ok((Date(from), Date(to)))
    }

    /// Lines outside the period are not listed, but are matched too: a payment of the 31st may reach the bank on the 1st.
    pub async fn compare(&self, tx: &mut ReadTx, terms: &Terms) -> Result<Comparison<'_>> {
        let (from, to) = self.period(terms.period)?;
        let period = Period::new(Some(from.0), Some(to.0))?;
        let filters: Vec<_> =
            terms.set_aside.iter().map(|text| searchable(text)).filter(|text| !text.is_empty()).collect();
        let is_filtered = |line: &Line| {
            let texts = [&line.purpose, &line.counterparty].map(|text| searchable(text));
            texts.iter().any(|text| filters.iter().any(|filter| text.contains(filter)))
        };
        let named = named::ids(tx, &self.lines).await?;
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
        let is_set_aside = |(line, ids): &(&Line, Box<[Uuid]>)| {
            let is_ours = || cash_named(line, ids).iter().any(|at| book.cash[*at].payment.flow == line.payment.flow);
            line.is_transfer || is_filtered(line) && !is_ours()
        };
        let (set_aside, lines): (Vec<_>, Vec<_>) = self.lines.iter().zip(named).partition(is_set_aside);
        let set_aside: Vec<_> = set_aside.into_iter().map(|(line, _)| line).collect();
        // A line that names a refused message is that message's, and must not match another by its amount.
        let is_refused =
            |ids: &[Uuid]| ids.iter().any(|id| letters.contains_key(id)) && !ids.iter().any(|id| book.has(*id));
        let (refused, compared): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(_, ids)| is_refused(ids));
        let bank_line =
            |(line, ids): &(&Line, Box<[Uuid]>)| BankLine { payment: line.payment, named: cash_named(line, ids) };
        let bank_lines: Vec<_> = compared.iter().map(bank_line).collect();
        let matching = Matching::new(&bank_lines, &book.cash, terms.days.into());
        let proof = proof::rows(period, (&self.lines, &set_aside), &book, (&bank_lines, &matching))?;

        let mut subjects = Vec::from_iter(matching.left_over().map(|(at, verdict)| Subject::LeftOver(at, verdict)));
        let findings = matching.findings.into_iter().chain(std::iter::repeat_with(Finding::default));
        let lines = compared.into_iter().chain(refused).zip(findings);
        subjects.extend(lines.map(|((line, ids), finding)| Subject::Line(line, ids, finding)));
        subjects.extend(set_aside.into_iter().map(Subject::SetAside));
        subjects.retain(|subject| period.contains(subject.place(&book).0.start()));
        subjects.sort_by_key(|subject| subject.place(&book));
        subjects.extend(self.wrong_totals.iter().map(|wrong| Subject::WrongTotal(wrong, to.0)));

        let labels = Labels::of(tx, book.items.iter().map(|item| item.id).chain(all_named)).await?;
        let requests = telling::requested_cash(tx).await?;
        Ok(Comparison::new([from, to], subjects, Telling { book, labels, letters, requests }, proof))
    }
}
