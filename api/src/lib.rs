//! The wallet over HTTP: the API, the console and the probes.
//!
//! Handlers parse, make one call and render. Who is asking comes from the token and from nowhere else.

mod app;
pub mod auth;
mod console;
mod export;
mod extract;
mod paging;
pub mod probes;
mod problem;
mod routes;
mod server;

pub use server::{Server, ServerError};
