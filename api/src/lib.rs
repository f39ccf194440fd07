//! The wallet over HTTP: the API and the console.
//!
//! Handlers parse, make one call and render. Who is asking comes from the token and from nowhere else.

mod app;
mod catalogs;
mod console;
mod error;
mod export;
mod extract;
mod routes;
mod server;
pub mod views;

pub use console::CONSOLE;
pub use error::SERVICE;
pub use extract::person_of;
pub use server::{Demo, Server};

kernel_values::catalog!();
