use anyhow::Result;
use kernel_cli::offsets::print_readings;
use rewards_storage::status::Status;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Lag is counted to where a worker last saw each partition end.")]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let Status { readings, unpublished, open_letters, .. } = Status::read(&mut context.snapshot().await?).await?;
    let (out, open_letters) = (&mut context.out, open_letters.values().sum::<i64>());
    out.needs_attention = open_letters > 0 || readings.need_attention();
    if out.json {
        let partitions = readings.partitions.iter().map(|(partition, it)| {
            json!({"topic": &*partition.topic, "partition": partition.number, "nextOffset": it.next, "lag": it.lag(), "fault": it.fault})
        });
        let (partitions, compacted) = (Vec::from_iter(partitions), &readings.compacted_topics);
        return Ok(out.json_line(&json!({
            "unpublished": unpublished, "openLetters": open_letters, "partitions": partitions, "compactedTopics": compacted,
        }))?);
    }
    out.line(format_args!("Unpublished events  {unpublished}"))?;
    out.line(format_args!("Open dead letters   {open_letters}"))?;
    Ok(print_readings(out, &readings)?)
}
