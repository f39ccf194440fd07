use std::sync::Arc;

use kernel_messages::{Header, Mapping, Mappings, traceparent};
use rewards_domain::{Result, incoming::Incoming};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::{Topic, decode};

/// A message as it arrived.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub topic: Topic,
    /// A file and its line, or a partition and its offset.
    pub place: String,
    pub key: Option<Vec<u8>>,
    /// `None` for a tombstone.
    pub value: Option<Vec<u8>>,
    pub traceparent: Option<String>,
    /// How it is read. Its letter keeps this.
    pub mapping: Option<Arc<Mapping>>,
}

/// A message, with what it says.
#[derive(Debug)]
pub struct Delivery {
    pub message: Message,
    pub incoming: Result<Incoming>,
}

impl Message {
    pub fn new(topic: Topic, place: String, key: Option<Vec<u8>>, value: Option<Vec<u8>>, headers: &[Header]) -> Self {
        // It is stored as text, which cannot hold every byte.
        let traceparent = traceparent(headers).filter(|text| !text.contains('\0'));
        Self { topic, place, key, value, traceparent, mapping: None }
    }

    /// Without any, it keeps the one that it has.
    #[must_use]
    pub fn mapped(self, mappings: Option<&Mappings<Topic>>) -> Self {
        Self { mapping: mappings.and_then(|all| all.of(self.topic)).or(self.mapping), ..self }
    }

    pub fn read(self, currency_id: Uuid) -> Delivery {
        let incoming = decode(self.topic, self.value.as_deref(), self.mapping.as_deref(), currency_id);
        Delivery { incoming, message: self }
    }

    /// The same for each delivery of it.
    pub fn hash(&self) -> Vec<u8> {
        let parts = (self.topic.name(), &self.key, &self.value);
        Sha256::digest(borsh::to_vec(&parts).expect("no source gives a message of 4 GiB")).to_vec()
    }

    /// How much of a batch it takes up. What a small message causes is larger than the message.
    pub fn weight(&self) -> usize {
        [&self.key, &self.value].into_iter().flatten().map(Vec::len).sum::<usize>().max(Self::WEIGHT_MIN)
    }

    const WEIGHT_MIN: usize = 2 << 10;
    /// 4,000 ordinary messages. A batch holds its deals until it commits, so a larger one would keep users waiting.
    pub const BATCH_WEIGHT_MAX: usize = 4_000 * Self::WEIGHT_MIN;
}

/// Every event has one, so a change that came with no valid W3C trace context starts a trace.
pub fn traceparent_or_new(given: Option<&str>) -> Arc<str> {
    let is_hex = |part: &str| part.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    let is_valid = |text: &&str| text.split('-').map(str::len).eq([2, 32, 16, 2]) && text.split('-').all(is_hex);
    let new = || format!("00-{}-{:016x}-01", Uuid::new_v4().simple(), Uuid::new_v4().as_u64_pair().1).into();
    given.filter(is_valid).map_or_else(new, Into::into)
}
