use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context as _, Result};
use kernel_store::{Access, offsets::Readings};
use kernel_values::phrase;
use wallet_audit::reconcile::{BalanceCheck, BalancesFile};

use super::Args;
use crate::{context::Context, input, output::note};

const WAIT_FOR_WORKERS_SECONDS: u64 = 60;

#[derive(clap::Args)]
#[group(id = "of_balances")]
#[command(next_help_heading = "Against rewards")]
pub struct Options {
    /// Compare every account with `rewards balances --json`, or a table of the same columns; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "bank", "events", "from", "to", "id_column", "amount_column"])]
    pub balances: Option<PathBuf>,
    /// How long events may still be on their way [default: 60 if a worker is running, or else 0]
    #[arg(long, value_name = "SECONDS", requires = "balances")]
    wait: Option<u64>,
}

pub async fn run(path: &Path, args: Args, context: &mut Context) -> Result<()> {
    let name = path.display();
    let file =
        BalancesFile::read(&input::read_table(path)?, &args.sheet.options()).with_context(|| name.to_string())?;
    input::tell_of(&name, &file.reading);
    let (db, mut check, started) = (context.db(Access::Read).await?, BalanceCheck::new(file), Instant::now());
    let readings = Readings::load(&mut db.begin_read().await?).await?;
    let has_worker = readings.ends_seen_at.is_some() && !readings.ends_are_stale();
    let patience =
        Duration::from_secs(args.balances.wait.unwrap_or(if has_worker { WAIT_FOR_WORKERS_SECONDS } else { 0 }));
    let mut agrees = check.catch_up(&mut db.begin_read().await?).await?;
    while !agrees && started.elapsed() < patience {
        tokio::time::sleep(Duration::from_millis(250)).await;
        agrees = check.catch_up(&mut db.begin_read().await?).await?;
    }
    context.out.needs_attention = !agrees;
    if !agrees {
        note("To find the operations: rewards events --wallet | wallet reconcile --events -");
    }
    let mut tx = db.begin_read().await?;
    args.report
        .write(context, phrase!("reconciliation-with", name = name.to_string()), async |sink| {
            check.write(&mut tx, sink).await
        })
        .await
}
