use anyhow::Result;
use kernel_store::{Access, Database};
use rewards_storage::{Db, SCHEMA};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let db = Db::connect(&context.store_url, Access::Write).await?;
    let (before, version) = (db.migrate().await?, SCHEMA.version());
    db.store().close().await;
    let words = format_args!("{} is up to date, at schema version {version}.", db.store());
    Ok(context.out.result(&json!({"schemaBefore": before, "schema": version}), words)?)
}
