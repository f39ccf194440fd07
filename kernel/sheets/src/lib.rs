//! Tables in and out: reading them as people save them, and writing reports in English or Russian.

pub mod act;
mod error;
pub mod report;
pub mod sheet;
mod spelled;

pub use error::{Error, Result};

kernel_values::catalog!();
