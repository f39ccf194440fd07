use std::{fmt, sync::Arc};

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
    pub fn new(actor: &str, reason: &str) -> Result<Self, String> {
        let checked = |what: &str, text: &str| match text.trim() {
            "" => Err(format!("the {what} is empty")),
            text if text.contains('\0') => Err(format!("the {what} holds a NUL character")),
            text if text.chars().count() > ATTRIBUTION_CHARS_MAX => {
                Err(format!("the {what} is longer than {ATTRIBUTION_CHARS_MAX} characters"))
            }
            text => Ok(text.to_owned()),
        };
        Ok(Self { actor: checked("actor", actor)?, reason: checked("reason", reason)? })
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

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(Envelope { topic, place, .. }) => write!(f, "{topic}, {place}"),
            Self::Manual { actor, reason, approver: None, .. } => write!(f, "{actor}, by hand: {reason}"),
            Self::Manual { actor, reason, approver: Some(approver), .. } => {
                write!(f, "{actor}, by hand, approved by {approver}: {reason}")
            }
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
