use anyhow::Result;
use kernel_cli::output::counted;
use rewards_service::verify::{Fault, Verification};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let Verification { checked, fault_count, faults } = Verification::of(&mut context.begin_read().await?).await?;
    let out = &mut context.out;
    out.needs_attention = fault_count > 0;
    if out.json {
        return Ok(out.json_line(
            &json!({"ok": fault_count == 0, "checked": checked, "faultCount": fault_count, "faults": faults}),
        )?);
    }
    faults.iter().try_for_each(|Fault { entity, id, fault }| out.line(format_args!("{entity} {id}: {fault}")))?;
    let counts: Vec<_> = checked.iter().map(|(table, count)| format!("{}: {count}", table.replace('_', " "))).collect();
    let verdict =
        if fault_count == 0 { "All is in order".into() } else { format!("Found {}", counted(fault_count, "fault")) };
    Ok(out.line(format_args!("{verdict}. Checked {}.", counts.join(", ")))?)
}
