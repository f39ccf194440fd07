//! The wallet over HTTP: the API and the console.
//!
//! Handlers parse, make one call and render. Who is asking comes from the token and from nowhere else.

mod app;
mod console;
mod error;
mod export;
mod extract;
mod permission;
mod routes;
mod server;
pub mod views;

pub use console::CONSOLE;
pub use error::SERVICE;
pub use permission::Permission;
pub use server::{Demo, Server};
