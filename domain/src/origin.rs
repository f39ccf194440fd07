use std::{fmt, sync::Arc};

/// Where a fact came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Message(Envelope),
    Manual { actor: String, reason: String },
}

/// What is known about a message, apart from its key and value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub topic: Arc<str>,
    pub place: Place,
    pub message_id: Option<String>,
    pub traceparent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Kafka { partition: i32, offset: i64 },
    File { name: Arc<str>, line: u64 },
}

impl Origin {
    pub fn envelope(&self) -> Option<&Envelope> {
        match self {
            Self::Message(envelope) => Some(envelope),
            Self::Manual { .. } => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(Envelope { topic, place, .. }) => write!(f, "{topic}, {place}"),
            Self::Manual { actor, reason } => write!(f, "{actor}, by hand: {reason}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kafka { partition, offset } => write!(f, "partition {partition} offset {offset}"),
            Self::File { name, line } => write!(f, "{name}:{line}"),
        }
    }
}
