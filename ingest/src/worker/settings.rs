use std::{sync::Arc, time::Duration};

use kernel_kafka::{Connection, Probe, Result};
use wallet_domain::Timestamp;
use wallet_events::TopicNames;
use wallet_posting::Reader;

pub struct Worker {
    pub store_url: String,
    pub kafka: KafkaSettings,
    pub reader: Reader,
    /// How long a letter may wait before it is raised.
    pub grace: Duration,
    /// `None` publishes nothing.
    pub publishing: Option<Publishing>,
    pub exports_spans: bool,
}

pub struct Publishing {
    pub topic: String,
    /// Facts that occurred earlier are passed over.
    pub notify_from: Option<Timestamp>,
}

#[derive(Clone)]
pub struct KafkaSettings {
    pub connection: Connection,
    pub topics: TopicNames,
    /// In the order of [`Topic::ALL`](wallet_events::Topic::ALL).
    pub groups: [Arc<str>; wallet_events::Topic::ALL.len()],
}

impl KafkaSettings {
    pub fn probe(&self) -> Result<Probe> {
        Probe::new(&self.connection, &self.groups[0])
    }
}
