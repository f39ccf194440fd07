//! Two sums for each month, as bars.

use kernel_values::{Kopecks, Phrase, Words, phrase};

use crate::Value;

const MONTHS_MAX: usize = 12;

pub struct Chart {
    pub(crate) legend: [Words; 2],
    /// Each amount has its length, in percent.
    pub(crate) rows: Vec<(Value, [(Kopecks, i128); 2])>,
}

pub fn month_name(number: i64) -> Phrase {
    phrase!("month-of-year", month = format!("m{}", number % 12 + 1), year = number / 12)
}

impl Chart {
    /// `months` go by their numbers, oldest first. The latest are drawn, and the rest added up. `link` gives the address of
    /// a month, or of that rest.
    pub fn new(
        legend: [Words; 2],
        months: impl DoubleEndedIterator<Item = (i64, [Kopecks; 2])>,
        link: impl Fn(Option<i64>) -> Option<String>,
    ) -> Self {
        let months: Vec<_> = months.rev().collect();
        let (shown, earlier) = months.split_at(months.len().min(MONTHS_MAX));
        let most = shown.iter().flat_map(|(_, sums)| sums).fold(1, |most, sum| sum.0.max(most));
        let bar = |sum: Kopecks| (sum, i128::from(sum.0.max(0)) * 100 / i128::from(most));
        let label = |name: Phrase, month| Value { link: link(month), ..name.into() };
        let mut rows: Vec<_> =
            shown.iter().map(|&(it, sums)| (label(month_name(it), Some(it)), sums.map(bar))).collect();
        let rest = |at: usize| Kopecks(earlier.iter().map(|(_, sums)| sums[at].0).fold(0, i64::saturating_add));
        rows.extend(earlier.first().map(|_| (label(phrase!("earlier"), None), [(rest(0), 0), (rest(1), 0)])));
        Self { legend, rows }
    }
}
