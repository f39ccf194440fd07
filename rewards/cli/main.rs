//! The `rewards` command: one file in `commands/` for each subcommand.

mod commands;
mod context;
mod kafka_options;
mod mapping_option;
mod sample;

use std::process::ExitCode;

use clap::Parser;
use kernel_cli::{EXIT_STATUSES, Program, output::Output};
use uuid::Uuid;

use crate::{commands::Command, context::Context};

// Reading and storing allocate on one thread and free on another, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Who earns what on a deal: deals in, the wallet's events out
#[derive(Parser)]
#[command(name = "rewards", version, max_term_width = 120, after_help = EXIT_STATUSES)]
struct Cli {
    /// sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE, where the schema `rewards` is used
    #[arg(long, global = true, value_name = "URL", env = "REWARDS_STORE", hide_env_values = true)]
    #[arg(default_value = "sqlite://rewards.db", help_heading = "Common options")]
    store: String,
    /// The ruble's id in the platform's catalogue
    #[arg(long, global = true, value_name = "GUID", env = "REWARDS_CURRENCY_ID", value_parser = context::guid)]
    #[arg(default_value_t = rewards_messages::DEFAULT_CURRENCY_ID, help_heading = "Common options")]
    currency_id: Uuid,
    /// Print one JSON object per line instead of a table
    #[arg(long, global = true, help_heading = "Common options")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

kernel_values::catalog!();

fn main() -> ExitCode {
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    let Cli { store, currency_id, json, command } = Program::parse(rewards_api::SERVICE);
    let mut context = Context::new(store, currency_id, Output::new(json));
    Program { is_service: matches!(command, Command::Worker(_) | Command::Serve(_)), is_finding: |_| false }.run(
        async {
            let result = command.run(&mut context).await;
            context.close().await;
            context.out.finish(result)
        },
    )
}
