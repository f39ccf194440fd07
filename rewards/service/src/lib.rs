//! What can be done to rewards. Each operation reads what the domain needs, lets it decide, and stores the result.
//!
//! Writers lock in one order, so that they never wait for each other in a circle: the bonds, a payout order or a
//! setting, then deals, then receipts or holders, and last the agents' statistics and the totals.

pub mod accruals;
mod act;
pub mod compensations;
pub mod consuming;
pub mod directory;
pub mod exports;
pub mod files;
pub mod letters;
pub mod listed;
pub mod names;
pub mod nets;
pub mod orders;
mod prices;
pub mod quotes;
pub mod receipts;
pub mod referrals;
mod reports;
pub mod repricing;
pub mod settings;
pub mod statistics;
pub mod summaries;
pub mod verify;
mod work;

pub use work::{Author, Error, New, Once, Result, Service, Target, Work, describe_notices};

kernel_values::catalog!();
