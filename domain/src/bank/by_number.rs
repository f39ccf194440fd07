//! Lines whose purpose names a receipt, an order or a payment. Their days do not matter.

use std::collections::{BTreeMap, BTreeSet};

use super::{Matching, Verdict};
use crate::Kopecks;

impl Matching<'_> {
    /// Returns the lines that name nothing.
    pub(super) fn by_number(&mut self, days: i64) -> Vec<usize> {
        let named = |line: usize| {
            let flow = self.lines[line].payment.flow;
            self.lines[line].named.iter().copied().filter(|at| self.cash[*at].payment.flow == flow).collect()
        };
        let named: Vec<BTreeSet<usize>> = (0..self.lines.len()).map(named).collect();
        // One that names only money of the other direction, such as a refund, is about that and nothing else.
        let (unnamed, lines): (Vec<_>, Vec<_>) =
            (0..self.lines.len()).partition(|line| self.lines[*line].named.is_empty());
        let mut inexact = self.pair_exact_amounts(lines, &named);
        self.by_sum(&inexact, days);
        inexact.retain(|line| self.findings[*line].cash.is_empty());
        for (lines, named) in connected(inexact, &named) {
            self.compare_sums(&lines, &named);
        }
        unnamed
    }

    /// Pairs a line with what it names, or an item of that, of the same amount. Returns the lines that have none.
    fn pair_exact_amounts(&mut self, lines: Vec<usize>, named: &[BTreeSet<usize>]) -> Vec<usize> {
        let mut by_amount = Vec::new();
        for name in BTreeSet::from_iter(named.iter().flatten().copied()) {
            let stands_for = [name].into_iter().chain(self.items_of(name)).filter(|at| self.is_free(*at));
            by_amount.extend(stands_for.map(|at| ((name, self.cash[at].payment.amount), at)));
        }
        by_amount.sort_unstable();
        let named_with = |wanted: (usize, Kopecks)| {
            let from_first = &by_amount[by_amount.partition_point(|(key, _)| *key < wanted)..];
            from_first.iter().take_while(move |(key, _)| *key == wanted).map(|(_, at)| *at)
        };
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        lines
            .into_iter()
            .for_each(|line| alike.entry((&named[line], self.lines[line].payment.amount)).or_default().push(line));
        let (mut pairs, mut inexact) = (Vec::new(), Vec::new());
        for ((names, amount), lines) in alike {
            let candidates = names.iter().flat_map(|name| named_with((*name, amount)));
            match Vec::from_iter(candidates.collect::<BTreeSet<_>>()) {
                candidates if candidates.is_empty() => inexact.extend(lines),
                candidates if candidates.len() == lines.len() => pairs.extend(self.by_inn(lines, candidates)),
                candidates => self.doubt(&lines, &candidates),
            }
        }
        self.take_pairs(pairs).into_iter().for_each(|(line, at)| self.doubt(&[line], &[at]));
        inexact
    }

    /// Pairs as many lines as there are candidates: first those of one ИНН, and the rest in their order.
    fn by_inn(&self, mut lines: Vec<usize>, candidates: Vec<usize>) -> Vec<(usize, usize)> {
        let (mut free, mut pairs) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        candidates.into_iter().rev().for_each(|at| free.entry(self.cash[at].marks.inns.first()).or_default().push(at));
        lines.retain(|line| {
            let own = self.lines[*line].marks.inns.first().and_then(|inn| free.get_mut(&Some(inn))?.pop());
            own.map(|at| pairs.push((*line, at))).is_none()
        });
        pairs.extend(lines.into_iter().zip(BTreeSet::from_iter(free.into_values().flatten())));
        pairs
    }

    /// A receipt may be paid in parts, and one payment may be for several.
    fn compare_sums(&mut self, lines: &[usize], named: &BTreeSet<usize>) {
        let wholes = named.iter().filter(|at| self.cash[**at].order.is_none_or(|order| !named.contains(&order)));
        let parts = wholes.flat_map(|&at| if self.is_split[at] { self.items_of(at) } else { at..at + 1 });
        let cash: Vec<_> = parts.filter(|at| self.is_free(*at) && !self.is_ambiguous[*at]).collect();
        let sum = |amounts: &mut dyn Iterator<Item = Kopecks>| amounts.map(|amount| i128::from(amount.0)).sum::<i128>();
        let agree = sum(&mut lines.iter().map(|line| self.lines[*line].payment.amount))
            == sum(&mut cash.iter().map(|at| self.cash[*at].payment.amount));
        if !cash.is_empty() {
            self.take(lines, &cash, if agree { Verdict::Matched } else { Verdict::AmountDiffers });
        }
    }
}

/// The lines in groups that share no name, each with all that it names.
fn connected(mut lines: Vec<usize>, named: &[BTreeSet<usize>]) -> Vec<(Vec<usize>, BTreeSet<usize>)> {
    lines.sort_unstable();
    let mut naming = BTreeMap::<usize, Vec<usize>>::new();
    lines.iter().for_each(|line| named[*line].iter().for_each(|at| naming.entry(*at).or_default().push(*line)));
    let mut groups = Vec::new();
    while let Some(&first) = naming.keys().next() {
        let (mut members, mut names, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![first]);
        while let Some(at) = pending.pop() {
            names.insert(at);
            let new_lines = naming.remove(&at).into_iter().flatten().filter(|line| members.insert(*line));
            pending.extend(new_lines.flat_map(|line| &named[line]));
        }
        groups.push((members.into_iter().collect(), names));
    }
    groups
}
