//! Which payments of a statement have been saved before, perhaps from a file that says more or less about them.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Marks, line::Line};
use crate::directory::searchable;

/// Formats spell a name differently, so that counts only for want of an ИНН.
fn details(line: &Line) -> [Option<String>; 4] {
    let name = Some(plain(&line.counterparty)).filter(|name| !name.is_empty() && line.inn.is_none());
    [line.account.clone(), line.inn.clone(), line.document.as_deref().and_then(Marks::reference), name]
}

/// A format may cut a text into lines, even within a word.
fn plain(text: &str) -> String {
    searchable(text).replace(|it: char| !it.is_alphanumeric(), "")
}

/// A bit for each of its details that it has.
fn known(line: &Line) -> u8 {
    (0..).zip(details(line)).map(|(bit, detail)| u8::from(detail.is_some()) << bit).sum()
}

/// For each line, the place of the saved one that it is. They have one day, sum and purpose, and differ in nothing that
/// both give. No saved line is found twice, so two payments that look alike stay two.
pub fn find_among(lines: &[Line], saved: &[Line]) -> Vec<Option<usize>> {
    if lines.is_empty() || saved.is_empty() {
        return vec![None; lines.len()];
    }
    let [own, theirs] = [lines, saved].map(|all| {
        let mut by_known = [const { Vec::new() }; 16];
        all.iter().enumerate().for_each(|(at, line)| by_known[usize::from(known(line))].push(at));
        by_known
    });
    let mut passes: Vec<(usize, usize)> = (0..16).flat_map(|one| (0..16).map(move |other| (one, other))).collect();
    passes.retain(|(one, other)| !own[*one].is_empty() && !theirs[*other].is_empty());
    passes.sort_by_key(|(one, other)| Reverse((one & other).count_ones()));
    let (mut found, mut is_taken) = (vec![None; lines.len()], vec![false; saved.len()]);
    for (one, other) in passes {
        let key = |line: &Line| {
            let shared = (0..).zip(details(line)).map(|(bit, detail)| detail.filter(|_| (one & other) >> bit & 1 == 1));
            (line.payment, plain(&line.purpose), Vec::from_iter(shared.flatten()))
        };
        let mut free = HashMap::<_, Vec<_>>::default();
        theirs[other]
            .iter()
            .rev()
            .filter(|at| !is_taken[**at])
            .for_each(|at| free.entry(key(&saved[*at])).or_default().push(*at));
        for &at in &own[one] {
            found[at] = found[at].or_else(|| free.get_mut(&key(&lines[at]))?.pop().inspect(|it| is_taken[*it] = true));
        }
    }
    found
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{
        Kopecks,
        bank::{Flow, Payment},
    };

    /// `-7@2/a1` is 7 out of the account `a` on 2 March, by payment number 1.
    pub fn lines(list: &str) -> Vec<Line> {
        let one = |text: &str| {
            let parts: Vec<_> = text.split(['@', '/']).chain([""]).collect();
            let (amount, day) = (parts[0].parse::<i64>().unwrap(), format!("{}.03.2026", parts[1]).parse().unwrap());
            let payment =
                Payment { flow: if amount < 0 { Flow::Out } else { Flow::In }, day, amount: Kopecks(amount.abs()) };
            let [account, document] =
                [char::is_alphabetic, char::is_numeric].map(|is| parts[2].matches(is).next().map(String::from));
            let (id, number, purpose, counterparty, is_transfer, inn) = Default::default();
            Line { id, number, payment, purpose, counterparty, is_transfer, account, inn, document }
        };
        list.split_whitespace().map(one).collect()
    }

    #[test]
    fn a_payment_is_found_once_and_only_where_nothing_speaks_against_it() {
        for (new, saved, expected) in [
            ("5@1 5@1 5@1", "5@1 5@1", vec![Some(0), Some(1), None]),
            ("5@2 -5@1 6@1", "5@1", vec![None; 3]),
            ("5@1/a1 5@1/a2", "5@1/a2", vec![None, Some(0)]),
            ("5@1/b", "5@1/a", vec![None]),
            ("5@1/a1 5@1/a2", "5@1 5@1/1", vec![Some(1), Some(0)]),
            ("5@1 5@1/a2", "5@1/a2", vec![None, Some(0)]),
        ] {
            assert_eq!(find_among(&lines(new), &lines(saved)), expected, "{new}");
        }
    }
}
