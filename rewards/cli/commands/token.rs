use anyhow::Result;
use kernel_cli::token_options::MintOptions;
use rewards_api::Permission;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {
    /// Such as rewards.rules.manage. Repeat it, or separate several by commas [default: all of them]
    #[arg(long, value_name = "NAME", value_delimiter = ',', alias = "permissions")]
    permission: Vec<Permission>,
    #[command(flatten)]
    token: MintOptions,
}

pub async fn run(Args { permission, token }: Args, context: &mut Context) -> Result<()> {
    token.print(if permission.is_empty() { &Permission::ALL[..] } else { &permission }, &mut context.out)
}
