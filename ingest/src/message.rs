use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};
use uuid::Uuid;
use wallet_domain::{Envelope, Operation, Origin, Place, Timestamp};
use wallet_journal::stored::to_bytes;

use crate::Topic;

/// A header's value is copied into every fact of its message, so a longer one is cut there.
const KEPT_HEADER_BYTES_MAX: usize = 256;

/// A name and a value, neither of which need be text.
pub type Header = (Vec<u8>, Option<Vec<u8>>);

/// A message exactly as it arrived.
#[derive(Debug)]
pub struct Message {
    pub topic: Topic,
    pub key: Option<Vec<u8>>,
    /// `None` for a tombstone.
    pub value: Option<Vec<u8>>,
    pub headers: Vec<Header>,
    pub origin: Arc<Origin>,
    pub(crate) hash: OnceLock<[u8; 32]>,
}

/// A message and what it asks for.
#[derive(Debug)]
pub struct Delivery {
    pub message: Message,
    /// The message's `AdjustmentId` or `Id`, if that can be read.
    pub id: Option<Uuid>,
    pub items: Vec<Item>,
    pub(crate) stated_time: OnceLock<Option<Timestamp>>,
}

/// The whole message, or one item of a payout order.
#[derive(Debug)]
pub struct Item {
    pub index: Option<i64>,
    /// The item's id, else the message's.
    pub source_id: Option<Uuid>,
    pub operation: Operation,
    /// The users and companies that it names, as far as they can be read.
    pub holders: Vec<Uuid>,
}

impl Delivery {
    /// Also of an item that was refused, if its message's time can be read.
    pub fn occurred_at(&self, item: &Item) -> Option<Timestamp> {
        let drafted = item.operation.draft().map(|draft| draft.occurred_at);
        drafted.or_else(|| *self.stated_time.get_or_init(|| crate::wire::stated_time(&self.message)))
    }
}

impl Message {
    pub fn new(
        (topic, topic_name): (Topic, Arc<str>),
        place: Place,
        key: Option<Vec<u8>>,
        value: Option<Vec<u8>>,
        headers: Vec<Header>,
    ) -> Self {
        let text = |name| {
            let value = header(&headers, name)?;
            Some(String::from_utf8_lossy(&value[..value.len().min(KEPT_HEADER_BYTES_MAX)]).into_owned())
        };
        let envelope =
            Envelope { topic: topic_name, place, message_id: text("MessageId"), traceparent: text("traceparent") };
        Self { topic, key, value, headers, origin: Arc::new(Origin::Message(envelope)), hash: OnceLock::new() }
    }

    pub fn header(&self, name: &str) -> Option<&[u8]> {
        header(&self.headers, name)
    }

    /// Of its topic, key and value. Headers change from one delivery to the next.
    pub(crate) fn hash(&self) -> [u8; 32] {
        *self.hash.get_or_init(|| Sha256::digest(to_bytes(&(self.topic.name(), &self.key, &self.value))).into())
    }

    pub(crate) fn size(&self) -> usize {
        let size = |bytes: &Option<Vec<u8>>| bytes.as_ref().map_or(0, Vec::len);
        let headers = self.headers.iter().map(|(name, value)| size_of::<Header>() + name.len() + size(value));
        size(&self.key) + size(&self.value) + headers.sum::<usize>()
    }
}

fn header<'a>(headers: &'a [Header], wanted: &str) -> Option<&'a [u8]> {
    headers.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted.as_bytes()))?.1.as_deref()
}
