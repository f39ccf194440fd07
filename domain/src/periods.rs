//! Finance closes the books up to a day, and that period's figures then never change.

use kernel_values::{Phrase, phrase};

use crate::{Code, Day, Refusal, Timestamp};

/// The last day that is closed, if any is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Closed(pub Option<Day>);

impl Closed {
    /// The first open day, if the time is before it. An event is booked there, and is never refused for being late.
    pub fn booking_day(self, occurred_at: Timestamp) -> Option<Day> {
        self.0.filter(|last| occurred_at.day() <= *last).map(Day::next)
    }

    /// The time, or else the start of the first open day.
    pub fn or_first_open(self, time: Timestamp) -> Timestamp {
        self.booking_day(time).map_or(time, Day::start)
    }

    /// A person chooses a date, so theirs must be an open one.
    pub fn admits(self, time: Timestamp) -> Result<(), Refusal> {
        let refusal = |day| phrase!("is-in-closed-period", day2 = time.day(), day);
        self.booking_day(time).map_or(Ok(()), |day| Err(Code::PeriodClosed.because(refusal(day))))
    }

    pub fn may_move_to(self, day: Day, now: Timestamp) -> Result<(), Phrase> {
        match self.0 {
            _ if day >= now.day() => Err(phrase!("has-not-ended-in-moscow", day)),
            Some(last) if last >= day => Err(phrase!("books-are-already-closed-to", last)),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_dated_into_a_closed_period_is_booked_on_the_first_open_day() {
        let march = Closed("31.03.2026".parse().ok());
        for (closed, time, booked) in [
            (march, "2026-01-15T12:00:00+03:00", Some("2026-04-01")),
            (march, "2026-03-31T23:59:59.999999+03:00", Some("2026-04-01")),
            (march, "2026-03-31T21:00:00Z", None),
            (Closed(None), "2026-01-15T12:00:00+03:00", None),
        ] {
            let time = time.parse().unwrap();
            assert_eq!(closed.booking_day(time).map(|day| day.to_string()).as_deref(), booked);
            assert_eq!(closed.admits(time).is_ok(), booked.is_none());
        }
    }

    #[test]
    fn a_close_moves_forwards_to_a_day_that_has_ended() {
        let (march, now) = (Closed("31.03.2026".parse().ok()), "2026-05-01T00:00:00+03:00".parse().unwrap());
        let days = ["30.03.2026", "31.03.2026", "01.04.2026", "30.04.2026", "01.05.2026"];
        assert_eq!(
            days.map(|day| march.may_move_to(day.parse().unwrap(), now).is_ok()),
            [false, false, true, true, false]
        );
    }
}
