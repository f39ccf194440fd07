//! What people and programs read. Nothing here writes to the store.

mod cell;
pub mod views;

pub use cell::Cell;
