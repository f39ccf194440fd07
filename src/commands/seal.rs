use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wallet_audit::seal::Seal;
use wallet_domain::{ActionKind, Attribution, Day};

use crate::{context::Context, options::ActorOption, saved_file::SavedFile};

#[derive(clap::Args)]
pub struct Args {
    /// The last day of the period, in Moscow
    #[arg(long, value_name = "DAY")]
    to: Day,
    /// Its first day [default: the start]
    #[arg(long, value_name = "DAY")]
    from: Option<Day>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    actor: ActorOption,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let file = args.out.as_deref().map(new_file).transpose()?;
    let seal = make(context, (args.from, args.to), &args.actor.name()?, file).await?;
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

pub async fn make(
    context: &mut Context,
    (from, to): (Option<Day>, Day),
    actor: &str,
    file: Option<SavedFile>,
) -> Result<Seal> {
    let seal = Seal::make(&mut context.begin_read().await?, from, to).await?;
    let by = Attribution::new(actor, &seal.in_words()).map_err(anyhow::Error::msg)?;
    context.record_export(ActionKind::Seal, &by).await?;
    if let Some(mut file) = file {
        writeln!(file.writer(), "{}", serde_json::to_string_pretty(&seal)?)?;
        file.keep()?;
    }
    Ok(seal)
}

pub fn advice(seal: &Seal, path: &Path) -> String {
    format!(
        "Sealed at position {}. Keep {} where the database's administrators cannot change it.",
        seal.position,
        path.display()
    )
}
