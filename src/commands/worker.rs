use std::time::Duration;

use anyhow::Result;
use wallet_domain::Timestamp;
use wallet_ingest::worker::{Publishing, Worker};

use crate::{
    context::Context,
    kafka_options::KafkaOptions,
    options::{NotificationsOption, ReaderOptions, start_of},
    service,
};

#[derive(clap::Args)]
pub struct Args {
    /// Serve /health/live, /health/ready, /health/startup and /metrics here, such as 0.0.0.0:9090
    #[arg(long, value_name = "ADDR", env = "WALLET_WORKER_LISTEN")]
    listen: Option<String>,
    /// How long a letter may wait for its credit before it is raised; 0 raises it at once
    #[arg(long, value_name = "SECONDS", env = "WALLET_WAIT_GRACE", default_value_t = 60)]
    wait_grace: u32,
    /// Rehearse: publish and mirror nothing, and read in groups of its own (`rehearsal-` follows any --group-prefix)
    #[arg(long, env = "WALLET_NO_PUBLISH", value_parser = clap::builder::BoolishValueParser::new())]
    no_publish: bool,
    /// Tell holders nothing of facts that occurred before this time, or before this day in Moscow
    #[arg(long, value_name = "TIME", env = "WALLET_NOTIFY_FROM", value_parser = start_of)]
    notify_from: Option<Timestamp>,
    #[command(flatten)]
    notifications: NotificationsOption,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(mut args: Args, context: &mut Context) -> Result<()> {
    // In the real groups, a rehearsal would take partitions away from the real workers.
    if args.no_publish {
        args.kafka.broker.group_prefix.get_or_insert_default().push_str("rehearsal-");
    }
    // A rehearsal's facts would spoil the real stream for good.
    let mirror = context.mirror.stream()?.filter(|_| !args.no_publish);
    let kafka = args.kafka.settings()?;
    let publishing = Publishing { topic: args.notifications.notifications_topic, notify_from: args.notify_from };
    let work = async |health, stop, exports_spans| {
        let worker = Worker {
            store_url: context.store_url.clone(),
            kafka,
            reader: args.reading.reader(),
            grace: Duration::from_secs(args.wait_grace.into()),
            publishing: (!args.no_publish).then_some(publishing),
            exports_spans,
        };
        worker.run(mirror, health, stop).await
    };
    service::work(args.listen.as_deref(), work).await
}
