//! Lines that name nothing, matched by their exact amount within some days.

use std::collections::BTreeMap;

use super::{BankLine, Marks, Matching};

/// Lines and their candidates, each in the order of their days.
type Group = (Vec<usize>, Vec<usize>);
/// What a line and its cash must have in common, besides their amount.
type Mark = fn(&Marks) -> Option<&str>;

const REFERENCE: Mark = |marks| marks.reference.as_deref();
const INN: Mark = |marks| marks.inns.first().map(String::as_str);
const AGENCYS_INN: Mark = |marks| marks.inns.get(1).map(String::as_str);
const NOTHING: Mark = |_| Some("");

impl Matching<'_> {
    pub(super) fn by_amount(&mut self, mut lines: Vec<usize>, days: i64) {
        for marks in [[REFERENCE, REFERENCE], [INN, INN], [INN, AGENCYS_INN]] {
            let (mut pairs, _) = self.pair_off(&lines, days, marks);
            pairs.retain(|(line, at)| self.lines[*line].marks.fits(&self.cash[*at].marks));
            self.take_pairs(pairs);
            lines.retain(|line| self.findings[*line].cash.is_empty());
        }
        // Taking an order rules out its items, and the other way round, which may leave another line one candidate.
        loop {
            let (pairs, mut doubtful) = self.pair_off(&lines, days, [NOTHING; 2]);
            let paired = pairs.len();
            let contested = self.take_pairs(pairs);
            if contested.len() == paired {
                doubtful.extend(contested.into_iter().map(|(line, at)| (vec![line], vec![at])));
                return doubtful.iter().for_each(|(lines, cash)| self.doubt(lines, cash));
            }
            lines.retain(|line| self.findings[*line].cash.is_empty());
        }
    }

    /// Also gives the groups that do not pair off.
    fn pair_off(&self, lines: &[usize], days: i64, marks: [Mark; 2]) -> (Vec<(usize, usize)>, Vec<Group>) {
        let is_near = |(line, at): (&usize, &usize)| self.days_apart(*line, *at).abs() <= days;
        // If they pair off at all, they do so in order.
        let pairs_off = |(lines, cash): &Group| lines.len() == cash.len() && lines.iter().zip(cash).all(is_near);
        let (sure, doubtful): (Vec<_>, _) = self.groups(lines, days, marks).into_iter().partition(pairs_off);
        (sure.into_iter().flat_map(|(lines, cash)| lines.into_iter().zip(cash)).collect(), doubtful)
    }

    /// Lines that compete for the same cash are in one group. A line with no candidate is in none.
    fn groups(&self, lines: &[usize], days: i64, [of_line, of_cash]: [Mark; 2]) -> Vec<Group> {
        let mut alike = BTreeMap::<_, Group>::new();
        for &line in lines {
            let BankLine { payment, marks, .. } = &self.lines[line];
            if let mark @ Some(_) = of_line(marks) {
                alike.entry((payment.flow, payment.amount, mark)).or_default().0.push(line);
            }
        }
        for (at, cash) in self.cash.iter().enumerate().filter(|(at, _)| self.is_free(*at) && !self.is_ambiguous[*at]) {
            let key = (cash.payment.flow, cash.payment.amount, of_cash(&cash.marks));
            alike.entry(key).and_modify(|(_, candidates)| candidates.push(at));
        }
        let mut groups: Vec<Group> = Vec::new();
        for (mut lines, mut cash) in alike.into_values() {
            lines.sort_by_key(|line| self.lines[*line].payment.day);
            cash.sort_by_key(|at| self.cash[*at].payment.day);
            let mut grouped_up_to = 0;
            for line in lines {
                let first = cash.partition_point(|at| self.days_apart(line, *at) < -days);
                let end = cash.partition_point(|at| self.days_apart(line, *at) <= days);
                match groups.last_mut() {
                    _ if first == end => continue,
                    Some((lines, candidates)) if first < grouped_up_to => {
                        lines.push(line);
                        candidates.extend(&cash[grouped_up_to..end]);
                    }
                    _ => groups.push((vec![line], cash[first..end].into())),
                }
                grouped_up_to = end;
            }
        }
        groups
    }
}
