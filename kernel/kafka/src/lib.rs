//! Consuming with offsets in the store, and publishing from a cursor there.
//!
//! A group only shares the partitions out. Its members fetch nothing, and a separate client reads from where the
//! store says, so neither a slow store nor a rebalance can move an offset.

mod client;
mod consumer;
mod continuity;
mod delivery;
mod error;
mod fetcher;
pub mod gauges;
pub mod health;
mod intake;
mod lease;
mod member;
mod probe;
mod producer;
mod progress;
mod publisher;
mod rewind;
mod span;
mod step;
mod subscription;
mod tasks;
pub mod topics;

pub use client::Connection;
pub use consumer::Consumer;
pub use error::{Error, Result};
pub use fetcher::{Record, Source};
pub use intake::Intake;
pub use probe::Probe;
pub use producer::{Outgoing, Producer, Sent};
pub use progress::Progress;
pub use publisher::{Outbox, Publisher};
pub use rewind::{Moved, Rewind, Target};
pub use span::span;
pub use step::{Step, advance_bookmarks};
pub use tasks::Tasks;
