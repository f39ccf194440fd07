//! Opening + in − out = closing, from day to day and from one statement to the next.

use std::collections::{BTreeMap, BTreeSet};

use super::line::{Line, net};
use crate::{Day, Kopecks};

/// Some days of one account, all of whose payments a statement has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch {
    pub account: Option<String>,
    pub from: Day,
    pub to: Day,
    pub opening: Option<Kopecks>,
    pub closing: Option<Kopecks>,
    /// Where a file states it.
    pub line: Option<u64>,
}

impl Stretch {
    pub fn overlaps(&self, [from, to]: [Day; 2]) -> bool {
        self.from <= to && from <= self.to
    }

    /// What is left of it before those days, and after them.
    pub fn without(&self, [from, to]: [Day; 2]) -> impl Iterator<Item = Self> + use<> {
        let last = self.to.min(from.days_back(1));
        let first = self.from.max(to.next());
        let before = Self { to: last, closing: self.closing.filter(|_| last == self.to), ..self.clone() };
        let after = Self { from: first, opening: self.opening.filter(|_| first == self.from), ..self.clone() };
        [before, after].into_iter().filter(|it| it.from <= it.to)
    }

    /// A statement that was taken at noon has not the day's last balance, so a later one's balances replace it.
    pub fn superseding(mut all: Vec<Self>, new: &[Self]) -> Vec<Self> {
        let mut spans = BTreeMap::<_, [Day; 2]>::new();
        for it in new.iter().filter(|it| it.opening.is_some() && it.closing.is_some()) {
            let [from, to] = spans.entry(&it.account).or_insert([it.from, it.to]);
            (*from, *to) = (it.from.min(*from), it.to.max(*to));
        }
        for (account, days) in spans {
            let (own, others): (Vec<_>, Vec<_>) = all
                .into_iter()
                .partition(|it| it.account == *account && (it.opening.is_some() || it.closing.is_some()));
            all = own.iter().flat_map(|it| it.without(days)).chain(others).collect();
        }
        let unnumbered = new.iter().map(|it| Self { line: None, ..it.clone() });
        BTreeSet::from_iter(all.into_iter().chain(unnumbered)).into_iter().collect()
    }
}

/// A balance that the one before it and the payments between them do not give.
#[derive(Debug, PartialEq, Eq)]
pub struct Gap {
    pub day: Day,
    pub is_opening: bool,
    pub stated: Kopecks,
    pub due: Kopecks,
    pub line: Option<u64>,
}

/// The runs of those days that no stretch has.
pub fn uncovered(stretches: &[Stretch], [from, to]: [Day; 2]) -> Vec<[Day; 2]> {
    let (mut next, mut runs) = (from, Vec::new());
    for [first, last] in
        BTreeSet::from_iter(stretches.iter().map(|it| [it.from, it.to])).into_iter().chain([[to.next(); 2]])
    {
        runs.extend(Some([next, first.days_back(1).min(to)]).filter(|[from, to]| from <= to));
        next = next.max(last.next());
    }
    runs
}

pub fn gaps(stretches: &[Stretch], lines: &[Line]) -> Vec<Gap> {
    // A table seldom names its account. Unless there are several, all is of the one.
    let accounts: BTreeSet<_> = stretches.iter().filter_map(|it| it.account.as_ref()).collect();
    let account = |named: &Option<String>| {
        named.clone().filter(|named| accounts.len() > 1 || !accounts.contains(named) && !accounts.is_empty())
    };
    let mut moved = BTreeMap::<_, i128>::new();
    lines
        .iter()
        .for_each(|line| *moved.entry((account(&line.account), line.payment.day)).or_default() += net([line.payment]));
    // Each stands at the start of a day.
    let mut balances = Vec::new();
    for it in stretches {
        balances.extend(it.opening.map(|stated| ((account(&it.account), it.from), true, stated, it)));
        balances.extend(it.closing.map(|stated| ((account(&it.account), it.to.next()), false, stated, it)));
    }
    balances.sort_by(|one, other| (&one.0, one.1).cmp(&(&other.0, other.1)));
    let mut gaps = Vec::new();
    for ((start, _, before, _), (end, is_opening, stated, it)) in balances.iter().zip(balances.iter().skip(1)) {
        let due = i128::from(before.0) + moved.range(start..end).map(|(_, net)| net).sum::<i128>();
        if start.0 == end.0 && due != stated.0.into() {
            let (day, due) = (if *is_opening { it.from } else { it.to }, Kopecks(due.try_into().unwrap_or(i64::MAX)));
            gaps.push(Gap { day, is_opening: *is_opening, stated: *stated, due, line: it.line });
        }
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bank::overlap::tests::lines;

    #[test]
    fn each_balance_follows_from_the_one_before() {
        // A stretch is its account, its days of March, and its opening and closing balance.
        for (stretches, payments, expected) in [
            (vec![("a", [2, 2], [0, 92]), ("a", [20, 20], [92, 142])], "92@2 50@20", vec![]),
            (vec![("a", [2, 2], [0, 92]), ("a", [20, 20], [22, 72])], "92@2 50@20", vec![(22, 92)]),
            (vec![("a", [1, 31], [5, 97]), ("", [1, 10], [5, 97])], "92@2/a", vec![]),
            (vec![("a", [1, 31], [5, 97])], "92@2 -1@31", vec![(97, 96)]),
            (vec![("a", [1, 31], [0, 92])], "92@2/a 7@2/b", vec![]),
            (vec![("a", [1, 31], [0, 92]), ("b", [1, 31], [7, 0])], "92@2/a -7@2/b", vec![]),
        ] {
            let stretch = |(account, days, balances): (&str, [u8; 2], [i64; 2])| {
                let [from, to] = days.map(|day| format!("{day}.03.2026").parse().unwrap());
                let [opening, closing] = balances.map(|balance| Some(Kopecks(balance)));
                Stretch { account: account.chars().next().map(Into::into), from, to, opening, closing, line: None }
            };
            let found = gaps(&Vec::from_iter(stretches.into_iter().map(stretch)), &lines(payments));
            assert_eq!(Vec::from_iter(found.iter().map(|gap| (gap.stated.0, gap.due.0))), expected, "{payments}");
        }
    }
}
