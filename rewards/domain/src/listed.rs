//! A developer's own list of the deals that a payment covers. A line counts only if it names exactly one.

use std::collections::{BTreeSet, HashMap};

use kernel_values::{
    Phrase, phrase,
    text::{short, words_in},
};
use uuid::Uuid;

use crate::Kopecks;

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u64,
    /// Any of them may be a deal's id, its contract's number or its address.
    pub cells: Vec<String>,
    pub amount: Option<Kopecks>,
}

/// An accrual that the receipt could take.
#[derive(Clone, Debug)]
pub struct Owed {
    pub id: Uuid,
    pub deal_id: Uuid,
    pub amount: Kopecks,
    /// All that the directory calls its deal and its property.
    pub names: Vec<String>,
}

/// The accruals that the lines name, and what is wrong with each line that needs a look.
pub fn find(lines: &[Line], owed: &[Owed]) -> (BTreeSet<Uuid>, Vec<Phrase>) {
    let mut called = HashMap::<_, BTreeSet<_>>::new();
    let mut of_deal = HashMap::<_, Vec<_>>::new();
    for it in owed {
        of_deal.entry(it.deal_id).or_default().push(it);
        for name in it.names.iter().chain(&[it.deal_id.to_string(), short(it.deal_id)]) {
            called.entry(words_in(name)).or_default().insert(it.deal_id);
        }
    }
    called.remove(&Vec::new());
    let (mut found, mut faults) = (BTreeSet::new(), Vec::new());
    for line in lines {
        let named = line.cells.iter().filter_map(|cell| called.get(&words_in(cell)));
        let deals = named.cloned().reduce(|deals, others| &deals & &others).map(Vec::from_iter);
        let fault = match deals.as_deref() {
            Some([deal_id]) => take(&of_deal[deal_id], line.amount, &mut found),
            Some(_) => Some(phrase!("it-fits-several-deals-so-none")),
            None => Some(phrase!("no-such-deal-awaits")),
        };
        let text = format!("{:.80}", line.cells.join("; "));
        faults.extend(fault.map(|fault| phrase!("listed-line", number = line.number, text, fault)));
    }
    (found, faults)
}

/// All of a deal's accruals, unless the line has the sum of just one.
fn take(accruals: &[&Owed], stated: Option<Kopecks>, found: &mut BTreeSet<Uuid>) -> Option<Phrase> {
    let mut free: Vec<_> = accruals.iter().filter(|it| !found.contains(&it.id)).collect();
    if let Some(own) = free.iter().find(|it| Some(it.amount) == stated) {
        free = vec![own];
    }
    if free.is_empty() {
        return Some(phrase!("its-deal-is-in-list"));
    }
    found.extend(free.iter().map(|it| it.id));
    let accrued = Kopecks(free.iter().map(|it| it.amount.0).sum());
    stated.filter(|stated| *stated != accrued).map(|stated| phrase!("listed-sum-differs", stated, accrued))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::id;

    #[test]
    fn a_line_ticks_a_deal_only_if_it_names_just_that() {
        let owed =
            [(1, 1, 100, "ДДУ-1"), (2, 2, 200, "ДДУ-17"), (3, 2, 50, "ДДУ-17")].map(|(own, deal, amount, number)| {
                Owed {
                    id: id(own),
                    deal_id: id(deal << 100),
                    amount: Kopecks(amount),
                    names: vec![number.into(), "Ленина, 5".into(), String::new()],
                }
            });
        for (lines, ticked, fault) in [
            (vec![("№ дду 1", None)], vec![1], ""),
            (vec![("00000010", None)], vec![1], ""),
            (vec![("ДДУ-17;Ленина 5;", Some(250))], vec![2, 3], ""),
            (vec![("ДДУ-17", Some(50))], vec![3], ""),
            (vec![("ДДУ-1", Some(101))], vec![1], "the list has 1.01, and 1.00 is accrued"),
            (vec![("ДДУ-1", None), ("ДДУ-1", None)], vec![1], "Line 2, “ДДУ-1”: its deal is in the list already"),
            (vec![("Ленина, 5", None)], vec![], "several deals"),
            (vec![("ДДУ-1;ДДУ-17", None)], vec![], "several deals"),
            (vec![("ДДУ-170", None)], vec![], "no confirmed deal"),
        ] {
            let line = |(number, (text, amount)): (u64, (&str, Option<i64>))| Line {
                number,
                cells: text.split(';').map(Into::into).collect(),
                amount: amount.map(Kopecks),
            };
            let (found, faults) = find(&Vec::from_iter((1..).zip(lines).map(line)), &owed);
            let faults: String = faults.iter().map(Phrase::to_string).collect();
            assert_eq!(found, ticked.into_iter().map(id).collect(), "{faults}");
            assert!(faults.contains(fault) && faults.is_empty() == fault.is_empty(), "{faults}");
        }
    }
}
