//! What every service's HTTP API has in common.

pub mod admission;
pub mod api;
pub mod connections;
mod held_body;
pub mod paging;
pub mod probes;
pub mod problem;
pub mod server;
pub mod tokens;
mod turns;

pub use turns::{Turns, Uploads};

kernel_values::catalog!();
