//! What people post by hand. One that is refused is an error to its caller, never a dead letter.

mod answer;
mod facts;
mod instructing;
pub mod requests;
mod shapes;
mod warnings;

pub use answer::{Adjusted, Answer};
