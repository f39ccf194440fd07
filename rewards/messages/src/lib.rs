//! The messages that rewards consumes, and the events that it publishes.

mod decode;
mod encode;
mod message;
mod published;
mod topics;

pub use decode::decode;
pub use encode::{Encoded, encode};
pub use message::{Delivery, Message, traceparent_or_new};
pub use published::{add_told, type_and_time};
pub use topics::{OutTopic, Topic};
pub use wallet_events::{Mapping, message_id};

pub type Mappings = wallet_events::Mappings<Topic>;

/// The ruble's id in the platform's catalogue, unless the operator gives another.
pub const DEFAULT_CURRENCY_ID: uuid::Uuid = uuid::uuid!("00000643-0000-4000-8000-000000000643");
