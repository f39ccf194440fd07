//! Matching a bank's lines with the money that the wallet says came in and went out.
//!
//! First by a number in the line's purpose, then by exact amount within some days, one to one, and last by the sum of
//! what one party is paid together. It never guesses: lines and candidates that cannot be told apart are ambiguous,
//! unless they pair off completely.

mod balances;
mod by_amount;
mod by_number;
mod by_sum;
mod line;
mod numbers;
mod overlap;
mod ruling;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use uuid::Uuid;

pub use self::{
    balances::{Gap, Stretch, gaps, uncovered},
    line::{Flow, Line, Payment, net},
    numbers::{Numbers, has_one_of_its_series, possible_numbers, spellings},
    overlap::find_among,
    ruling::{CashId, Decision, Ruling},
};

/// What tells equal sums apart.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// The other party's ИНН, if that is known. An agent's is followed by those of their agencies.
    pub inns: Vec<String>,
    /// The payment's number, as [`Marks::reference`] gives it.
    pub reference: Option<String>,
}

impl Marks {
    /// `п/п № 0104 от 5 марта` is payment 104.
    pub fn reference(text: &str) -> Option<String> {
        let digits = text.split(|it: char| !it.is_ascii_digit()).find(|digits| !digits.is_empty())?;
        Some(digits.trim_start_matches('0').into())
    }

    fn fits(&self, cash: &Self) -> bool {
        cash.inns.is_empty() || self.inns.iter().all(|inn| cash.inns.contains(inn))
    }
}

#[derive(Clone, Debug)]
pub struct BankLine {
    pub payment: Payment,
    /// The places of the cash whose numbers its purpose has.
    pub named: Vec<usize>,
    pub marks: Marks,
}

/// A receipt, a payout order, an item of one, or a payment made by hand.
#[derive(Clone, Debug)]
pub struct Cash {
    pub payment: Payment,
    /// The place of the order that it is one of several items of, which come right after it. A bank shows either the
    /// order or its items.
    pub order: Option<usize>,
    /// The holder whose money it is, if there is just one.
    pub holder: Option<Uuid>,
    /// The agency that it is paid through, or to.
    pub agency: Option<Uuid>,
    pub marks: Marks,
    /// A person has matched it.
    pub is_decided: bool,
}

impl Cash {
    pub fn new(payment: Payment, order: Option<usize>) -> Self {
        Self { payment, order, holder: None, agency: None, marks: Marks::default(), is_decided: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Matched,
    AmountDiffers,
    /// All fits but the ИНН.
    OtherParty,
    Ambiguous,
    #[default]
    Missing,
}

/// What came of a bank line.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub verdict: Verdict,
    /// The places of what it was held against, or of its first few candidates.
    pub cash: Vec<usize>,
}

/// Candidates that an ambiguous line lists.
const LISTED_MAX: usize = 10;

pub struct Matching<'a> {
    lines: &'a [BankLine],
    cash: &'a [Cash],
    /// One for each line.
    pub findings: Vec<Finding>,
    /// The first line that each cash was held against.
    pub taken_by: Vec<Option<usize>>,
    /// An order, some item of which is taken.
    is_split: Vec<bool>,
    is_ambiguous: Vec<bool>,
}

impl<'a> Matching<'a> {
    pub fn new(lines: &'a [BankLine], cash: &'a [Cash], days: i64) -> Self {
        let none = vec![false; cash.len()];
        let (findings, taken_by) = (vec![Finding::default(); lines.len()], vec![None; cash.len()]);
        let mut matching = Self { lines, cash, findings, taken_by, is_split: none.clone(), is_ambiguous: none };
        cash.iter().filter(|it| it.is_decided).filter_map(|it| it.order).for_each(|it| matching.is_split[it] = true);
        let unnamed = matching.by_number(days);
        matching.by_amount(unnamed.clone(), days);
        matching.by_sum(&unnamed, days);
        matching
    }

