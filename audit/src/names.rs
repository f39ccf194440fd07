//! How people name an account, a period, and a moment in the journal.

use std::str::FromStr;

use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Account, BadAccount, BadTime, Day, Timestamp};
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
            return Err(Error::Input(format!("the period ends on {to}, before it starts on {from}")));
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

impl std::fmt::Display for Period {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let day = |day: Option<Day>, open: &str| day.map_or(open.into(), |day| day.to_string());
        write!(f, "from {} to {}", day(self.from, "the start"), day(self.to, "the end"))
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

/// `KIND:HOLDER`, `KIND` alone for the system's two, or the account's id.
#[derive(Clone, Copy, Debug)]
pub enum AccountName {
    Named(Account),
    Id(Uuid),
}

impl FromStr for AccountName {
    type Err = BadAccount;

    fn from_str(text: &str) -> Result<Self, BadAccount> {
        text.parse().map(Self::Id).or_else(|_| text.parse().map(Self::Named))
    }
}

impl AccountName {
    /// An account that is named need not be open yet.
    pub async fn resolve(self, tx: &mut ReadTx) -> Result<Account> {
        match self {
            Self::Named(account) => Ok(account),
            Self::Id(id) => wallet_projections::account_by_id(tx, id).await?.ok_or_else(|| {
                Error::NotFound(format!("no account has the id {id}; a holder's account is named KIND:HOLDER"))
            }),
        }
    }

    /// A mistyped holder must not pass for one with nothing to show.
    pub async fn resolve_open(self, tx: &mut ReadTx) -> Result<Account> {
        let account = self.resolve(tx).await?;
        let open = wallet_projections::account_by_id(tx, account.id()).await?;
        open.ok_or_else(|| Error::NotFound(format!("the account {account} has no entries")))
    }
}
