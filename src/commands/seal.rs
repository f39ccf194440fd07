use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use wallet_audit::seal::Seal;
use wallet_domain::Day;
use wallet_posting::periods;

use crate::{context::Context, options::ActorOption, saved_file::SavedFile};

#[derive(clap::Args)]
pub struct Args {
    /// The last day of the period, in Moscow
    #[arg(long, value_name = "DAY")]
    to: Day,
    /// Its first day [default: the start]
    #[arg(long, value_name = "DAY")]
    from: Option<Day>,
    /// Give the seal of the close to that day, as the journal was then
    #[arg(long, conflicts_with = "from")]
    of_close: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    actor: ActorOption,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let file = args.out.as_deref().map(new_file).transpose()?;
    let mut tx = context.begin_read().await?;
    let seal = if args.of_close {
        let close = periods::closes(&mut tx).await?.into_iter().rfind(|close| close.to == args.to);
        Seal::of_close(&mut tx, &close.with_context(|| format!("no period was closed to {}", args.to))?).await?
    } else {
        Seal::make(&mut tx, args.from, args.to).await?
    };
    drop(tx);
    keep(context, &seal, &args.actor.name()?, file).await?;
    match args.out {
        Some(path) => Ok(context.out.result(&seal, advice(&seal, &path))?),
        None => Ok(context.out.json_line(&seal)?),
    }
}

pub fn new_file(path: &Path) -> Result<SavedFile> {
    ensure!(
        !path.metadata().is_ok_and(|file| file.len() > 0),
        "{} exists, and a seal is never written over",
        path.display()
    );
    SavedFile::create(path)
}

pub async fn keep(context: &mut Context, seal: &Seal, actor: &str, file: Option<SavedFile>) -> Result<()> {
    context.record_export(&seal.export(actor)?).await?;
    if let Some(mut file) = file {
        writeln!(file.writer(), "{}", serde_json::to_string_pretty(seal)?)?;
        file.keep()?;
    }
    Ok(())
}

pub fn advice(seal: &Seal, path: &Path) -> String {
    format!(
        "Sealed at position {}. Keep {} where the database's administrators cannot change it.",
        seal.position,
        path.display()
    )
}
