pub mod list;
mod transfer;

use anyhow::Result;
use clap::Subcommand;

pub use self::list::Selection;
use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Subcommand)]
enum Action {
    /// Write a portable, verified copy of the ledger
    Export(transfer::ExportArgs),
    /// Bring an empty or older store up to a copy, with the same ids and hashes
    Import(transfer::ImportArgs),
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        None => list::run(args.selection, context).await,
        Some(Action::Export(args)) => transfer::export(args, context).await,
        Some(Action::Import(args)) => transfer::import(args, context).await,
    }
}
