//! The HTTP API of rewards. Its OpenAPI document is made from the same declarations that route it.

mod access;
mod body;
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
pub use error::SERVICE;
pub use server::Server;
