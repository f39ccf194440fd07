//! What every service's command line has in common. Options take their variables' prefix from the program's name.

pub mod actor;
pub mod input;
pub mod kafka_options;
mod logging;
mod name;
pub mod offsets;
pub mod output;
mod program;
pub mod progress;
pub mod saved_file;
pub mod service;
pub mod table;
pub mod token_options;
pub mod topics;

pub use program::{EXIT_STATUSES, Program};
