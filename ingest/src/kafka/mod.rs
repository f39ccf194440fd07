//! The wallet's clients of Kafka.
//!
//! A group only shares the partitions out. Its members fetch nothing, and a separate consumer reads from where the
//! store says, so neither a slow store nor a rebalance can move an offset.

mod auditor;
mod client;
mod member;
mod probe;
mod producer;
mod reader;
mod rewind;

use std::sync::Arc;

use wallet_journal::StoreError;

pub(crate) use self::{
    auditor::Auditor,
    member::Member,
    reader::{Consumed, Feed, Grant, mark_of},
};
pub use self::{
    client::Connection,
    probe::{Extents, Probe},
    producer::{Outgoing, Producer, Sent},
    rewind::{Moved, Rewind, Target},
};
use crate::TopicNames;

pub const NOTIFICATIONS_TOPIC: &str = "pin.wallet.transaction-recorded.v1";

#[derive(Clone)]
pub struct Settings {
    pub connection: Connection,
    pub topics: TopicNames,
    /// In the order of [`Topic::ALL`](crate::Topic::ALL).
    pub groups: [Arc<str>; 4],
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a Kafka setting is wrong: {0}")]
    Setting(String),
    #[error("Kafka: {0}")]
    Kafka(String),
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<rdkafka::error::KafkaError> for Error {
    fn from(error: rdkafka::error::KafkaError) -> Self {
        Self::Kafka(error.to_string())
    }
}
