//! The `wallet` command: one file in `commands/` for each subcommand.

mod bank_file;
mod commands;
mod context;
mod kafka_options;
mod manual;
mod mirror;
mod options;
mod report;

use std::process::ExitCode;

use clap::Parser;
use kernel_cli::{EXIT_STATUSES, Program, input, output, progress, saved_file, service, table, token_options};
use kernel_store::StoreError;
use wallet_posting::transfer::TransferError;
use wallet_projections::RebuildError;

use crate::{commands::Command, context::Context, mirror::MirrorOptions, output::Output};

// Reading and posting allocate on one thread and free on another, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An event-sourced wallet: rewards events in, verified balances out
#[derive(Parser)]
#[command(version, max_term_width = 120)]
#[command(after_help = EXIT_STATUSES)]
struct Cli {
    /// sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, global = true, value_name = "URL", env = "WALLET_STORE", hide_env_values = true)]
    #[arg(default_value = "sqlite://wallet.db", help_heading = "Common options")]
    store: String,
    /// A standby for reports and the API's GET routes, as a URL like --store's
    #[arg(long, global = true, value_name = "URL", env = "WALLET_READ_STORE", hide_env_values = true)]
    #[arg(help_heading = "Common options")]
    read_store: Option<String>,
    /// Print one JSON object per line instead of a table
    #[arg(long, global = true, help_heading = "Common options")]
    json: bool,
    #[command(flatten)]
    mirror: MirrorOptions,
    #[command(subcommand)]
    command: Command,
}

kernel_values::catalog!();

fn main() -> ExitCode {
    // The KurrentDB client turns on both of rustls's providers, and then neither is the default.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    let Cli { store, read_store, json, mirror, command } = Program::parse(wallet_api::SERVICE);
    let mut context = Context::new(store, read_store.filter(|url| !url.is_empty()), mirror, Output::new(json));
    Program { is_service: command.is_service(), is_finding: is_damage }.run(async {
        let result = command.run(&mut context).await;
        context.close().await;
        context.out.finish(result)
    })
}

fn is_damage(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(RebuildError::Damaged(_) | RebuildError::Store(StoreError::Damaged(_))))
        || matches!(error.downcast_ref(), Some(TransferError::Store(StoreError::Damaged(_))))
}
