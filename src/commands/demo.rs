use std::path::PathBuf;

use anyhow::{Result, ensure};
use wallet_ingest::file::{self, Format, Input};

use super::{balances, dlq, ingest, verify};
use crate::{context::Context, output::note};

#[derive(clap::Args)]
pub struct Args {
    /// Keep the store as this new SQLite file, to try other commands on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = args.keep.clone().unwrap_or_else(|| scratch.path().join("demo.db"));
    ensure!(!path.exists(), "{} exists; the demo writes only to a new store", path.display());
    // Never the store that `--store` or the environment names: that one may be real.
    context.store_url = format!("sqlite://{}", path.display());

    let sample = Input { name: "demo.jsonl".into(), bytes: Box::new(wallet_fixtures::DEMO.as_bytes()) };
    let summary = file::ingest(&mut context.writer().await?, [Ok(sample)].into_iter(), Format::default(), note).await?;
    heading(context, "wallet ingest demo.jsonl")?;
    ingest::report(&mut context.out, summary)?;
    heading(context, "wallet balances")?;
    balances::run(balances::Args::default(), context).await?;
    heading(context, "wallet dlq summary")?;
    dlq::summary(dlq::open_letters(), context).await?;
    heading(context, "wallet verify")?;
    verify::run(verify::Args::default(), context).await?;
    if !context.out.json {
        context.out.line("")?;
        context.out.line(match args.keep {
            Some(_) => format!("Go on with: wallet --store {} journal --limit 5", context.store_url),
            None => "To keep this store and explore it: wallet demo --keep wallet.db".into(),
        })?;
    }
    context.close().await;
    Ok(())
}

fn heading(context: &mut Context, command: &str) -> Result<()> {
    if !context.out.json {
        context.out.line("")?;
        context.out.line(format_args!("$ {command}"))?;
    }
    Ok(())
}
