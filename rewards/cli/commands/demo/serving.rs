//! The cabinet and the console, on the demo's two stores.

use std::time::Duration;

use anyhow::{Context as _, Result};
use kernel_cli::service;
use kernel_http::tokens::{Caller, Settings, Verifier};
use kernel_sheets::act::Party;
use kernel_values::words;
use platform_fixtures::{deals::Deal, events::Event};
use rewards_api::{CABINET, SERVICE};
use rewards_messages::{Message, Topic};
use rewards_service::Service;
use serde_json::json;
use uuid::Uuid;
use wallet_api::CONSOLE;

use super::{Args, consume, consume_dump, people, say, wallet::Wallet};
use crate::{context::Context, sample::PLATFORM_ID};

const TOKEN_LIFE: Duration = Duration::from_hours(24);
const OUTBOX_POLL_PERIOD: Duration = Duration::from_millis(200);

pub async fn run(
    args: &Args,
    service: Service,
    wallet: &mut Wallet,
    deals: &[Deal],
    context: &mut Context,
) -> Result<()> {
    let with_a_partner = deals.iter().rev().find_map(|it| Some((it.clone(), it.commission?, it.referral?)));
    let (deal, commission, referral) = with_a_partner.context("the sample has no deal with an agent and a partner")?;
    let people = people::of_deal(deal.developer, commission, referral);
    service.name(&people::staff_names(&people)).await?;
    consume(&service, gone_wrong(&deal)).await?;

    let settings = Settings::with_secret(SERVICE, "demo", "pin", Uuid::new_v4().to_string());
    let tokens = people.iter().map(|it| settings.mint(&it.caller, TOKEN_LIFE)).collect::<Result<Vec<_>, _>>()?;
    let permissions = wallet_domain::Permission::ALL.map(|permission| permission.to_string()).into();
    let of_wallet = settings.mint(&Caller { subject: "demo".into(), company: None, permissions }, TOKEN_LIFE)?;
    let stop = service::stop_signal()?;
    let ((listener, address), (wallets_listener, wallets_address)) =
        (service::listen(&args.listen).await?, service::listen(&args.wallet_listen).await?);
    let (cabinet, docs) = (format!("http://{address}{CABINET}"), format!("http://{address}/docs/"));
    let console = format!("http://{wallets_address}{CONSOLE}");
    say(
        context,
        &format!(
            "\nCabinet   {cabinet}\nConsole   {console}\nAPI docs  {docs}; with --json, the demo prints tokens for it"
        ),
    )?;
    let by_key: serde_json::Map<_, _> =
        people.iter().zip(&tokens).map(|(it, token)| (it.key.into(), json!(token))).collect();
    context
        .out
        .result(&json!({"cabinet": cabinet, "console": console, "docs": docs, "tokens": by_key}), "Ctrl-C stops it.")?;
    context.out.flush()?;

    let currency_id = service.currency_id;
    let new_deal = Box::new(move |id| {
        let payload = deal.again(id, &kernel_values::now().to_string()).payload.into();
        Message::new(Topic::DealCompleted, "demo".into(), None, Some(payload), &[]).read(currency_id)
    });
    let users = people.iter().map(|it| it.name).zip(tokens).collect();
    let rewards = rewards_api::Server {
        verifier: Verifier::new(settings.clone())?,
        platform_id: Some(PLATFORM_ID),
        public_url: format!("http://{address}"),
        cors_origins: Vec::new(),
        open_id: None,
        demo: Some(rewards_api::Demo { users, console: format!("{console}/accounts"), new_deal }),
    };
    let console = wallet_api::Server {
        verifier: Verifier::new(settings)?,
        company: Party { name: "PIN".into(), inn: None },
        open_id: None,
        demo: wallet_api::Demo { users: vec![(words!("enter-as-finance"), of_wallet)], bank_statement: None },
        standby: None,
        cors_origins: Vec::new(),
    };
    let console = console.run(wallet.db.clone(), Default::default(), wallets_listener, stop.clone());
    let consumer = service.clone();
    let relay = async {
        while stop.run_until_cancelled(tokio::time::sleep(OUTBOX_POLL_PERIOD)).await.is_some() {
            wallet.catch_up().await?;
            let notifications = wallet.notifications().await?;
            if !notifications.is_empty() {
                consume_dump(&consumer, notifications).await?;
            }
        }
        anyhow::Ok(())
    };
    let rewards = rewards.run(service, listener, stop.clone());
    tokio::try_join!(async { Ok(rewards.await?) }, async { Ok(console.await?) }, relay).map(drop)
}

/// For PIN's manager to find: a deal from before any rule, and one in dollars.
fn gone_wrong(deal: &Deal) -> [Event; 2] {
    let [too_early, other] =
        ["2024-12-20T12:00:00+03:00", "2026-06-01T12:00:00+03:00"].map(|at| deal.again(Uuid::new_v4(), at));
    [too_early, Event { payload: other.payload.replace("RUB", "USD"), ..other }]
}
