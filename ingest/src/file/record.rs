//! From a dump's record to a message of one of the wallet's topics.

use std::sync::Arc;

use kernel_messages::dump::Record;
use wallet_domain::Place;
use wallet_events::{MANUAL_TOPIC, Message};

use super::Format;

pub(super) fn message(record: &[u8], format: &Format, place: Place) -> Result<Message, String> {
    let topic_named = |name: &str| match format.names.find(name) {
        None if name == MANUAL_TOPIC => {
            Err("it is an extract's manual fact, which only `wallet snapshot` replays".into())
        }
        found => found.ok_or_else(|| format!("{:.250} is not one of the wallet's topics", format!("{name:?}"))),
    };
    let Record { topic, key, value, headers, mapping } = Record::parse(record, format.topic, topic_named)?;
    let mut message = Message::new((topic, Arc::clone(format.names.of(topic))), place, key, value, headers);
    message.mapping = mapping;
    Ok(message)
}
