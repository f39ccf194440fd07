use anyhow::Result;
use kernel_cli::topics::TopicsOptions;
use rewards_consumers::worker::topics;

use crate::{context::Context, kafka_options::KafkaOptions};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: TopicsOptions,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(Args { options, kafka }: Args, context: &mut Context) -> Result<()> {
    let connection = || Ok(kafka.broker.connection()?.with_large_messages());
    options.run(&topics::needs(kafka.topic_prefix.as_deref().unwrap_or_default()), connection, &mut context.out).await
}
