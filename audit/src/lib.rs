//! What finance reads: reports, seals and reconciliations.
//!
//! Everything here takes a [`ReadTx`](kernel_store::ReadTx), which cannot write.

pub mod act;
pub mod bank;
mod called;
mod error;
pub mod explain;
pub mod extract;
pub mod hledger;
mod labels;
mod names;
pub mod postings;
pub mod reconcile;
pub mod seal;
pub mod snapshot;
pub mod statement;
pub mod titles;
pub mod trial_balance;
mod values;
pub mod verification;

pub use called::{account_called, account_called_quietly, meant, open_account_called};
pub use error::{Error, Result};
pub use labels::{LabelRow, Labels, NamedAccount};
pub use names::{KnownAt, Period};
pub use values::{Date, Money, Term, Time};

kernel_values::catalog!();
