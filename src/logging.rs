use std::io::{self, IsTerminal};

use tracing_subscriber::{EnvFilter, filter::filter_fn, prelude::*};

/// Logs go to standard error: warnings, or what `RUST_LOG` asks for.
pub fn start() {
    let level = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn".into());
    // The driver's own logs quote connection parameters and the server's notices, whatever those hold.
    let ours = filter_fn(|event| !event.target().starts_with("sqlx"));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    tracing_subscriber::registry().with(level).with(ours).with(lines.with_ansi(io::stderr().is_terminal())).init();
}
