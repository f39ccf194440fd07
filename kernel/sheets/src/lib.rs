//! Tables in and out: reading them as people save them, and writing reports in English or Russian.

mod catalogue;
mod cell;
mod error;
pub mod report;
pub mod sheet;
mod spelled;
mod words;

pub use catalogue::Catalogue;
pub use cell::Cell;
pub use error::{Error, Result};
pub use spelled::rubles_in_words;
pub use words::{Lang, Worded, Words};
