use anyhow::Result;
use kernel_cli::{output::note, table::Table};
use kernel_store::{Failure, ReadTx, StoreError};
use kernel_values::cells;
use rewards_storage::{
    balances::{self, Balance},
    outbox,
};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    // Before the snapshot, so that whatever the wallet records of a later event, it records after this.
    let read_at = context.begin_read().await?.now().await?;
    let (mut tx, position) =
        if context.out.json { with_position(context).await? } else { (context.begin_read().await?, None) };
    let all = balances::all(&mut tx).await?;
    let (out, mut table) = (&mut context.out, Table::new(&["Account", "Holder", "Balance, ₽"]));
    for Balance { account_kind, holder_id, balance } in all {
        if out.json {
            out.json_line(
                &json!({"accountKind": account_kind, "holderId": holder_id, "balance": balance, "position": position, "readAt": read_at}),
            )?;
        } else {
            table.row(out, cells![account_kind, holder_id, balance])?;
        }
    }
    Ok(table.finish(out, "No account should hold anything.")?)
}

/// That of the last event which the balances count, so that the wallet can leave later ones out.
async fn with_position(context: &mut Context) -> Result<(ReadTx, Option<i64>)> {
    match outbox::cut(&context.existing_service().await?.db).await {
        Err(StoreError::Failed(Failure::Denied, _)) => {
            note("The balances have no position: some events have none yet, and this role cannot give them one.");
            Ok((context.begin_read().await?, None))
        }
        cut => Ok(cut.map(|(tx, position)| (tx, Some(position)))?),
    }
}
