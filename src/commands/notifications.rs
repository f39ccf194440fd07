use anyhow::Result;
use kernel_values::cells;
use wallet_events::Notification;
use wallet_projections::Listed;

use super::journal::Selection;
use crate::{context::Context, table::Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub async fn run(Args { selection }: Args, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let account = selection.filter(&mut tx).await?.account;
    let (out, mut left) = (&mut context.out, selection.limit.unwrap_or(usize::MAX));
    let mut table = Table::new(&["Position", "Occurred (Moscow)", "Operation", "Account", "Change, ₽", "Balance, ₽"]);
    let print = |Listed { booked, .. }: &Listed| {
        let wanted =
            Notification::all_of(booked).filter(|(line, _)| account.is_none_or(|only| only == line.entry.account));
        for (line, notification) in wanted.take(left) {
            if out.json {
                out.json_line(&notification)?;
            } else {
                let (fact, entry) = (&booked.fact, line.entry);
                let kind = fact.key.kind.name();
                table.row(
                    out,
                    cells![
                        fact.position,
                        fact.occurred_at,
                        kind,
                        entry.account.to_string(),
                        entry.change(),
                        line.balance_after
                    ],
                )?;
            }
            left -= 1;
        }
        Ok(left > 0)
    };
    selection.each(&mut tx, print).await?;
    Ok(table.finish(out, "No notifications.")?)
}
