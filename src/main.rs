//! The `wallet` command: one file in `commands/` for each subcommand.

mod commands;
mod context;
mod input;
mod kafka_options;
mod logging;
mod manual;
mod mirror;
mod options;
mod output;
mod progress;
mod report;
mod saved_file;
mod service;
mod table;
mod token_options;

use std::{io, process::ExitCode};

use clap::Parser;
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
#[command(after_help = "Exit status: 0 all is well; 1 done, but something needs attention; 2 could not run.")]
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

fn main() -> ExitCode {
    // The KurrentDB client turns on both of rustls's providers, and then neither is the default.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    let Cli { store, read_store, json, mirror, command } = Cli::parse();
    let json_logs = command.is_service().then(logging::start_json);
    if json_logs.is_none() {
        logging::start_plain();
    }
    let mut context = Context::new(store, read_store.filter(|url| !url.is_empty()), mirror, Output::new(json));
    let result = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(async {
            let result = command.run(&mut context).await;
            context.close().await;
            result
        });
        // A thread that is blocked on standard input would otherwise keep a failed command from ending.
        runtime.shutdown_background();
        result
    });
    let flushed = context.out.flush();
    match result.and(flushed.map_err(Into::into)) {
        Err(error) if !is_broken_pipe(&error) => {
            match json_logs {
                Some(_) if tracing::enabled!(tracing::Level::ERROR) => tracing::error!("{error:#}"),
                _ => output::note(format_args!("error: {error:#}")),
            }
            ExitCode::from(if is_damage(&error) { 1 } else { 2 })
        }
        _ => ExitCode::from(u8::from(context.out.needs_attention)),
    }
}

/// The reader, such as `head`, has seen enough.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn is_damage(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(RebuildError::Damaged(_) | RebuildError::Store(StoreError::Damaged(_))))
        || matches!(error.downcast_ref(), Some(TransferError::Store(StoreError::Damaged(_))))
}
