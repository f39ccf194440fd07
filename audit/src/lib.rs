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

pub use error::{Error, Result};
pub use names::{AccountName, KnownAt, Period};
pub use values::{Date, Money, Time};

/// Every export is logged with who made it and what it was of.
pub fn log_export(actor: &str, what: &str) {
    tracing::info!(target: "wallet::export", actor, what, "ExportSensitive");
}
