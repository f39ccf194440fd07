//! Lines that name nothing, matched by their exact amount within some days.

use std::collections::BTreeMap;

use super::Matching;

/// Lines and their candidates, each in the order of their days.
type Group = (Vec<usize>, Vec<usize>);

impl Matching<'_> {
    pub(super) fn by_amount(&mut self, mut lines: Vec<usize>, days: i64) {
        // Taking an order rules out its items, and the other way round, which may leave another line one candidate.
        loop {
            let (mut pairs, mut doubtful) = (Vec::new(), Vec::new());
            for (lines, cash) in self.groups(&lines, days) {
                let is_near = |(line, at): (&usize, &usize)| self.days_apart(*line, *at).abs() <= days;
                // If they pair off at all, they do so in order.
                if lines.len() == cash.len() && lines.iter().zip(&cash).all(is_near) {
                    pairs.extend(lines.into_iter().zip(cash));
                } else {
                    doubtful.push((lines, cash));
                }
            }
            let paired = pairs.len();
            let contested = self.take_pairs(pairs);
            if contested.len() == paired {
                doubtful.extend(contested.into_iter().map(|(line, at)| (vec![line], vec![at])));
                return doubtful.iter().for_each(|(lines, cash)| self.doubt(lines, cash));
            }
            lines.retain(|line| self.findings[*line].cash.is_empty());
        }
    }

    fn days_apart(&self, line: usize, at: usize) -> i64 {
        self.cash[at].payment.day.days_since(self.lines[line].payment.day)
    }

    /// Lines that compete for the same cash are in one group. A line with no candidate is in none.
    fn groups(&self, lines: &[usize], days: i64) -> Vec<Group> {
        let mut alike = BTreeMap::<_, Group>::new();
        for &line in lines {
            let payment = self.lines[line].payment;
            alike.entry((payment.flow, payment.amount)).or_default().0.push(line);
        }
        for (at, cash) in self.cash.iter().enumerate().filter(|(at, _)| self.is_free(*at) && !self.is_ambiguous[*at]) {
            alike.entry((cash.payment.flow, cash.payment.amount)).and_modify(|(_, candidates)| candidates.push(at));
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
