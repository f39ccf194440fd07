//! What people and programs read: listings, reports and reconciliations. Nothing here writes to the store.

pub mod adjustments_file;
mod cell;
pub mod explain;
pub mod hledger;
mod names;
pub mod reconcile;
pub mod report;
pub mod seal;
pub mod sheet;
pub mod statement;
pub mod trial_balance;
pub mod views;
mod words;

use wallet_domain::Kopecks;
use wallet_journal::StoreError;

pub use self::{
    cell::Cell,
    names::{AccountName, KnownAt, Period},
    words::{Lang, Words},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for, or the file that was given, is wrong. It never quotes an amount.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    NotFound(String),
    #[error("cannot write the report")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every export is logged with who made it and what it was of.
pub fn log_export(actor: &str, what: &str) {
    tracing::info!(target: "wallet::export", actor, what, "ExportSensitive");
}

fn add(sum: &mut Kopecks, more: Kopecks) -> Result<()> {
    *sum = sum.checked_add(more).ok_or_else(|| Error::Input("a total is too large to hold".into()))?;
    Ok(())
}
