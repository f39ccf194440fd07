use anyhow::Result;
use kernel_kafka::{Moved, Rewind, Target};
use kernel_sheets::cells;
use kernel_store::{Access, Locked};
use serde_json::json;
use wallet_domain::{ActionKind, Timestamp};
use wallet_events::Topic;

use crate::{
    context::Context,
    kafka_options::KafkaOptions,
    options::{ActorOption, start_of},
    table::Table,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("from").required(true))]
pub struct Args {
    /// From the oldest message that Kafka still holds
    #[arg(long, group = "from")]
    from_start: bool,
    /// From this offset, in each partition or the one named
    #[arg(long, group = "from", value_name = "N")]
    from_offset: Option<i64>,
    /// From the messages produced at this time, or on this day in Moscow
    #[arg(long, group = "from", value_name = "TIME", value_parser = start_of)]
    from_time: Option<Timestamp>,
    /// Only this topic: its full name, or commissions, payouts, referrals or adjustments
    #[arg(long)]
    topic: Option<String>,
    /// Only this partition of it
    #[arg(long, value_name = "N", requires = "topic")]
    partition: Option<i32>,
    /// Also move forwards, past messages that were never read
    #[arg(long)]
    skip_unread: bool,
    /// Why, for the record
    #[arg(long, default_value = "rewound")]
    reason: String,
    #[command(flatten)]
    actor: ActorOption,
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (settings, only) = (args.kafka.settings()?, args.kafka.topics.parse(args.topic.as_deref())?);
    let topics = Topic::ALL.into_iter().filter(|topic| only.is_none_or(|only| only == *topic));
    let rewind = Rewind {
        topics: topics.map(|topic| settings.topics.of(topic).clone()).collect(),
        partition: args.partition,
        target: args.from_offset.map(Target::Offset).or(args.from_time.map(Target::Time)).unwrap_or(Target::Start),
        skip_unread: args.skip_unread,
    };
    let by = args.actor.because(&args.reason)?;
    let record = async |tx: &mut Locked, moves: &[Moved]| {
        let places: Vec<_> =
            moves.iter().map(|moved| format!("{} from offset {}", moved.partition, moved.to)).collect();
        wallet_posting::record(tx, ActionKind::Rewind, &by, Some(places.join("; "))).await
    };
    let moves = rewind.apply(&context.books(Access::Write).await?, &settings.probe()?, record).await?;
    let (out, mut table) =
        (&mut context.out, Table::new(&["Topic", "Partition", "Was at", "Reads from", "Going on although"]));
    for Moved { partition, from, to, fault } in moves {
        if out.json {
            let (topic, number) = (&*partition.topic, partition.number);
            out.json_line(&json!({"topic": topic, "partition": number, "from": from, "to": to, "overrides": fault}))?;
        } else {
            table.row(out, cells![&*partition.topic, i64::from(partition.number), from, to, fault])?;
        }
    }
    Ok(table.finish(out, "")?)
}
