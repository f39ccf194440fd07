mod change;
mod read;
mod selection;

use anyhow::Result;
use clap::Subcommand;
use wallet_domain::letter::State;
use wallet_operations::LetterAction;
use wallet_posting::{Reader, letters::LetterFilter};

use self::selection::{Filters, Selection};
use crate::{
    context::Context,
    options::{ActorOption, ReaderOptions},
};

pub use self::read::summary;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Count the open letters by topic, code and field
    Summary(Filters),
    /// List the open letters, oldest first
    List {
        #[command(flatten)]
        filters: Filters,
        /// Letters in this state instead: resolved, settled or dismissed
        #[arg(long, default_value = "open", hide_default_value = true)]
        state: State,
    },
    /// Show one letter with its message
    Show {
        id: i64,
        /// Print only the message, byte for byte
        #[arg(long)]
        raw: bool,
    },
    /// Read the letters' messages again, with today's settings, and post what now passes
    Replay {
        /// Why, for the record
        #[arg(long, default_value = "replayed")]
        reason: String,
        #[command(flatten)]
        actor: ActorOption,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        reading: ReaderOptions,
    },
    /// Close letters for good: what they stand for posts nothing if it arrives again
    Dismiss {
        #[command(flatten)]
        selection: Selection,
        /// Why, for the record
        #[arg(long)]
        reason: String,
        #[command(flatten)]
        actor: ActorOption,
        /// With filters, also dismiss waiting letters, which are usually good payouts
        #[arg(long)]
        include_waiting: bool,
        /// Instead, accept the loss of the letters that `verify` finds deleted
        #[arg(long, conflicts_with_all = ["ids", "all", "dry_run", "Filters"])]
        deleted: bool,
    },
    /// Undo a dismissal, and retry the letters at once
    Reopen {
        /// Why, for the record
        #[arg(long, default_value = "reopened")]
        reason: String,
        #[command(flatten)]
        actor: ActorOption,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        reading: ReaderOptions,
    },
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        Action::Summary(filters) => summary(filters.filter(State::Open), context).await,
        Action::List { filters, state } => read::list(&filters, state, context).await,
        Action::Show { id, raw } => read::show(id, raw, context).await,
        Action::Replay { selection, reading, reason, actor } => {
            change::handle(
                selection.request(LetterAction::Replay, reason, true)?,
                &selection,
                (actor, reading.reader()),
                context,
            )
            .await
        }
        Action::Dismiss { reason, actor, deleted: true, .. } => {
            change::dismiss_deleted(&actor.because(&reason)?, context).await
        }
        Action::Dismiss { selection, reason, actor, include_waiting, .. } => {
            change::handle(
                selection.request(LetterAction::Dismiss, reason, include_waiting)?,
                &selection,
                (actor, Reader::default()),
                context,
            )
            .await
        }
        Action::Reopen { selection, reading, reason, actor } => {
            change::handle(
                selection.request(LetterAction::Reopen, reason, true)?,
                &selection,
                (actor, reading.reader()),
                context,
            )
            .await
        }
    }
}

pub fn open_letters() -> LetterFilter {
    LetterFilter { state: Some(State::Open), ..LetterFilter::default() }
}
