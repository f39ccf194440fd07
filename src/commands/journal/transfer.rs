use std::path::PathBuf;

use anyhow::{Context as _, Result};
use kernel_store::Access;
use kernel_values::Phrase;
use serde_json::json;
use wallet_posting::transfer::{self, Imported, Wanted};

use crate::{
    context::Context,
    input,
    options::ActorOption,
    output::{counted, note},
    progress,
    saved_file::SavedFile,
};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Leave out dead letters, offsets and the publisher's cursor
    #[arg(long)]
    facts_only: bool,
    #[command(flatten)]
    actor: ActorOption,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// What `wallet journal export` wrote; `-` is standard input. Without it, the stream of --event-store is read
    file: Option<PathBuf>,
    /// Read the stream only up to this position, as when what follows is not the wallet's
    #[arg(long, value_name = "POSITION", conflicts_with = "file", value_parser = clap::value_parser!(i64).range(1..))]
    up_to: Option<i64>,
    /// Keep the store's own dead letters, offsets and cursor
    #[arg(long)]
    facts_only: bool,
    /// Leave out the copy's log of actions, because it is damaged. The threshold for approvals goes with it
    #[arg(long, requires = "file")]
    skip_actions: bool,
}

pub async fn export(args: ExportArgs, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let mut file = args.out.as_deref().map(SavedFile::create).transpose()?;
    context.record_export(&args.actor.exporting(Phrase::verbatim("a copy of the ledger"))?).await?;
    let out = file.as_mut().map_or(context.out.raw(), SavedFile::writer);
    let head = transfer::export(&mut tx, !args.facts_only, out, &progress::facts("Exporting")).await?;
    file.map(SavedFile::keep).transpose()?;
    note(format_args!("Exported {}, ending in the hash {}.", counted(head.position, "fact"), head.hash));
    Ok(())
}

pub async fn import(args: ImportArgs, context: &mut Context) -> Result<()> {
    let imported = if let Some(file) = args.file {
        let (bar, copy) = (progress::bytes(input::size(&file)?), input::open(&file)?.bytes);
        let wanted = Wanted { state: !args.facts_only, actions: !args.skip_actions };
        transfer::import(&context.db(Access::Write).await?, bar.wrap_read(copy), wanted).await?
    } else {
        let mut stream = context.mirror.stream()?.context("name a file to import, or give --event-store")?;
        let db = context.db(Access::Write).await?;
        let imported = transfer::import_stream(&db, &mut stream, args.up_to, &progress::facts("Importing")).await?;
        note("The stream holds no dead letters, actions, offsets or publisher's cursor.");
        note("Workers will read the topics again, which makes the letters anew. Dismissals must be repeated by hand.");
        note("If approvals were required, run `wallet approvals require` again.");
        imported
    };
    let Imported { facts, head, with_state } = imported;
    if facts > 0 && !with_state {
        note("Workers will tell holders of these facts, unless they are given --notify-from.");
    }
    let json =
        json!({"imported": facts, "position": head.position, "hash": head.hash.to_string(), "withState": with_state});
    let state = if with_state { ", with the dead letters, offsets and publisher's cursor" } else { "" };
    let words = format!(
        "Imported {}{state}. The journal ends at position {}, in {}.",
        counted(facts, "fact"),
        head.position,
        head.hash
    );
    Ok(context.out.result(&json, words)?)
}
