use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use kernel_values::cells;
use wallet_api::views::CloseView;
use wallet_audit::seal::Seal;
use wallet_domain::Day;
use wallet_operations::{ClosePeriod, ReopenPeriod};
use wallet_posting::{Reader, periods, step::Mode};

use super::seal;
use crate::{context::Context, manual::PersonOptions, output::counted, table::Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Verify the books, and close them up to a day. That period's figures then never change
    Close(CloseArgs),
    /// Undo the last close
    Reopen {
        /// Why, for the record
        #[arg(long)]
        reason: String,
        /// Refuse unless the last close is the one to this day
        #[arg(long, value_name = "DAY")]
        to: Option<Day>,
        #[command(flatten)]
        person: PersonOptions,
    },
    /// List the closes, oldest first
    List {
        /// Also those that were reopened
        #[arg(long)]
        all: bool,
    },
}

#[derive(clap::Args)]
struct CloseArgs {
    /// The last day to close, in Moscow
    #[arg(long, value_name = "DAY")]
    to: Day,
    /// Why, for the record
    #[arg(long)]
    reason: String,
    /// Close it although it has open dead letters. If they post later, they are booked on the first open day
    #[arg(long)]
    accept_open_letters: bool,
    /// Close it although it differs from the bank's saved statements
    #[arg(long)]
    accept_unexplained_lines: bool,
    /// Also write the seal to this file
    #[arg(long, value_name = "FILE", alias = "out")]
    seal: Option<PathBuf>,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        Action::Close(args) => close(args, context).await,
        Action::Reopen { reason, to, person } => {
            let request = ReopenPeriod { to, reason };
            let close = context.take(&person.identify().await?, request, Mode::AT_ONCE, Reader::default()).await?;
            let rest = close.from.map_or("No period is closed".into(), |day| format!("The first open day is {day}"));
            Ok(context
                .out
                .result(&CloseView::from(&close), format_args!("Reopened the period to {}. {rest}.", close.to))?)
        }
        Action::List { all } => list(all, context).await,
    }
}

async fn close(
    CloseArgs { to, reason, accept_open_letters, accept_unexplained_lines, seal: path, person }: CloseArgs,
    context: &mut Context,
) -> Result<()> {
    let (person, file) = (person.identify().await?, path.as_deref().map(seal::new_file).transpose()?);
    let request = ClosePeriod {
        to,
        reason,
        accepts_open_letters: accept_open_letters,
        accepts_unexplained_lines: accept_unexplained_lines,
        verifies_all: path.is_some(),
    };
    let close = context.take(&person, request, Mode::AT_ONCE, Reader::default()).await?;
    let letters = if close.open_letters > 0 {
        format!(", with {}", counted(close.open_letters, "open letter"))
    } else {
        String::new()
    };
    let words = format_args!(
        "Verified, and closed to {to} at position {}{letters}. The first open day is {}.\nOn record: {}.",
        close.position,
        to.next(),
        periods::BankProof::in_words(close.bank)
    );
    context.out.result(&CloseView::from(&close), words)?;
    if let Some(path) = path {
        let seal = Seal::of_close(&mut context.begin_current_read().await?, &close).await?;
        seal::keep(context, &seal, &person.name, file).await?;
        if !context.out.json {
            context.out.line(seal::advice(&seal, &path))?;
        }
    }
    Ok(())
}

async fn list(all: bool, context: &mut Context) -> Result<()> {
    let closes = periods::closes(&mut context.begin_read().await?).await?;
    let (out, mut table) = (
        &mut context.out,
        Table::new(&["From", "To", "State", "Closed (Moscow)", "By", "Open letters", "Unexplained lines", "Reason"]),
    );
    for close in closes.iter().filter(|close| all || close.reopening.is_none()) {
        let (view, action) = (CloseView::from(close), &close.action);
        if out.json {
            out.json_line(&view)?;
        } else {
            table.row(
                out,
                cells![
                    close.from,
                    close.to,
                    view.state,
                    action.at,
                    &*action.actor,
                    close.open_letters,
                    close.bank.map_or("not compared".into(), |it| it.unexplained.to_string()),
                    &*action.reason
                ],
            )?;
        }
    }
    Ok(table.finish(out, "No period is closed.")?)
}
