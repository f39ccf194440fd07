//! Showing how far the topics are read, and making the workers read from elsewhere.

use std::{io, sync::Arc};

use kernel_kafka::{Moved, Rewind, Target};
use kernel_store::offsets::Readings;
use kernel_values::{Cell, Day, Lang, Timestamp, cells};
use serde_json::json;

use crate::{output::Output, table::Table};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("from").required(true))]
pub struct RewindOptions {
    /// From the oldest message that Kafka still holds
    #[arg(long, group = "from")]
    from_start: bool,
    /// From this offset, in each partition or the one named
    #[arg(long, group = "from", value_name = "N")]
    from_offset: Option<i64>,
    /// From the messages produced at this time, or on this day in Moscow
    #[arg(long, group = "from", value_name = "TIME", value_parser = |text: &str| Timestamp::parse_or_day(text, Day::start))]
    from_time: Option<Timestamp>,
    /// Only this partition of the topic
    #[arg(long, value_name = "N", requires = "topic")]
    partition: Option<i32>,
    /// Also move forwards, past messages that were never read
    #[arg(long)]
    skip_unread: bool,
    /// Why, for the record
    #[arg(long, default_value = "rewound")]
    pub reason: String,
}

impl RewindOptions {
    pub fn of(&self, topics: Vec<Arc<str>>) -> Rewind {
        let target = self.from_offset.map(Target::Offset).or(self.from_time.map(Target::Time)).unwrap_or(Target::Start);
        Rewind { topics, partition: self.partition, target, skip_unread: self.skip_unread }
    }
}

/// For the record.
pub fn places(moves: &[Moved]) -> String {
    moves.iter().map(|moved| format!("{} from offset {}", moved.partition, moved.to)).collect::<Vec<_>>().join("; ")
}

pub fn print_moves(out: &mut Output, moves: Vec<Moved>) -> io::Result<()> {
    let mut table = Table::new(&["Topic", "Partition", "Was at", "Reads from", "Going on although"]);
    for Moved { partition, from, to, fault } in moves {
        let (topic, number) = (&*partition.topic, partition.number);
        if out.json {
            out.json_line(&json!({"topic": topic, "partition": number, "from": from, "to": to, "overrides": fault}))?;
        } else {
            table.row(out, cells![topic, i64::from(number), from, to, fault])?;
        }
    }
    table.finish(out, "")
}

pub fn print_readings(out: &mut Output, readings: &Readings) -> io::Result<()> {
    for topic in &readings.compacted_topics {
        out.line(format_args!(
            "{topic} is compacted, and may lose messages unread: set its cleanup.policy to delete."
        ))?;
    }
    out.line("")?;
    let mut table = Table::new(&["Topic", "Partition", "Next offset", "Lag", "Stopped because"]);
    for (partition, reading) in &readings.partitions {
        let (topic, number) = (&*partition.topic, i64::from(partition.number));
        table.row(out, cells![topic, number, reading.next, reading.lag(), reading.fault.as_deref()])?;
    }
    table.finish(out, "No worker has read from Kafka into this store.")?;
    if let Some(seen) = readings.ends_seen_at.filter(|_| readings.ends_are_stale()) {
        let seen = Cell::Time(seen).shown(Lang::En);
        out.line(format_args!("No worker has reported since {seen} Moscow time, so the lag may be larger."))?;
    }
    Ok(())
}
