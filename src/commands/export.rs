use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use crate::{context::Context, options::ActorOption, report::PeriodOptions, saved_file::SavedFile};

#[derive(clap::Args)]
pub struct Args {
    format: Format,
    #[command(flatten)]
    period: PeriodOptions,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    actor: ActorOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Plain-text accounting, with credits below zero
    Hledger,
}

pub async fn run(Args { format: Format::Hledger, period, out, actor }: Args, context: &mut Context) -> Result<()> {
    let period = period.period()?;
    let mut tx = context.begin_read().await?;
    let mut file = out.as_deref().map(SavedFile::create).transpose()?;
    context.record_export(&actor.exporting(period.title("the journal for hledger"))?).await?;
    wallet_audit::hledger::export(&mut tx, period, file.as_mut().map_or(context.out.raw(), SavedFile::writer)).await?;
    file.map_or(Ok(()), SavedFile::keep)
}