    /// The cash that no line accounts for. An order stands for its items, unless some of those are taken.
    pub fn left_over(&self) -> impl Iterator<Item = (usize, Verdict)> {
        let is_listed = |at: &usize| self.is_free(*at) && self.cash[*at].order.is_none_or(|order| self.is_split[order]);
        (0..self.cash.len()).filter(is_listed).map(|at| {
            let is_ambiguous = self.items_of(at).chain([at]).any(|at| self.is_ambiguous[at]);
            (at, if is_ambiguous { Verdict::Ambiguous } else { Verdict::Missing })
        })
    }

    fn items_of(&self, order: usize) -> Range<usize> {
        order + 1..order + 1 + self.cash[order + 1..].iter().take_while(|cash| cash.order == Some(order)).count()
    }

    fn is_free(&self, at: usize) -> bool {
        let is_taken = |at: usize| self.taken_by[at].is_some() || self.cash[at].is_decided;
        !is_taken(at) && !self.is_split[at] && !self.cash[at].order.is_some_and(is_taken)
    }

    fn days_apart(&self, line: usize, at: usize) -> i64 {
        self.cash[at].payment.day.days_since(self.lines[line].payment.day)
    }

    /// The ИНН of those lines that pay someone who has no part in the cash, or more than their part.
    fn strangers(&self, lines: &[usize], cash: &[usize]) -> BTreeSet<&'a String> {
        let inn = |line: &usize| self.lines[*line].marks.inns.first();
        if lines.iter().all(|line| inn(line).is_none()) {
            return BTreeSet::new();
        }
        // What each may get. An agency may get it all.
        let (mut due, mut any_will_do) = (BTreeMap::<_, i64>::new(), false);
        for &at in cash {
            let (whole, items) = (&self.cash[at], self.items_of(at));
            let is_for_several = !items.is_empty() && whole.holder.is_none();
            due.extend(whole.marks.inns.iter().filter(|_| is_for_several).map(|agency| (agency, i64::MAX)));
            any_will_do |= is_for_several && lines.len() == 1 && whole.agency.is_some() && whole.marks.inns.is_empty();
            for Cash { marks, payment, .. } in &self.cash[if is_for_several { items } else { at..at + 1 }] {
                any_will_do |=
                    marks.inns.is_empty() && (!is_for_several || lines.len() > 1 || whole.marks.inns.is_empty());
                for (place, inn) in marks.inns.iter().enumerate() {
                    let sum = due.entry(inn).or_default();
                    *sum = sum.saturating_add(if place == 0 { payment.amount.0 } else { i64::MAX });
                }
            }
        }
        let mut paid = BTreeMap::<_, i128>::new();
        for (inn, line) in lines.iter().filter_map(|line| Some((inn(line)?, &self.lines[*line]))) {
            *paid.entry(inn).or_default() += i128::from(line.payment.amount.0);
        }
        paid.retain(|inn, paid| due.get(inn).map_or(!any_will_do, |due| *paid > (*due).into()));
        paid.into_keys().collect()
    }

    fn take(&mut self, lines: &[usize], cash: &[usize], verdict: Verdict) {
        for &at in cash {
            self.taken_by[at] = lines.first().copied();
            self.cash[at].order.into_iter().for_each(|order| self.is_split[order] = true);
        }
        let strangers = self.strangers(lines, cash);
        for (place, &line) in lines.iter().enumerate() {
            let is_strange = |inn: &String| verdict == Verdict::Matched && strangers.contains(inn);
            let verdict =
                if self.lines[line].marks.inns.iter().any(is_strange) { Verdict::OtherParty } else { verdict };
            let listed = if place == 0 { cash } else { &cash[..cash.len().min(LISTED_MAX)] };
            self.findings[line] = Finding { verdict, cash: listed.into() };
        }
    }

    fn doubt(&mut self, lines: &[usize], cash: &[usize]) {
        cash.iter().for_each(|at| self.is_ambiguous[*at] = true);
        let finding = Finding { verdict: Verdict::Ambiguous, cash: cash.iter().copied().take(LISTED_MAX).collect() };
        lines.iter().for_each(|line| self.findings[*line] = finding.clone());
    }

    /// Takes pairs of a line and cash. An order and its own item cannot both be right, so those are returned instead.
    fn take_pairs(&mut self, pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        let mut claims = foldhash::HashMap::<usize, (u32, bool)>::default();
        for &(_, at) in &pairs {
            claims.entry(at).or_default().0 += 1;
            self.cash[at].order.into_iter().for_each(|order| claims.entry(order).or_default().1 = true);
        }
        let is_contested =
            |at: usize| claims[&at] != (1, false) || self.cash[at].order.is_some_and(|it| claims[&it].0 > 0);
        let (contested, sure): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|(_, at)| is_contested(*at));
        sure.into_iter().for_each(|(line, at)| self.take(&[line], &[at], Verdict::Matched));
        contested
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kopecks;

    /// `100@5` is 100 on 5 March. A line may name cash, as in `100@5#0#1`; cash may be an item, as in `60@5#0`.
    /// After a `/` come marks: a capital is an ИНН, a digit a reference, `x` or `y` a holder, and `z` an agency.
    fn read(list: &str) -> Vec<(Cash, Vec<usize>)> {
        let one = |text: &str| {
            let (text, marks) = text.split_once('/').unwrap_or((text, ""));
            let numbers: Vec<usize> = text.split(['@', '#']).map(|part| part.parse().unwrap()).collect();
            let day = format!("{}.03.2026", numbers[1]).parse().unwrap();
            let payment = Payment { flow: Flow::Out, day, amount: Kopecks(numbers[0].try_into().unwrap()) };
            let id = |letter: char| Uuid::from_u128(letter.into());
            let inns = marks.matches(char::is_uppercase).map(String::from).collect();
            let cash = Cash {
                holder: marks.chars().find(char::is_ascii_lowercase).map(id),
                agency: marks.contains('z').then(|| id('z')),
                marks: Marks { inns, reference: Marks::reference(marks) },
                is_decided: marks.contains('!'),
                ..Cash::new(payment, numbers.get(2).copied())
            };
            (cash, numbers[2..].into())
        };
        list.split_whitespace().map(one).collect()
    }

    #[test]
    fn what_matches_and_what_is_never_guessed() {
        const ORDER: &str = "100@5 60@5#0 40@5#0";
        const TWO: &str = "10@5 5@5#0/xA 5@5#0/yB";
        const BY_AGENT: &str = "42@5 10@5#0/xA 25@5#0/xA 7@5#0/y";
        for (lines, cash, expected) in [
            ("100@10", "100@5", "Matched[0] /"),
            ("100@11", "100@5", "Missing[] / 0 Missing"),
            ("100@5", "100@5 100@9", "Ambiguous[0, 1] / 0 Ambiguous 1 Ambiguous"),
            ("100@5 100@6", "100@5", "Ambiguous[0] Ambiguous[0] / 0 Ambiguous"),
            ("100@9 100@5", "100@4 100@8", "Matched[1] Matched[0] /"),
            ("100@1 100@20", "100@2 100@21 100@22", "Matched[0] Ambiguous[1, 2] / 1 Ambiguous 2 Ambiguous"),
            (
                "100@1 100@2 100@9",
                "100@5 100@13 100@14",
                "Ambiguous[0, 1, 2] Ambiguous[0, 1, 2] Ambiguous[0, 1, 2] / 0 Ambiguous 1 Ambiguous 2 Ambiguous",
            ),
            // By number, however far apart, and before any amount.
            ("100@30#1 100@5", "100@5 100@5", "Matched[1] Matched[0] /"),
            ("99@5#0", "100@5 99@5", "AmountDiffers[0] / 1 Missing"),
            ("70@5#0 30@9#0", "100@5", "Matched[0] Matched[0] /"),
            ("100@5#0#1", "70@5 30@5", "Matched[0, 1] /"),
            ("70@5#0#1", "70@5 30@5", "Matched[0] / 1 Missing"),
            ("100@5#0 100@6#0", "100@5", "Ambiguous[0] Ambiguous[0] / 0 Ambiguous"),
            ("100@5#0 7@5#0", "100@5 7@5", "Matched[0] Missing[] / 1 Missing"),
            // An order, or else its items.
            ("", ORDER, "/ 0 Missing"),
            ("100@5", ORDER, "Matched[0] /"),
            ("40@5 60@6", ORDER, "Matched[2] Matched[1] /"),
            ("60@5", ORDER, "Matched[1] / 2 Missing"),
            ("60@30#0 39@30#0", ORDER, "Matched[1] AmountDiffers[2] /"),
            ("100@5 60@5", ORDER, "Ambiguous[0] Ambiguous[1] / 0 Ambiguous"),
            ("60@5", "100@5 60@5#0 40@5#0 60@5", "Ambiguous[1, 3] / 0 Ambiguous 3 Ambiguous"),
            ("60@5 100@5", "100@5 60@5#0 40@5#0 60@5", "Matched[3] Matched[0] /"),
            ("50@5#0 50@5#0", "100@5 50@5#0 50@5#0", "Matched[1] Matched[2] /"),
            // The ИНН must fit where both know it, and tells equal sums apart, as the payment's number does.
            ("100@5/A", "100@5/B", "OtherParty[0] /"),
            ("100@5#0/A", "100@5/B", "OtherParty[0] /"),
            ("100@5/A 7@5", "100@5 7@5/B", "Matched[0] Matched[1] /"),
            ("100@5/B 100@5/C", "100@5/A 100@5/B", "Matched[1] OtherParty[0] /"),
            ("100@5/C", "100@5/AD 100@5/BC", "Matched[1] / 0 Missing"),
            ("100@5/A8", "100@5/A7 100@5/A08", "Matched[1] / 0 Missing"),
            ("100@5/A8", "100@5/A7 100@5/B8", "Matched[0] / 1 Missing"),
            ("9@5#0/A 1@5#0/B", TWO, "OtherParty[0] Matched[0] /"),
            ("10@5#0/A", TWO, "OtherParty[0] /"),
            ("7@5#0/C 3@5#0/C", TWO, "OtherParty[0] OtherParty[0] /"),
            ("5@5#0/B 5@5#0/A", TWO, "Matched[2] Matched[1] /"),
            // One transfer for all that one party is paid.
            ("35@5 7@5", BY_AGENT, "Matched[1, 2] Matched[3] /"),
            ("35@30#0", BY_AGENT, "Matched[1, 2] / 3 Missing"),
            ("35@30", BY_AGENT, "Missing[] / 0 Missing"),
            ("17@5", BY_AGENT, "Missing[] / 0 Missing"),
            ("35@5 35@5", BY_AGENT, "Missing[] Missing[] / 0 Missing"),
            ("35@5/B", BY_AGENT, "Missing[] / 0 Missing"),
            ("50@5", "42@5/xz 8@6/z", "Matched[0, 1] /"),
            ("50@5", "42@5/x 8@6/z", "Missing[] / 0 Missing 1 Missing"),
            // What a person has matched is taken.
            ("60@5#0", "100@5 60@5#0/! 40@5#0", "AmountDiffers[2] /"),
            ("60@5", "100@5/! 60@5#0 40@5#0", "Missing[] /"),
        ] {
            let line = |(Cash { payment, marks, .. }, named)| BankLine { payment, named, marks };
            let lines: Vec<_> = read(lines).into_iter().map(line).collect();
            let cash: Vec<_> = read(cash).into_iter().map(|(cash, _)| cash).collect();
            let matching = Matching::new(&lines, &cash, 5);
            let found = matching.findings.iter().map(|it| format!("{:?}{:?}", it.verdict, it.cash));
            let left = matching.left_over().map(|(at, verdict)| format!("{at} {verdict:?}"));
            assert_eq!(found.chain(["/".into()]).chain(left).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
