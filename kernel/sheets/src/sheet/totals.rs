//! A table's own totals, held against its rows.

use std::collections::HashSet;

use kernel_values::Kopecks;

pub fn is_total_label(text: &str) -> bool {
    let labels = ["итог", "итого", "всего", "общий итог", "total", "totals", "subtotal", "grand total", "sum"];
    let start = text.chars().take(16).collect::<String>().to_lowercase();
    labels.iter().any(|label| start.strip_prefix(label).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)))
}

#[derive(Debug, Default)]
pub struct Totals {
    sum: i128,
    rows: u64,
    /// Each total's row and amount, with the sum of the rows above it.
    stated: Vec<(u64, Kopecks, i128)>,
    are_above_their_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongTotal {
    pub row: u64,
    pub stated: Kopecks,
    /// Of the rows that it seems to be for.
    pub sum: Kopecks,
}

impl Totals {
    pub fn add_row(&mut self, amount: Kopecks) {
        (self.sum, self.rows) = (self.sum + i128::from(amount.0), self.rows + 1);
    }

    pub fn add_total(&mut self, row: u64, amount: Kopecks) {
        self.are_above_their_rows |= self.rows == 0;
        self.stated.push((row, amount, self.sum));
    }

    /// Whether this is the sum of the rows so far, of which there are several.
    pub fn is_sum_so_far(&self, amount: Kopecks) -> bool {
        self.rows > 1 && self.sum == amount.0.into()
    }

    /// A total may be of the rows since any earlier total, or since the start. Where the first stands above every row,
    /// it may be of the rows down to the next total, or of them all.
    pub fn wrong(&self) -> Vec<WrongTotal> {
        let (mut earlier, mut previous, mut wrong) = (HashSet::from([0]), 0, Vec::new());
        for (place, &(row, stated, above)) in self.stated.iter().enumerate() {
            let (amount, next) = (i128::from(stated.0), self.stated.get(place + 1).map_or(self.sum, |next| next.2));
            let is_of_rows_below = self.are_above_their_rows && [next - above, self.sum].contains(&amount);
            if !earlier.contains(&(above - amount)) && !is_of_rows_below {
                let is_last = place + 1 == self.stated.len();
                let sum = if is_last || above == previous { self.sum } else { above - previous };
                wrong.push(WrongTotal { row, stated, sum: Kopecks(sum.try_into().unwrap_or(i64::MAX)) });
            }
            earlier.insert(above);
            previous = above;
        }
        wrong
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_must_be_that_of_some_run_of_rows() {
        // `=` marks a total.
        for (table, wrong_rows) in [
            ("1 2 =3", vec![]),
            ("1 2 =4", vec![3]),
            ("1 2 =3 10 =10 =13", vec![]),
            ("1 2 =3 10 =13", vec![]),
            ("1 2 =10 10 =13", vec![3]),
            ("=13 =3 1 2 =10 10", vec![]),
            ("=14 1 2 10", vec![1]),
        ] {
            let mut totals = Totals::default();
            for (row, cell) in (1..).zip(table.split(' ')) {
                let amount = Kopecks(cell.trim_start_matches('=').parse().unwrap());
                if cell.starts_with('=') { totals.add_total(row, amount) } else { totals.add_row(amount) }
            }
            assert_eq!(totals.wrong().iter().map(|wrong| wrong.row).collect::<Vec<_>>(), wrong_rows, "{table}");
        }
    }
}
