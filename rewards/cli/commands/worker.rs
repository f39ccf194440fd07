use anyhow::Result;
use kernel_cli::service;
use rewards_consumers::worker::Worker;

use crate::{context::Context, kafka_options::KafkaOptions, mapping_option::MappingOption};

#[derive(clap::Args)]
pub struct Args {
    /// Serve /health/live, /health/ready, /health/startup and /metrics here, such as 0.0.0.0:9090
    #[arg(long, value_name = "ADDR", env = "REWARDS_WORKER_LISTEN")]
    listen: Option<String>,
    #[command(flatten)]
    reading: MappingOption,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (store_url, currency_id, kafka) = (context.store_url.clone(), context.currency_id, args.kafka.settings()?);
    let work = async |health, stop, exports_spans| {
        Worker { store_url, currency_id, mappings: args.reading.mapping, kafka, exports_spans }.run(health, stop).await
    };
    service::work(args.listen.as_deref(), work).await
}
