use anyhow::Result;
use kernel_cli::{offsets::print_readings, table::Table};
use kernel_values::cells;
use rewards_domain::net::LostStep;
use rewards_storage::status::Status;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Lag is counted to where a worker last saw each partition end.")]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let Status { readings, unpublished, open_letters, lost_steps, .. } =
        Status::read(&mut context.begin_read().await?).await?;
    let (out, open_letters) = (&mut context.out, open_letters.values().sum::<i64>());
    out.needs_attention = open_letters > 0 || !lost_steps.is_empty() || readings.need_attention();
    if out.json {
        let partitions = readings.partitions.iter().map(|(partition, it)| {
            json!({"topic": &*partition.topic, "partition": partition.number, "nextOffset": it.next, "lag": it.lag(), "fault": it.fault})
        });
        let (partitions, compacted) = (Vec::from_iter(partitions), &readings.compacted_topics);
        return Ok(out.json_line(&json!({
            "unpublished": unpublished, "openLetters": open_letters, "partitions": partitions, "compactedTopics": compacted,
            "lostSteps": lost_steps,
        }))?);
    }
    out.line(format_args!("Unpublished events  {unpublished}"))?;
    out.line(format_args!("Open dead letters   {open_letters}"))?;
    out.line(format_args!("Lost steps          {}", lost_steps.len()))?;
    print_readings(out, &readings)?;
    if !lost_steps.is_empty() {
        out.line("")?;
        out.line("The wallet has these, and rewards has no record of them. Enter them again, in this order.")?;
        let mut table = Table::new(&[
            "Occurred (Moscow)",
            "Operation",
            "Source id",
            "Accrual or referral",
            "Account",
            "Holder",
            "Change, ₽",
        ]);
        for LostStep { key, holder, share_id, change, occurred_at, .. } in lost_steps {
            table.row(
                out,
                cells![occurred_at, key.kind.name(), key.source_id, share_id, holder.kind.name(), holder.id, change],
            )?;
        }
        table.finish(out, "")?;
    }
    Ok(())
}
