//! What finance reads: reports, seals and reconciliations.
//!
//! Everything here takes a [`ReadTx`](kernel_store::ReadTx), which cannot write.

pub mod act;
pub mod adjustments_file;
pub mod bank;
mod called;
pub mod closing;
pub mod directory_file;
mod error;
pub mod explain;
pub mod extract;
pub mod hledger;
mod labels;
mod names;
pub mod postings;
pub mod reconcile;
mod russian;
pub mod seal;
pub mod snapshot;
pub mod statement;
pub mod trial_balance;
mod values;
pub mod verification;
pub mod vocabulary;

pub use called::account_called;
pub use error::{Error, Result};
pub use kernel_sheets::Worded;
pub use labels::{LabelRow, Labels};
pub use names::{AccountName, KnownAt, Period};
pub use russian::in_russian;
pub use values::{Date, Money, Term, Time};
