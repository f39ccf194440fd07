use std::ops::RangeInclusive;

use crate::Day;

names! {
    /// Which of a share's days counts: that of its deal, of the developer's money, or of its payment.
    DatedBy { Completed = "Completed", Received = "Received", Paid = "Paid" }
}

/// Days in Moscow, both included. An end that is not given is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dates {
    pub by: DatedBy,
    pub first: Option<Day>,
    pub last: Option<Day>,
}

impl Dates {
    pub const ANY: Self = Self { by: DatedBy::Completed, first: None, last: None };

    pub fn new(by: Option<DatedBy>, first: Option<Day>, last: Option<Day>) -> Self {
        Self { by: by.unwrap_or(DatedBy::Completed), first, last }
    }

    /// The numbers of its whole months, and the days that are left at its ends. Month 0 stands for no day at all.
    pub fn in_months(self) -> (Option<RangeInclusive<i64>>, Vec<Self>) {
        let from = self.first.map_or(i64::from(self.last.is_some()), |day| day.days_back(1).month_number() + 1);
        let to = self.last.map_or(i64::MAX, |day| day.next().month_number() - 1);
        if from > to {
            return (None, vec![self]);
        }
        let before = self.first.filter(|day| day.month_number() < from).and(Day::month(from - 1));
        let after = self.last.filter(|day| day.month_number() > to).and_then(|_| Day::month(to + 1));
        let before = before.map(|(_, last)| Self { last: Some(last), ..self });
        let after = after.map(|(first, _)| Self { first: Some(first), ..self });
        (Some(from..=to), before.into_iter().chain(after).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_whole_months_and_their_ends() {
        const JANUARY: i64 = 2026 * 12;
        for (first, last, months, ends) in [
            ("", "", Some(0..=i64::MAX), ""),
            ("2026-01-01", "2026-02-28", Some(JANUARY..=JANUARY + 1), ""),
            ("2026-01-02", "2026-02-27", None, "2026-01-02 2026-02-27"),
            ("2025-12-31", "2026-02-01", Some(JANUARY..=JANUARY), "2025-12-31 2025-12-31 2026-02-01 2026-02-01"),
            ("", "2026-02-10", Some(1..=JANUARY), "2026-02-01 2026-02-10"),
            ("2025-12-10", "", Some(JANUARY..=i64::MAX), "2025-12-10 2025-12-31"),
        ] {
            let (whole, left) = Dates::new(None, first.parse().ok(), last.parse().ok()).in_months();
            let left: Vec<_> =
                left.iter().flat_map(|it| [it.first, it.last]).map(|it| it.unwrap().to_string()).collect();
            assert_eq!((whole, &*left.join(" ")), (months, ends), "{first} {last}");
        }
    }
}
