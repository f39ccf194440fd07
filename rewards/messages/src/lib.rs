//! The messages that rewards consumes, and the events that it publishes.

mod decode;
mod encode;
mod message;
mod published;
mod topics;

pub use decode::decode;
pub use encode::{Encoded, encode};
pub use kernel_messages::{Mapping, message_id};
pub use message::{Delivery, Message, traceparent_or_new};
pub use published::{add_to_summary, type_and_time};
pub use topics::{OutTopic, Topic};

kernel_values::catalog!();

pub type Mappings = kernel_messages::Mappings<Topic>;

/// The ruble's id in the platform's catalogue, unless the operator gives another.
pub const DEFAULT_CURRENCY_ID: uuid::Uuid = uuid::uuid!("00000643-0000-4000-8000-000000000643");
