use anyhow::Result;
use kernel_cli::kafka_options::BrokerOptions;
use rewards_consumers::worker::KafkaSettings;

#[derive(clap::Args)]
#[command(next_help_heading = "Kafka")]
pub struct KafkaOptions {
    #[command(flatten)]
    pub broker: BrokerOptions,
    /// Put this before each topic's name
    #[arg(long, value_name = "TEXT", env = "REWARDS_TOPIC_PREFIX")]
    pub topic_prefix: Option<String>,
}

impl KafkaOptions {
    pub fn settings(self) -> Result<KafkaSettings> {
        Ok(KafkaSettings {
            connection: self.broker.connection()?,
            topic_prefix: self.topic_prefix.unwrap_or_default(),
            group_prefix: self.broker.group_prefix.unwrap_or_default(),
        })
    }
}
