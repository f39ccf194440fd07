//! What every service's HTTP API has in common.

pub mod api;
pub mod paging;
pub mod probes;
pub mod problem;
pub mod server;
pub mod tokens;
mod turns;

pub use turns::{Turns, Uploads};

kernel_values::catalog!();
