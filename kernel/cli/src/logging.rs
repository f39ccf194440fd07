//! Logs go to standard error, at the level that `RUST_LOG` asks for.

use std::io::{self, BufWriter, IsTerminal};

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{EnvFilter, Layer, Registry, filter::filter_fn, fmt, prelude::*};

use crate::name::name;

/// Warnings, for a person to read.
pub fn start_plain() {
    start(
        "warn",
        fmt::layer().with_writer(io::stderr).log_internal_errors(false).with_ansi(io::stderr().is_terminal()),
    );
}

/// Every operation, as JSON. Lines are written by another thread, which the guard waits for when it is dropped.
pub fn start_json() -> WorkerGuard {
    let queue = NonBlockingBuilder::default().lossy(false).buffered_lines_limit(16_384);
    let (writer, guard) = queue.finish(BufWriter::with_capacity(64 << 10, io::stderr()));
    start(
        &format!("warn,{}=info", name()),
        fmt::layer().json().flatten_event(true).with_target(false).with_writer(writer),
    );
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    guard
}

fn start(default_level: &str, lines: impl Layer<Registry> + Send + Sync) {
    let asked = std::env::var("RUST_LOG").ok().filter(|asked| EnvFilter::try_new(asked).is_ok());
    let asked = asked.as_deref().unwrap_or(default_level);
    // The kernel's crates are part of the program, so its level is theirs too.
    let of_kernel =
        asked.split(',').filter_map(|part| Some(format!(",kernel={}", part.strip_prefix(name())?.strip_prefix('=')?)));
    let level = EnvFilter::new(asked.to_owned() + &of_kernel.collect::<String>());
    let level = level.add_directive(format!("{}::export=info", name()).parse().expect("it is a directive"));
    // Libraries' own logs quote connection parameters, requests and a server's notices, whatever those hold.
    let ours =
        filter_fn(|event| [name(), "kernel", "opentelemetry"].iter().any(|name| event.target().starts_with(name)));
    tracing_subscriber::registry().with(lines).with(level).with(ours).init();
}
