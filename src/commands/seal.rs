use std::path::PathBuf;

use anyhow::{Result, bail};
use wallet_audit::seal::Seal;
use wallet_domain::{ActionKind, Day};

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
    if let Some(path) = args.out.as_ref().filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) {
        bail!("{} exists, and a seal is never written over", path.display());
    }
    let seal = Seal::make(&mut context.snapshot().await?, args.from, args.to).await?;
    let file = args.out.as_deref().map(SavedFile::create).transpose()?;
    let by = args.actor.because(&format!("seal to {} at position {}, hash {}", args.to, seal.position, seal.hash))?;
    context.record_export(ActionKind::Seal, &by).await?;
    let Some((path, mut file)) = args.out.zip(file) else { return Ok(context.out.json_line(&seal)?) };
    writeln!(file.writer(), "{}", serde_json::to_string_pretty(&seal)?)?;
    file.keep()?;
    let words = format!(
        "Sealed at position {}. Keep {} where the database's administrators cannot change it.",
        seal.position,
        path.display()
    );
    Ok(context.out.result(&seal, words)?)
}
