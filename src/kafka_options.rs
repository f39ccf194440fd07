//! How to reach Kafka, and what things are called there.

use anyhow::Result;
use clap::Args;
use kernel_cli::kafka_options::BrokerOptions;
use wallet_events::Topic;
use wallet_ingest::worker::KafkaSettings;

use crate::options::TopicOptions;

#[derive(Args)]
#[command(next_help_heading = "Kafka")]
pub struct KafkaOptions {
    #[command(flatten)]
    pub broker: BrokerOptions,
    #[arg(long, value_name = "NAME", env = "WALLET_COMMISSIONS_GROUP", default_value = Topic::Commissions.group())]
    commissions_group: String,
    #[arg(long, value_name = "NAME", env = "WALLET_PAYOUTS_GROUP", default_value = Topic::Payouts.group())]
    payouts_group: String,
    #[arg(long, value_name = "NAME", env = "WALLET_REFERRALS_GROUP", default_value = Topic::Referrals.group())]
    referrals_group: String,
    #[arg(long, value_name = "NAME", env = "WALLET_ADJUSTMENTS_GROUP", default_value = Topic::Resplits.group())]
    adjustments_group: String,
    #[arg(long, value_name = "NAME", env = "WALLET_COMPENSATIONS_GROUP", default_value = Topic::Compensations.group())]
    compensations_group: String,
    #[arg(long, value_name = "NAME", env = "WALLET_RETURNS_GROUP", default_value = Topic::Returns.group())]
    returns_group: String,
    #[command(flatten)]
    pub topics: TopicOptions,
}

impl KafkaOptions {
    pub fn settings(&self) -> Result<KafkaSettings> {
        let groups = [
            &self.commissions_group,
            &self.payouts_group,
            &self.referrals_group,
            &self.adjustments_group,
            &self.compensations_group,
            &self.returns_group,
        ];
        let groups = groups.map(|name| self.broker.group(name));
        Ok(KafkaSettings { connection: self.broker.connection()?, topics: self.topics.names(), groups })
    }
}
