use anyhow::Result;
use kernel_cli::table::Table;
use kernel_sheets::cells;
use rewards_storage::balances::{self, Balance};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let all = balances::all(&mut context.snapshot().await?).await?;
    let (out, mut table) = (&mut context.out, Table::new(&["Account", "Holder", "Balance, ₽"]));
    for Balance { account_kind, holder_id, balance } in all {
        if out.json {
            out.json_line(&json!({"accountKind": account_kind, "holderId": holder_id, "balance": balance}))?;
        } else {
            table.row(out, cells![account_kind, holder_id, balance])?;
        }
    }
    Ok(table.finish(out, "No account should hold anything.")?)
}
