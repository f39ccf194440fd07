//! What finance reads: reports, seals and reconciliations.
//!
//! Everything here takes a [`Snapshot`](kernel_store::Snapshot), which cannot write.

pub mod adjustments_file;
mod error;
pub mod explain;
pub mod hledger;
mod names;
pub mod reconcile;
pub mod seal;
pub mod statement;
pub mod trial_balance;
mod values;
pub mod verification;

pub use error::{Error, Result};
pub use names::{AccountName, KnownAt, Period};
pub use values::{Date, Money, Time};
