//! The way into the journal: messages become operations, and the writer turns each into a fact or a dead letter.
//!
//! A refusal is a result and travels in `Ok`. An `Err` means that no answer was reached and nothing was kept.

pub mod file;
mod intake;
mod json;
pub mod kafka;
pub mod letters;
mod manual;
mod message;
pub mod offsets;
pub mod status;
mod topic;
pub mod transfer;
pub mod wire;
pub mod worker;
mod writer;

pub use manual::{Adjusted, Adjustment, ManualError};
pub use message::{Delivery, Header, Item, Message};
pub use topic::{Topic, TopicNames};
pub use writer::{Outcome, Posted, Writer};
