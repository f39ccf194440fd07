use std::path::PathBuf;

use anyhow::{Result, ensure};
use uuid::Uuid;
use wallet_audit::extract::{Extracted, Selection};

use crate::{
    context::Context,
    options::{ActorOption, ReaderOptions},
    output::{counted, note},
    report::PeriodOptions,
    saved_file::SavedFile,
};

#[derive(clap::Args)]
pub struct Args {
    /// Only this user's or company's facts and letters
    #[arg(long, value_name = "GUID", required_unless_present_any = ["from", "to"])]
    holder: Option<Uuid>,
    #[command(flatten)]
    period: PeriodOptions,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    actor: ActorOption,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let selection = Selection { holder: args.holder, period: args.period.period()? };
    let mut tx = context.begin_read().await?;
    let mut file = args.out.as_deref().map(SavedFile::create).transpose()?;
    let whose = args.holder.map(|holder| format!(" of {holder}")).unwrap_or_default();
    context.record_export(&args.actor.exporting(selection.period.title(format!("an extract{whose}")))?).await?;
    let out = file.as_mut().map_or(context.out.raw(), SavedFile::writer);
    let counts = selection.write(&mut tx, args.reading.reader(), out).await?;
    let Extracted { selected_facts, supporting_facts, manual_facts, open_letters } = counts;
    ensure!(
        selected_facts + open_letters > 0,
        selection.period.title(format!("the store has no fact or open letter{whose}"))
    );
    file.map(SavedFile::keep).transpose()?;
    let (facts, letters) = (counted(selected_facts, "fact"), counted(open_letters, "open letter"));
    note(format_args!(
        "Extracted {facts} and {letters}, with {} that they depend on.",
        counted(supporting_facts, "fact")
    ));
    if manual_facts > 0 {
        note(format_args!(
            "`wallet snapshot` replays its {}; `wallet ingest` does not.",
            counted(manual_facts, "manual fact")
        ));
    }
    if context.out.json && args.out.is_some() {
        context.out.json_line(&counts)?;
    }
    Ok(())
}
