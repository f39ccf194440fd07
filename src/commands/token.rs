use anyhow::Result;
use wallet_domain::Permission;

use crate::{context::Context, token_options::MintOptions};

#[derive(clap::Args)]
pub struct Args {
    /// wallet.view-own, wallet.view-agency, wallet.audit, wallet.adjust, wallet.approve, wallet.close,
    /// wallet.directory.manage or wallet.dead-letters.manage. Repeat it, or separate several by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_value = "wallet.view-own", alias = "permissions")]
    permission: Vec<Permission>,
    #[command(flatten)]
    token: MintOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    args.token.print(&args.permission, &mut context.out)
}
