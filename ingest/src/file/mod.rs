//! Dumps of the topics, as JSON Lines or one JSON value.

mod committing;
mod posting;
mod record;
mod replay;
mod spool;
mod tally;
mod trial;

use std::{io::Read, sync::Arc};

use kernel_store::StoreError;
use wallet_domain::Place;
use wallet_events::{Message, Topic, TopicNames, dump};
use wallet_posting::{Delivery, Reader};

pub use self::{posting::ingest, replay::replay, tally::Summary, trial::Trial};

/// A file, named as its user knows it. One named `*.json` holds JSON values laid out in any way.
pub struct Input {
    pub name: Arc<str>,
    pub bytes: Box<dyn Read + Send>,
}

#[derive(Clone, Debug, Default)]
pub struct Format {
    pub reader: Reader,
    pub names: TopicNames,
    /// Each record is a bare payload of this topic.
    pub topic: Option<Topic>,
}

/// A line that is no record of the wallet's topics. It never quotes the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: skipped: {cause}")]
pub struct Skipped {
    pub place: Place,
    pub cause: String,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: Arc<str>, cause: String },
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Format {
    /// Reads a file through, or until `each` returns `false`.
    pub fn read(&self, input: Input, mut each: impl FnMut(Result<Delivery, Skipped>) -> bool) -> Result<(), FileError> {
        self.messages(input, |message| each(message.map(|message| self.reader.read(message))))
    }

    fn messages(&self, input: Input, mut each: impl FnMut(Result<Message, Skipped>) -> bool) -> Result<(), FileError> {
        records(input, |place, record| {
            let message = record.and_then(|record| record::message(record, self, place.clone()));
            each(message.map_err(|cause| Skipped { place, cause }))
        })
    }
}

/// Splits a file into its records, until `each` returns `false`.
fn records(
    Input { name, bytes }: Input,
    mut each: impl FnMut(Place, Result<&[u8], String>) -> bool,
) -> Result<(), FileError> {
    let take = |line, record: Result<&[u8], String>| each(Place::File { name: Arc::clone(&name), line }, record);
    dump::split(&name, bytes, take).map_err(|error| FileError::Unreadable { name, cause: error.to_string() })
}
