//! The one way into the journal: the writer turns each operation into a fact or a dead letter.
//!
//! A refusal is a result and travels in `Ok`. An `Err` means that no answer was reached and nothing was kept.

pub mod bank;
mod batch;
mod closing;
pub mod deals;
mod delivery;
pub mod directory;
mod letter_actions;
pub mod letters;
pub mod log;
mod log_of_actions;
mod manual;
mod outcome;
pub mod periods;
pub mod status;
pub mod step;
pub mod transfer;
mod writer;

pub use batch::Batch;
pub use delivery::{Delivery, PART_WEIGHT_MAX, Reader};
pub use log_of_actions::{Export, phrase_in, record};
pub use manual::{Adjusted, Answer, requests};
pub use outcome::{Outcome, Posted};
pub use writer::Writer;

kernel_values::catalog!();
