//! How people name a period, and a moment in the journal.

use std::str::FromStr;

use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, phrase, words};
use wallet_domain::{BadTime, Day, Timestamp};
use wallet_journal as journal;

use crate::{Error, Result};

/// Whole days in Moscow, both ends included. An end that is not given is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    from: Option<Day>,
    to: Option<Day>,
    micros: (i64, i64),
}

impl Period {
    pub fn new(from: Option<Day>, to: Option<Day>) -> Result<Self> {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
            return Err(Error::Input(phrase!("period-ends-on-before-it-starts", to, from)));
        }
        let micros = (from.map_or(i64::MIN, |day| day.start().micros()), to.map_or(i64::MAX, |day| day.end().micros()));
        Ok(Self { from, to, micros })
    }

    pub fn days(self) -> (Option<Day>, Option<Day>) {
        (self.from, self.to)
    }

    /// The first microsecond in it, and the first after it.
    pub(crate) fn micros(self) -> (i64, i64) {
        self.micros
    }

    pub fn starts_after(self, time: Timestamp) -> bool {
        time.micros() < self.micros.0
    }

    pub fn ends_after(self, time: Timestamp) -> bool {
        time.micros() < self.micros.1
    }

    pub fn contains(self, time: Timestamp) -> bool {
        !self.starts_after(time) && self.ends_after(time)
    }
}

impl Period {
    /// What a report of it is called.
    pub fn title(self, report: impl Into<Cell>) -> Phrase {
        let from = self.from.map_or(words!("start").into(), Cell::from);
        let to = self.to.map_or(words!("end").into(), Cell::from);
        phrase!("report-of-period", report = report.into(), from, to)
    }
}

/// How much of the journal was there to be seen.
#[derive(Clone, Copy, Debug)]
pub enum KnownAt {
    Position(i64),
    Time(Timestamp),
}

impl FromStr for KnownAt {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        match text.parse() {
            Ok(position @ 0..) => Ok(Self::Position(position)),
            _ => Timestamp::parse_or_day(text, Day::end).map(Self::Time),
        }
    }
}

impl KnownAt {
    /// The last position that counts: the head's, if nothing is said.
    pub async fn position(known_at: Option<Self>, tx: &mut ReadTx) -> Result<i64> {
        let head = journal::stated_head(tx).await?.position;
        match known_at {
            None => Ok(head),
            Some(Self::Position(position)) => Ok(position.min(head)),
            Some(Self::Time(time)) => Ok(journal::position_before(tx, time).await?),
        }
    }
}
