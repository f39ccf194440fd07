use std::time::Duration;

use anyhow::Result;
use kernel_http::tokens::{Caller, Settings};
use serde_json::json;
use uuid::Uuid;
use wallet_api::Permission;

use crate::{context::Context, token_options::TokenOptions};

#[derive(clap::Args)]
pub struct Args {
    /// The user's id
    #[arg(long, value_name = "ID", alias = "user")]
    sub: String,
    /// The user's company
    #[arg(long, value_name = "GUID", alias = "tenant-id")]
    tenant: Option<Uuid>,
    /// wallet.view-own, wallet.view-agency, wallet.audit, wallet.adjust, wallet.approve, wallet.close,
    /// wallet.directory.manage or wallet.dead-letters.manage. Repeat it, or separate several by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = "wallet.view-own", alias = "permissions")]
    permission: Vec<Permission>,
    /// How long it is good for
    #[arg(long, value_name = "N", default_value_t = 60)]
    minutes: u32,
    #[command(flatten)]
    tokens: TokenOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let permissions = args.permission.iter().map(Permission::to_string).collect();
    let caller = Caller { subject: args.sub, company: args.tenant, permissions };
    let token = Settings::try_from(args.tokens)?.mint(&caller, Duration::from_mins(args.minutes.into()))?;
    Ok(context.out.result(&json!({"token": token}), &token)?)
}
