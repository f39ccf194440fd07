//! Matching a bank's lines with the money that the wallet says came in and went out.
//!
//! First by a number in the line's purpose, then by exact amount within some days, one to one. It never guesses: lines
//! and candidates that cannot be told apart are ambiguous, unless they pair off completely.

mod by_amount;
mod by_number;
mod numbers;

use std::ops::Range;

pub use self::numbers::{Numbers, has_one_of_its_series, possible_numbers, spellings};
use crate::{Day, Kopecks, named_enum};

named_enum! {
    pub enum Flow {
        In = "in",
        Out = "out",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    pub flow: Flow,
    pub day: Day,
    pub amount: Kopecks,
}

#[derive(Clone, Debug)]
pub struct BankLine {
    pub payment: Payment,
    /// The places of the cash whose numbers its purpose has.
    pub named: Vec<usize>,
}

/// A receipt, a payout order, an item of one, or a payment made by hand.
#[derive(Clone, Copy, Debug)]
pub struct Cash {
    pub payment: Payment,
    /// The place of the order that it is one of several items of, which come right after it. A bank shows either the
    /// order or its items.
    pub order: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Matched,
    AmountDiffers,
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
        let unnamed = matching.by_number();
        matching.by_amount(unnamed, days);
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
        let is_whole_taken = self.cash[at].order.is_some_and(|order| self.taken_by[order].is_some());
        self.taken_by[at].is_none() && !self.is_split[at] && !is_whole_taken
    }

    fn take(&mut self, lines: &[usize], cash: &[usize], verdict: Verdict) {
        for &at in cash {
            self.taken_by[at] = lines.first().copied();
            self.cash[at].order.into_iter().for_each(|order| self.is_split[order] = true);
        }
        for (place, &line) in lines.iter().enumerate() {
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

    /// `100@5` is 100 on 5 March. A line may name cash, as in `100@5#0#1`; cash may be an item, as in `60@5#0`.
    fn read(list: &str) -> Vec<(Payment, Vec<usize>)> {
        let one = |text: &str| {
            let numbers: Vec<usize> = text.split(['@', '#']).map(|part| part.parse().unwrap()).collect();
            let day = format!("{}.03.2026", numbers[1]).parse().unwrap();
            (Payment { flow: Flow::Out, day, amount: Kopecks(numbers[0].try_into().unwrap()) }, numbers[2..].into())
        };
        list.split_whitespace().map(one).collect()
    }

    #[test]
    fn what_matches_and_what_is_never_guessed() {
        const ORDER: &str = "100@5 60@5#0 40@5#0";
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
        ] {
            let lines: Vec<_> = read(lines).into_iter().map(|(payment, named)| BankLine { payment, named }).collect();
            let cash: Vec<_> =
                read(cash).into_iter().map(|(payment, of)| Cash { payment, order: of.first().copied() }).collect();
            let matching = Matching::new(&lines, &cash, 5);
            let found = matching.findings.iter().map(|it| format!("{:?}{:?}", it.verdict, it.cash));
            let left = matching.left_over().map(|(at, verdict)| format!("{at} {verdict:?}"));
            assert_eq!(found.chain(["/".into()]).chain(left).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
