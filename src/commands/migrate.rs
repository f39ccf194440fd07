use anyhow::Result;
use kernel_store::Access;
use serde_json::json;
use wallet_posting::Writer;

use crate::{context::Context, progress};

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let db = context.db_of_any_version(Access::Write).await?;
    let (before, rebuilt) = wallet_projections::migrate(&db, &progress::facts("Rebuilding")).await?;
    Writer::new(db.clone()).upgrade_letters().await?;
    let (out, version) = (&mut context.out, wallet_migrations::SCHEMA.version());
    if let Some(rebuilt) = rebuilt.as_ref().filter(|_| !out.json) {
        super::rebuild::report(out, rebuilt)?;
    }
    let rebuilt = rebuilt.map(|rebuilt| rebuilt.projections).unwrap_or_default();
    let json = json!({"schemaBefore": before, "schema": version, "rebuilt": rebuilt});
    Ok(out.result(&json, format_args!("{} is up to date, at schema version {version}.", db.store))?)
}
