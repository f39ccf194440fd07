use std::{fmt, sync::Arc};

use kernel_values::{Cell, Phrase, phrase, text::IS_EMPTY, words};

/// Where a fact came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Message(Envelope),
    /// `approver` is the second person, where one was needed. `document` is the number of a paper behind it.
    Manual {
        actor: String,
        reason: String,
        approver: Option<String>,
        document: Option<String>,
    },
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

const ATTRIBUTION_CHARS_MAX: usize = 1_000;

/// Who did something by hand, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribution {
    pub actor: String,
    pub reason: String,
}

impl Attribution {
    pub fn new(actor: &str, reason: &str) -> Result<Self, Phrase> {
        let checked = |text: &str| match text.trim() {
            "" => Err(IS_EMPTY.into()),
            text if text.contains('\0') => Err(phrase!("origin-holds-nul-character")),
            text if text.chars().count() > ATTRIBUTION_CHARS_MAX => {
                Err(phrase!("origin-is-longer-than-characters", most = ATTRIBUTION_CHARS_MAX))
            }
            text => Ok(text.to_owned()),
        };
        let actor = checked(actor).map_err(|fault| fault.of(words!("actor")))?;
        let reason = checked(reason).map_err(|fault| fault.of(words!("reason")))?;
        Ok(Self { actor, reason })
    }
}

impl Origin {
    pub fn by_hand(by: &Attribution, approver: Option<&str>, document: Option<&str>) -> Self {
        Self::Manual {
            actor: by.actor.clone(),
            reason: by.reason.clone(),
            approver: approver.map(Into::into),
            document: document.map(Into::into),
        }
    }

    pub fn approver(&self) -> Option<&str> {
        if let Self::Manual { approver, .. } = self { approver.as_deref() } else { None }
    }

    pub fn document(&self) -> Option<&str> {
        if let Self::Manual { document, .. } = self { document.as_deref() } else { None }
    }

    pub fn envelope(&self) -> Option<&Envelope> {
        match self {
            Self::Message(envelope) => Some(envelope),
            Self::Manual { .. } => None,
        }
    }
}

impl From<&Origin> for Phrase {
    fn from(origin: &Origin) -> Self {
        match origin {
            Origin::Message(Envelope { topic, place: Place::Kafka { partition, offset }, .. }) => {
                phrase!("from-kafka", topic = &**topic, partition = i64::from(*partition), offset = *offset)
            }
            Origin::Message(_) => Phrase::verbatim(origin),
            Origin::Manual { actor, reason, approver: None, .. } => {
                phrase!("by-hand", actor = Cell::person(actor), reason)
            }
            Origin::Manual { actor, reason, approver: Some(approver), .. } => {
                phrase!("by-hand-approved", actor = Cell::person(actor), approver = Cell::person(approver), reason)
            }
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(Envelope { topic, place, .. }) => write!(f, "{topic}, {place}"),
            Self::Manual { .. } => Phrase::from(self).fmt(f),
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
