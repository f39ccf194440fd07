use anyhow::Result;
use kernel_cli::offsets::{RewindOptions, places, print_moves};
use kernel_kafka::Moved;
use kernel_store::{Access, Locked};
use wallet_domain::ActionKind;
use wallet_events::Topic;

use crate::{context::Context, kafka_options::KafkaOptions, options::ActorOption};

#[derive(clap::Args)]
pub struct Args {
    /// Only this topic: its full name, or commissions, payouts, referrals, adjustments, compensations or returns
    #[arg(long)]
    topic: Option<String>,
    #[command(flatten)]
    rewind: RewindOptions,
    #[command(flatten)]
    actor: ActorOption,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (settings, only) = (args.kafka.settings()?, args.kafka.topics.parse(args.topic.as_deref())?);
    let topics = Topic::ALL.into_iter().filter(|topic| only.is_none_or(|only| only == *topic));
    let rewind = args.rewind.of(topics.map(|topic| settings.topics.of(topic).clone()).collect());
    let by = args.actor.because(&args.rewind.reason)?;
    let record = async |tx: &mut Locked, moves: &[Moved]| {
        wallet_posting::record(tx, ActionKind::Rewind, &by, Some(places(moves))).await
    };
    let moves = rewind.apply(&context.db(Access::Write).await?, &settings.probe()?, record).await?;
    Ok(print_moves(&mut context.out, moves)?)
}
