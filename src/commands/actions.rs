use anyhow::Result;
use kernel_values::cells;
use wallet_api::views::ActionView;
use wallet_domain::ActionKind;
use wallet_journal::actions::{self, Logged};

use crate::{context::Context, table::Table};

#[derive(clap::Args)]
pub struct Args {
    /// Only those of this kind, such as dismiss, approval, close or export
    #[arg(long)]
    action: Option<ActionKind>,
    /// Only those on this dead letter
    #[arg(long, value_name = "ID")]
    letter: Option<i64>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (mut tx, out, mut after) = (context.begin_read().await?, &mut context.out, 0);
    let mut table = Table::new(&["Number", "Moscow time", "Action", "Actor", "Letter", "Outcome", "Reason"]);
    let is_wanted = |Logged { action, .. }: &&Logged| {
        args.action.is_none_or(|kind| kind == action.kind) && (args.letter.is_none() || args.letter == action.letter)
    };
    while let page @ [.., last] = &actions::page(&mut tx, after).await?[..] {
        for logged in page.iter().filter(is_wanted) {
            let (view, it) = (ActionView::from(logged), &logged.action);
            if out.json {
                out.json_line(&view)?;
            } else {
                table.row(
                    out,
                    cells![logged.number, it.at, it.kind.name(), &*it.actor, it.letter, view.outcome, &*it.reason],
                )?;
            }
        }
        after = last.number;
    }
    Ok(table.finish(out, "No actions.")?)
}
