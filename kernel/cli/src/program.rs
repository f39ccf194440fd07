//! From `main` to an exit status.

use std::{io, process::ExitCode};

use anyhow::{Error, Result};
use clap::Parser;

use crate::{logging, name::NAME, output};

pub const EXIT_STATUSES: &str = "Exit status: 0 all is well; 1 done, but something needs attention; 2 could not run.";

pub struct Program {
    /// It keeps running, and a collector reads its logs.
    pub is_service: bool,
    /// An error that is the command's finding, and so exits with 1.
    pub is_finding: fn(&Error) -> bool,
}

impl Program {
    pub fn parse<Options: Parser>(name: &'static str) -> Options {
        NAME.get_or_init(|| name);
        Options::parse()
    }

    /// `command` gives its result, and whether something needs attention.
    pub fn run(self, command: impl Future<Output = (Result<()>, bool)>) -> ExitCode {
        let json_logs = self.is_service.then(logging::start_json);
        if json_logs.is_none() {
            logging::start_plain();
        }
        let ended = tokio::runtime::Runtime::new().map(|runtime| {
            let ended = runtime.block_on(command);
            // A thread that is blocked on standard input would otherwise keep a failed command from ending.
            runtime.shutdown_background();
            ended
        });
        match ended.unwrap_or_else(|error| (Err(error.into()), false)) {
            (Err(error), _) if !is_broken_pipe(&error) => {
                match json_logs {
                    Some(_) if tracing::enabled!(tracing::Level::ERROR) => tracing::error!("{error:#}"),
                    _ => output::note(format_args!("error: {error:#}")),
                }
                ExitCode::from(if (self.is_finding)(&error) { 1 } else { 2 })
            }
            (_, needs_attention) => ExitCode::from(u8::from(needs_attention)),
        }
    }
}

/// The reader, such as `head`, has seen enough.
fn is_broken_pipe(error: &Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Declares `Command`. Each subcommand is a module with its `Args`, and a `run` that also takes the `Context` in scope.
#[macro_export]
macro_rules! commands {
    ($($(#[$help:meta])* $name:ident($module:ident),)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$help])* $name(Box<$module::Args>),)+
        }

        impl Command {
            pub async fn run(self, context: &mut Context) -> anyhow::Result<()> {
                match self {
                    $(Self::$name(args) => Box::pin($module::run(*args, context)).await,)+
                }
            }
        }
    };
}
