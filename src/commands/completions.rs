use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, context::Context};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "wallet", &mut script);
    Ok(context.out.raw().write_all(&script)?)
}
