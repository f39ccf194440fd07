//! Options that several commands share.

use anyhow::{Result, anyhow};
use clap::Args;
use kernel_cli::actor::Actor;
use kernel_messages::Mappings;
use kernel_sheets::act::{PLATFORM_NAME, Party};
use kernel_values::Phrase;
use uuid::Uuid;
use wallet_domain::{Attribution, BadTime, Day, Person, Timestamp, rules::Currency};
use wallet_events::{Topic, TopicNames};
use wallet_posting::{Export, Reader};

/// How messages are read.
#[derive(Args)]
pub struct ReaderOptions {
    /// The ruble's id in the platform's catalogue: all money must then carry it, and needs no snapshot
    #[arg(long, value_name = "GUID", env = "WALLET_CURRENCY_ID")]
    currency_id: Option<Uuid>,
    /// A TOML file that says how the producer's messages differ from the contract
    #[arg(long, value_name = "FILE", env = "WALLET_MAPPING", value_parser = Mappings::<Topic>::read)]
    mapping: Option<&'static Mappings<Topic>>,
}

impl ReaderOptions {
    pub fn reader(&self) -> Reader {
        Reader { currency: Currency { id: self.currency_id }, mappings: self.mapping }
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
    #[arg(long, value_name = "NAME", env = "WALLET_ADJUSTMENTS_TOPIC", default_value = Topic::Resplits.name())]
    adjustments_topic: String,
    #[arg(long, value_name = "NAME", env = "WALLET_COMPENSATIONS_TOPIC", default_value = Topic::Compensations.name())]
    compensations_topic: String,
    #[arg(long, value_name = "NAME", env = "WALLET_RETURNS_TOPIC", default_value = Topic::Returns.name())]
    returns_topic: String,
}

#[derive(Args)]
pub struct NotificationsOption {
    #[arg(long, value_name = "NAME", env = "WALLET_NOTIFICATIONS_TOPIC", default_value = wallet_events::NOTIFICATIONS_TOPIC)]
    pub notifications_topic: String,
}

impl TopicOptions {
    pub fn names(&self) -> TopicNames {
        let names = [
            &self.commissions_topic,
            &self.payouts_topic,
            &self.referrals_topic,
            &self.adjustments_topic,
            &self.compensations_topic,
            &self.returns_topic,
        ];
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

#[derive(Args, Default)]
pub struct CompanyOptions {
    /// The platform's legal name, for acts [default: «Платформа PIN»]
    #[arg(long, value_name = "NAME", env = "WALLET_COMPANY_NAME")]
    company_name: Option<String>,
    /// Its ИНН [default: a blank to fill in]
    #[arg(long, value_name = "DIGITS", env = "WALLET_COMPANY_INN")]
    company_inn: Option<String>,
}

impl From<CompanyOptions> for Party {
    fn from(CompanyOptions { company_name, company_inn }: CompanyOptions) -> Self {
        Self { name: company_name.unwrap_or(PLATFORM_NAME.into()), inn: company_inn }
    }
}

#[derive(Args, Default)]
pub struct ActorOption {
    #[command(flatten)]
    actor: Actor,
}

impl ActorOption {
    pub fn name(&self) -> Result<String> {
        self.actor.name()
    }

    pub fn operator(&self) -> Result<Person> {
        Ok(Person { name: self.name()?, permissions: None })
    }

    pub fn exporting(&self, what: impl Into<Phrase>) -> Result<Export> {
        Ok(Export::new(&self.name()?, what)?)
    }

    pub fn because(&self, reason: &str) -> Result<Attribution> {
        Ok(self.operator()?.because(reason)?)
    }
}
