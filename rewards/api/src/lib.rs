//! Rewards over HTTP: the API and the cabinet. The OpenAPI document is made from the same declarations that route it.

mod access;
mod app;
mod body;
mod cabinet;
mod collection;
mod document;
mod downloads;
mod error;
mod routes;
mod routing;
mod selection;
mod server;
mod views;

pub use access::Permission;
pub use cabinet::{CABINET, Demo};
pub use error::SERVICE;
pub use server::Server;

kernel_values::catalog!();
