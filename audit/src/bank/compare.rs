//! Sorts a statement's lines, and has those that are left matched.

use foldhash::HashSet;
use kernel_store::ReadTx;
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{BankLine, Finding, Line, Marks, Matching, has_one_of_its_series},
    directory::searchable,
};

use super::{
    by_hand::ByHand,
    cash::CashBook,
    comparison::Comparison,
    named, proof,
    statement::BankStatement,
    telling::{self, Subject, Telling},
};
use crate::{Error, Labels, Period, Result, reconcile::letters_about};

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

    pub fn of(period: Period) -> Self {
        Self { period, days: Self::DAYS, set_aside: Vec::new() }
    }
}

/// One such as rewards gives its receipts and orders, even if the wallet has not heard of it.
fn has_our_number(line: &Line) -> bool {
    let year = line.payment.day.month_number() / 12;
    let series = ["RC", "PO"].into_iter().flat_map(|kind| [year - 1, year].map(|year| format!("{kind}-{year}-0")));
    series.into_iter().any(|number| has_one_of_its_series(&line.purpose, &number))
}

impl BankStatement {
    /// The days to compare, and then those with the statement's own around them.
    fn period(&self, given: Period) -> Result<[[Day; 2]; 2]> {
        let span = self.span();
        let stated = self.days.filter(|_| self.is_saved).map(<[_; 2]>::from).or(span);
        let (from, to) = (given.days().0.or(stated.map(|it| it[0])), given.days().1.or(stated.map(|it| it[1])));
        let (from, to) = from.zip(to).ok_or_else(|| Error::Input(phrase!("statement-has-no-payments-and-names")))?;
        let [first, last] = span.unwrap_or([from, to]);
        if last < from || to < first {
            return Err(Error::Input(phrase!("statement-lies-outside", first, last)));
        }
        Ok([[from, to], [first.min(from), last.max(to)]])
    }

    /// Lines outside the period are not listed, but are matched too: a payment of the 31st may reach the bank on the 1st.
    pub async fn compare(mut self, tx: &mut ReadTx, terms: &Terms) -> Result<Comparison> {
        let [[from, to], [first, last]] = self.period(terms.period)?;
        let period = Period::new(Some(from), Some(to))?;
        let window = [first.days_back(terms.days.into()), last.days_on(terms.days.into())];
        self.recognize(tx).await?;
        let mut by_hand = ByHand::read(tx, &self.lines, window).await?;
        let named = named::ids(tx, &self.lines, window).await?;
        let all_named: HashSet<_> = named.iter().flatten().copied().chain(by_hand.cash_ids()).collect();
        let mut book = CashBook::read(tx, period, Period::new(Some(window[0]), Some(window[1]))?, &all_named).await?;
        by_hand.apply(&mut book, &self.lines, self.span().unwrap_or([from, to]));
        let letters = letters_about(tx, period, |id| all_named.contains(&id) || book.has(id)).await?;

        // A document may be a contract, which every month's payment names.
        let cash_named = |line: &Line, ids: &[Uuid]| {
            let is_near =
                |day: Day| period.contains(day.start()) || day.days_since(line.payment.day).abs() <= terms.days.into();
            let named = ids.iter().flat_map(|id| book.places_of(*id));
            Vec::from_iter(named.filter(|at| book.items[*at].document.is_none() || is_near(book.cash[*at].payment.day)))
        };
        let given = terms.set_aside.iter().map(|text| (searchable(text), None));
        let kept =
            by_hand.decisions.iter().enumerate().filter_map(|(at, it)| Some((searchable(it.ruling.text()?), Some(at))));
        let rules: Vec<_> = given.chain(kept).filter(|(text, _)| !text.is_empty()).collect();
        let rule_for = |line: &Line| {
            let texts = rules.first().map(|_| [&line.purpose, &line.counterparty].map(|text| searchable(text)))?;
            rules.iter().find(|(rule, _)| texts.iter().any(|text| text.contains(rule))).map(|(_, decision)| *decision)
        };
        let (mut subjects, mut compared, mut bank_lines) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (line, ids)) in self.lines.iter().zip(named).enumerate() {
            let named = cash_named(line, &ids);
            // A line that names a refused message is that message's, and must not match another by its amount.
            let is_refused = ids.iter().any(|id| letters.contains_key(id)) && !ids.iter().any(|id| book.has(*id));
            match (
                by_hand.about(line),
                rule_for(line).filter(|_| named.is_empty() && !is_refused && !has_our_number(line)),
            ) {
                (Some(decision), _) => subjects.push(Subject::decided(at, decision, &by_hand)),
                (None, _) if line.is_transfer => subjects.push(Subject::SetAside(at, None)),
                (None, Some(decision)) => subjects.push(Subject::SetAside(at, decision)),
                (None, None) if is_refused => subjects.push(Subject::Line(at, ids, Finding::default())),
                (None, None) => {
                    let reference = line.document.as_deref().and_then(Marks::reference);
                    let marks = Marks { inns: Vec::from_iter(line.inn.clone()), reference };
                    bank_lines.push(BankLine { payment: line.payment, named, marks });
                    compared.push((at, ids));
                }
            }
        }
        let matching = Matching::new(&bank_lines, &book.cash, terms.days.into());
        let proof = proof::rows(period, (&self.lines, &subjects), &book, (&bank_lines, &matching))?;
        subjects.extend(matching.left_over().map(|(at, verdict)| Subject::LeftOver(at, verdict)));
        subjects.extend(compared.into_iter().zip(matching.findings).map(|((at, ids), it)| Subject::Line(at, ids, it)));
        subjects.extend(self.uncovered.iter().copied().map(Subject::Uncovered));
        subjects.extend((0..self.not_carried_out.len()).map(Subject::NotCarriedOut));
        for (decision, it) in by_hand.decisions.iter().enumerate().filter(|(_, it)| it.ruling.lines().is_empty()) {
            let places = it.ruling.cash().iter().filter_map(|id| book.place_of(*id));
            subjects.extend(places.map(|at| Subject::CancelledOut(at, decision)));
        }

        let labels = Labels::of(tx, book.items.iter().map(|item| item.id).chain(all_named)).await?;
        let requests = telling::Requests::read(tx).await?;
        let telling = Telling { statement: self, last_day: to, book, by_hand, labels, letters, requests };
        subjects.retain(|subject| period.contains(telling.place(subject).0.start()));
        subjects.sort_by_key(|subject| telling.place(subject));
        subjects.extend((0..telling.statement.wrong_totals.len()).map(Subject::WrongTotal));
        Ok(Comparison::new([from, to], subjects, telling, proof))
    }
}
