use anyhow::Result;
use kernel_cli::{
    actor::Actor,
    offsets::{RewindOptions, places, print_moves},
};
use kernel_kafka::{Moved, Probe};
use kernel_store::Locked;
use rewards_messages::Topic;
use rewards_storage::audit;

use crate::{context::Context, kafka_options::KafkaOptions};

#[derive(clap::Args)]
pub struct Args {
    /// Only this topic: its full name, or a short one such as deal-completed
    #[arg(long, value_parser = Topic::find)]
    topic: Option<Topic>,
    #[command(flatten)]
    rewind: RewindOptions,
    #[command(flatten)]
    actor: Actor,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (kafka, actor) = (args.kafka.settings()?, args.actor.name()?);
    let topics = Topic::ALL.into_iter().filter(|topic| args.topic.is_none_or(|only| only == *topic));
    let rewind = args.rewind.of(topics.map(|topic| kafka.topic(topic.name())).collect());
    let record = async |tx: &mut Locked, moves: &[Moved]| {
        audit::record_rewind(tx, &places(moves), &actor, &args.rewind.reason).await
    };
    let probe = Probe::new(&kafka.connection, &kafka.group(Topic::DealCompleted))?;
    let moves = rewind.apply(&context.service().await?.db, &probe, record).await?;
    Ok(print_moves(&mut context.out, moves)?)
}
