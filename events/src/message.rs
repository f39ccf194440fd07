use std::sync::{Arc, OnceLock};

use kernel_messages::{Header, Mapping, header, kept_text, traceparent};
use sha2::{Digest, Sha256};
use wallet_domain::{Envelope, Origin, Place};

use crate::Topic;

/// A message exactly as it arrived.
#[derive(Debug)]
pub struct Message {
    pub topic: Topic,
    pub key: Option<Vec<u8>>,
    /// `None` for a tombstone.
    pub value: Option<Vec<u8>>,
    pub headers: Vec<Header>,
    pub origin: Arc<Origin>,
    /// How it is to be read, if not by the contract as it stands.
    pub mapping: Option<Arc<Mapping>>,
    hash: OnceLock<[u8; 32]>,
}

impl Message {
    pub fn new(
        (topic, topic_name): (Topic, Arc<str>),
        place: Place,
        key: Option<Vec<u8>>,
        value: Option<Vec<u8>>,
        headers: Vec<Header>,
    ) -> Self {
        let (message_id, traceparent) = (kept_text(&headers, "MessageId"), traceparent(&headers));
        let envelope = Envelope { topic: topic_name, place, message_id, traceparent };
        Self::kept(topic, Arc::new(Origin::Message(envelope)), key, value, headers)
    }

    /// One that arrived earlier, and was kept.
    pub fn kept(
        topic: Topic,
        origin: Arc<Origin>,
        key: Option<Vec<u8>>,
        value: Option<Vec<u8>>,
        headers: Vec<Header>,
    ) -> Self {
        Self { topic, key, value, headers, origin, mapping: None, hash: OnceLock::new() }
    }

    pub fn mapping_text(&self) -> Option<Arc<str>> {
        self.mapping.as_ref().map(|mapping| Arc::clone(&mapping.text))
    }

    pub fn header(&self, name: &str) -> Option<&[u8]> {
        header(&self.headers, name)
    }

    /// Of its topic, key and value. Headers change from one delivery to the next.
    pub fn hash(&self) -> [u8; 32] {
        let parts = (self.topic.name(), &self.key, &self.value);
        *self
            .hash
            .get_or_init(|| Sha256::digest(borsh::to_vec(&parts).expect("no source gives a message of 4 GiB")).into())
    }

    pub fn size(&self) -> usize {
        let size = |bytes: &Option<Vec<u8>>| bytes.as_ref().map_or(0, Vec::len);
        let headers = self.headers.iter().map(|(name, value)| size_of::<Header>() + name.len() + size(value));
        size(&self.key) + size(&self.value) + headers.sum::<usize>()
    }
}
