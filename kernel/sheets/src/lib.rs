//! Tables in and out: reading them as people save them, and writing reports in English or Russian.

mod error;
pub mod report;
pub mod sheet;
mod spelled;

pub use error::{Error, Result};
pub use spelled::rubles_in_words;

kernel_values::catalog!();
