//! Dumps of the topics, as JSON Lines or one JSON value.

mod posting;
mod record;
mod replay;
mod tally;
mod trial;

use std::sync::Arc;

use kernel_messages::dump::{FileError, Input};
use wallet_domain::Place;
use wallet_events::{Topic, TopicNames};
use wallet_posting::{Delivery, Reader};

pub use self::{posting::ingest, replay::replay, tally::Summary, trial::Trial};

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

impl Format {
    /// Reads a file through, or until `each` returns `false`.
    pub fn read(&self, input: Input, mut each: impl FnMut(Result<Delivery, Skipped>) -> bool) -> Result<(), FileError> {
        records(input, |place, record| each(self.delivery(place, record)))
    }

    fn delivery(&self, place: Place, record: Result<&[u8], String>) -> Result<Delivery, Skipped> {
        let message = record.and_then(|record| record::message(record, self, place.clone()));
        message.map(|message| self.reader.read(message)).map_err(|cause| Skipped { place, cause })
    }
}

/// Splits a file into its records, until `each` returns `false`.
fn records(input: Input, mut each: impl FnMut(Place, Result<&[u8], String>) -> bool) -> Result<(), FileError> {
    let name = Arc::clone(&input.name);
    input.split(|line, record| each(Place::File { name: Arc::clone(&name), line }, record))
}
