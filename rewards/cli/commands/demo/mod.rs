//! Both services in one process, on made-up deals. The outbox stands in for Kafka.

mod people;
mod serving;
mod wallet;

use std::{collections::BTreeMap, io::Cursor, path::PathBuf};

use anyhow::{Result, bail, ensure};
use kernel_cli::{
    output::{counted, note},
    service,
    table::Table,
};
use kernel_messages::dump::Input;
use kernel_store::Database;
use kernel_values::{Cell, Lang, cells};
use platform_fixtures::{deals::Deals, events::Event};
use rewards_consumers::file;
use rewards_domain::{Day, Kopecks};
use rewards_service::Service;
use rewards_storage::{balances, directory};
use serde_json::json;

use self::wallet::Wallet;
use super::{ingest, verify};
use crate::{context::Context, sample::Users};

#[derive(clap::Args)]
pub struct Args {
    /// Keep the store of rewards as this new SQLite file, to try other commands on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Then serve the cabinet, the wallet's console and both APIs
    #[arg(long)]
    serve: bool,
    /// Where to serve rewards. Whoever can reach it can sign in
    #[arg(long, value_name = "ADDR", default_value = service::DEFAULT_ADDRESS, requires = "serve")]
    listen: String,
    /// Where to serve the wallet. Port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", requires = "serve")]
    wallet_listen: String,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = args.keep.clone().unwrap_or_else(|| scratch.path().join("demo.db"));
    ensure!(!path.exists(), "{} exists; the demo writes only to a new store", path.display());
    // Never the store that the options or the environment name: that may be real.
    context.store_url = format!("sqlite://{}", path.display());
    let service = context.service().await?;
    let mut wallet = Wallet::open(&scratch.path().join("wallet.db"), &service).await?;

    let mut market = Deals::new(7, 40, 6);
    Users(&service).set_up(&market.settings()).await?;
    say(context, "1. Developers, agencies and PIN set their rules, policies, terms and rates.")?;
    let deals: Vec<_> = market.by_ref().collect();
    let (names, made) =
        (people::names(&market), consume(&service, deals.iter().flat_map(|deal| deal.events.clone())).await?);
    service.name(&[names.clone(), people::contracts(&deals)].concat()).await?;
    wallet.name(&names).await?;
    say(context, &format!("2. {} are completed.", counted(deals.len(), "deal")))?;
    if !context.out.json {
        context.out.raw().write_all(b"   ")?;
    }
    ingest::report(&mut context.out, &made)?;
    play(&service, &mut wallet, context).await?;

    if args.serve {
        serving::run(&args, service, &mut wallet, &deals, context).await?;
    } else {
        compare(&service, &wallet, context).await?;
    }
    wallet.db.store.close().await;
    context.close().await;
    Ok(())
}

fn say(context: &mut Context, text: &str) -> Result<()> {
    if !context.out.json {
        text.split('\n').try_for_each(|line| context.out.line(line))?;
    }
    Ok(())
}

async fn consume(service: &Service, events: impl IntoIterator<Item = Event>) -> Result<file::Summary> {
    let mut dump = Vec::new();
    events.into_iter().try_for_each(|event| event.write_line(&mut dump))?;
    consume_dump(service, dump).await
}

async fn consume_dump(service: &Service, dump: Vec<u8>) -> Result<file::Summary> {
    let dump = Input { name: "demo.jsonl".into(), bytes: Box::new(Cursor::new(dump)) };
    Ok(file::ingest(service, [Ok(dump)].into_iter(), (None, None), note).await?)
}

/// It leaves some deals at each stage.
async fn play(service: &Service, wallet: &mut Wallet, context: &mut Context) -> Result<()> {
    let (users, day) = (Users(service), |day: &str| day.parse().map(Day::start));
    let confirmed = users.confirm(day("2026-06-01")?).await?;
    say(context, &format!("3. Developers confirm {}. No money has moved yet.", counted(confirmed, "accrual")))?;

    let receipts = users.receive(day("2026-05-04")?).await?;
    say(context, &format!("4. Their money comes, and PIN registers {}.", counted(receipts.len(), "receipt")))?;
    say(context, &format!("   The wallet credits it, in {}.", counted(wallet.catch_up().await?, "fact")))?;

    let orders = users.pay_agents(day("2026-03-16")?).await?;
    say(context, &format!("5. Agencies pay their agents, by {}.", counted(orders.len(), "payout order")))?;
    say(context, &format!("   The wallet debits that, in {}.", counted(wallet.catch_up().await?, "fact")))?;

    let items: Vec<_> = orders.iter().flat_map(|order| order.items.iter().map(|item| (order.meta.id, item))).collect();
    let [(_, terminated), .., (order_id, bounced)] = items[..] else { bail!("the sample has too few payouts") };
    let refunded = users.refund(terminated.share_id).await?.taken_back.amount;
    let returned = users.bounce(order_id, bounced.id).await?.amount;
    let [refunded, returned] = [refunded, returned].map(|sum| Cell::Money(sum).shown(Lang::En));
    say(
        context,
        &format!("6. A sale falls through, and PIN refunds {refunded} ₽. The bank returns a payment of {returned} ₽."),
    )?;
    say(context, &format!("   The wallet follows, in {}.", counted(wallet.catch_up().await?, "fact")))
}

/// Rewards sums up its tables, and the wallet its journal.
async fn compare(service: &Service, wallet: &Wallet, context: &mut Context) -> Result<()> {
    let (mut tx, mut both) = (service.db.begin_read().await?, BTreeMap::<_, [Kopecks; 2]>::new());
    for (side, all) in [balances::all(&mut tx).await?, wallet.balances().await?].into_iter().enumerate() {
        all.into_iter().for_each(|it| both.entry((it.account_kind, it.holder_id)).or_default()[side].0 += it.balance.0);
    }
    let names = directory::labels(&mut tx, both.keys().filter_map(|(_, holder)| *holder)).await?;
    let mut rows: Vec<_> = both
        .iter()
        .map(|(&(kind, holder), sums)| (kind, holder.and_then(|id| names.get(&id)).map(|it| &it.name), holder, *sums))
        .collect();
    rows.sort();
    say(context, "")?;
    let mut table = Table::new(&["Account", "Holder", "By rewards, ₽", "In the wallet, ₽"]);
    for (kind, name, holder, [by_rewards, in_wallet]) in rows {
        if context.out.json {
            context.out.json_line(
                &json!({"accountKind": kind, "holderId": holder, "balance": by_rewards, "walletBalance": in_wallet}),
            )?;
        } else {
            table.row(&mut context.out, cells![kind, name.cloned(), by_rewards, in_wallet])?;
        }
    }
    table.finish(&mut context.out, "No account holds anything.")?;
    ensure!(both.values().all(|[by_rewards, in_wallet]| by_rewards == in_wallet), "the two services differ");
    say(context, "\nThe two agree on every account.\n\n$ rewards verify")?;
    verify::run(verify::Args {}, context).await?;
    say(context, "\nNext: `rewards demo --serve` lets you take a deal through both in a browser.")
}
