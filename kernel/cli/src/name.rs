//! Which of the programs this is.

use std::sync::OnceLock;

pub(crate) static NAME: OnceLock<&'static str> = OnceLock::new();

pub(crate) fn name() -> &'static str {
    NAME.get().expect("the options are parsed by `Program::parse`")
}

/// The environment variable of this program with that ending.
pub(crate) fn variable(ending: &str) -> String {
    format!("{}_{ending}", name().to_uppercase())
}
