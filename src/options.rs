//! Options that several commands share.

use std::str::FromStr;

use anyhow::{Context as _, Result, anyhow};
use clap::Args;
use uuid::Uuid;
use wallet_domain::{Account, BadAccount, BadTime, Day, Timestamp};
use wallet_ingest::{Topic, TopicNames, wire::Reader};
use wallet_journal::{self as journal, store::Tx};

#[derive(Args)]
pub struct CurrencyOption {
    /// The ruble's id in the platform's catalogue: all money must then carry it, and needs no snapshot
    #[arg(long, value_name = "GUID", env = "WALLET_CURRENCY_ID")]
    currency_id: Option<Uuid>,
}

impl CurrencyOption {
    pub fn reader(&self) -> Reader {
        Reader { currency_id: self.currency_id }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Topic names")]
pub struct TopicOptions {
    #[arg(long, value_name = "NAME", env = "WALLET_COMMISSIONS_TOPIC", default_value = Topic::Commissions.name())]
    commissions_topic: String,
    #[arg(long, value_name = "NAME", env = "WALLET_PAYOUTS_TOPIC", default_value = Topic::Payouts.name())]
    payouts_topic: String,
    #[arg(long, value_name = "NAME", env = "WALLET_REFERRALS_TOPIC", default_value = Topic::Referrals.name())]
    referrals_topic: String,
    #[arg(long, value_name = "NAME", env = "WALLET_ADJUSTMENTS_TOPIC", default_value = Topic::Adjustments.name())]
    adjustments_topic: String,
}

impl TopicOptions {
    pub fn names(&self) -> TopicNames {
        let names = [&self.commissions_topic, &self.payouts_topic, &self.referrals_topic, &self.adjustments_topic];
        TopicNames(names.map(|name| name.as_str().into()))
    }

    pub fn parse(&self, name: Option<&str>) -> Result<Option<Topic>> {
        name.map(|name| self.names().parse(name).map_err(|cause| anyhow!(cause))).transpose()
    }
}

/// A time, or a date as the end of that day in Moscow.
pub fn end_of(text: &str) -> Result<Timestamp, BadTime> {
    Timestamp::parse_or_day(text, Day::end)
}

/// A time, or a date as the start of that day in Moscow.
pub fn start_of(text: &str) -> Result<Timestamp, BadTime> {
    Timestamp::parse_or_day(text, Day::start)
}

/// How much of the journal was there to be seen.
#[derive(Clone, Copy)]
pub enum KnownAt {
    Position(i64),
    Time(Timestamp),
}

impl FromStr for KnownAt {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        match text.parse() {
            Ok(position @ 0..) => Ok(Self::Position(position)),
            _ => end_of(text).map(Self::Time),
        }
    }
}

impl KnownAt {
    pub async fn position(self, tx: &mut Tx) -> Result<i64> {
        match self {
            Self::Position(position) => Ok(position),
            Self::Time(time) => Ok(journal::position_before(tx, time).await?),
        }
    }
}

/// `KIND:HOLDER`, `KIND` alone for the system's two, or the account's id.
#[derive(Clone, Copy)]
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
    pub async fn resolve(self, tx: &mut Tx) -> Result<Account> {
        match self {
            Self::Named(account) => Ok(account),
            Self::Id(id) => wallet_projections::account_by_id(tx, id)
                .await?
                .with_context(|| format!("no account has the id {id}; a holder's account is named KIND:HOLDER")),
        }
    }
}

/// Whoever is logged in, where no actor is named.
pub fn actor(named: Option<String>) -> Result<String> {
    named.map_or_else(|| whoami::username().context("cannot tell who you are; give --actor"), Ok)
}
