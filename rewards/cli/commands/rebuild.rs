use anyhow::Result;
use kernel_cli::output::counted;
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let corrected = rewards_service::statistics::rebuild(&context.existing_service().await?.db).await?;
    let words = format_args!(
        "Folded the totals and the agents' statistics again, which corrected the statistics of {}.",
        counted(corrected, "agent")
    );
    Ok(context.out.result(&json!({"corrected": corrected}), words)?)
}
