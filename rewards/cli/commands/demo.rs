use std::{io::Cursor, path::PathBuf, time::Duration};

use anyhow::{Context as _, Result, ensure};
use kernel_cli::{output::counted, service};
use kernel_http::tokens::{Caller, Settings, Verifier};
use rewards_api::{Permission, SERVICE, Server};
use rewards_consumers::file;
use rewards_domain::{Day, accrual::Accrual, referral::Referral};
use rewards_service::Service;
use rewards_storage::Filter;
use serde_json::json;
use uuid::Uuid;
use wallet_fixtures::deals::Deals;

use super::{balances, ingest, verify};
use crate::{
    context::Context,
    sample::{PLATFORM_ID, Users},
};

#[derive(clap::Args)]
pub struct Args {
    /// Keep the store as this new SQLite file, to try other commands on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Then serve the API on it
    #[arg(long)]
    serve: bool,
    /// Where to serve it
    #[arg(long, value_name = "ADDR", default_value = service::DEFAULT_ADDRESS, requires = "serve")]
    listen: String,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = args.keep.clone().unwrap_or_else(|| scratch.path().join("demo.db"));
    ensure!(!path.exists(), "{} exists; the demo writes only to a new store", path.display());
    // Never the store that the options or the environment name: that may be real.
    context.store_url = format!("sqlite://{}", path.display());
    let service = context.service().await?;
    play(&service, context).await?;
    if args.serve {
        serve(service, &args.listen, context).await?;
    } else {
        say(context, "\n$ rewards balances")?;
        balances::run(balances::Args {}, context).await?;
        say(context, "\n$ rewards verify")?;
        verify::run(verify::Args {}, context).await?;
    }
    context.close().await;
    Ok(())
}

fn say(context: &mut Context, text: &str) -> Result<()> {
    Ok(text
        .split('\n')
        .filter(|_| !context.out.json)
        .collect::<Vec<_>>()
        .into_iter()
        .try_for_each(|line| context.out.line(line))?)
}

/// It leaves some deals at each stage.
async fn play(service: &Service, context: &mut Context) -> Result<()> {
    let (users, deals, mut dump) = (Users(service), Deals::new(7, 40, 6), Vec::new());
    users.set_up(&deals.settings()).await?;
    say(context, "Developers, agencies and PIN set their rules, policies, terms and rates.")?;
    deals.flat_map(|deal| deal.events).try_for_each(|event| event.write_line(&mut dump))?;
    let dump = ("deals.jsonl".to_owned(), Ok(Box::new(Cursor::new(dump)) as _));
    ingest::report(
        &mut context.out,
        &file::ingest(service, [dump].into_iter(), None, kernel_cli::output::note).await?,
    )?;

    let day = |day: &str| day.parse().map(Day::start);
    let confirmed = users.confirm(day("2026-06-01")?).await?;
    say(context, &format!("Developers confirm {}.", counted(confirmed, "accrual")))?;
    let receipts = users.receive(day("2026-05-04")?).await?;
    say(context, &format!("PIN registers {}, and so the money has come.", counted(receipts.len(), "receipt")))?;
    let orders = users.pay_agents(day("2026-03-16")?, day("2026-05-12")?).await?;
    say(context, &format!("Agencies pay their agents by {}.", counted(orders.len(), "payout order")))
}

async fn serve(service: Service, address: &str, context: &mut Context) -> Result<()> {
    let users = Users(&service);
    let accrual = users.all::<Accrual>(Filter::all()).await?.into_iter().max_by_key(|it| it.parties.completed_at);
    let parties = accrual.context("the sample has no accrual")?.parties;
    let partner =
        users.all::<Referral>(Filter::all()).await?.pop().context("the sample has no referral")?.grounds.partner_id;
    let settings = Settings::with_secret(SERVICE, "demo", SERVICE, Uuid::new_v4().to_string());
    let (stop, (listener, address)) = (service::stop_signal()?, service::listen(address).await?);
    let (docs, mut tokens) = (format!("http://{address}/docs/"), serde_json::Map::new());
    say(context, &format!("\nAPI docs   {docs}\nIts Authorize button takes one of these tokens."))?;
    for (role, user, company) in [
        ("developer", Uuid::new_v4(), Some(parties.developer_id)),
        ("agency", Uuid::new_v4(), Some(parties.agency_id)),
        ("agent", parties.agent_id, None),
        ("partner", partner, None),
        ("platform", Uuid::new_v4(), Some(PLATFORM_ID)),
    ] {
        let permissions = Permission::ALL.map(|permission| permission.to_string()).into();
        let token =
            settings.mint(&Caller { subject: user.to_string(), company, permissions }, Duration::from_hours(24))?;
        say(context, &format!("{role:10} {token}"))?;
        tokens.insert(role.into(), token.into());
    }
    context.out.result(&json!({"docs": docs, "tokens": tokens}), "Ctrl-C stops it.")?;
    context.out.flush()?;
    let server = Server {
        verifier: Verifier::new(settings)?,
        platform_id: Some(PLATFORM_ID),
        public_url: format!("http://{address}"),
        cors_origins: Vec::new(),
    };
    Ok(server.run(service, listener, stop).await?)
}
