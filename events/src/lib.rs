//! Messages as they travel: their topics, decoding them into what they state, and encoding notifications.
//!
//! Nothing here decides what a message means for the books.

mod decode;
pub mod dump;
mod encode;
pub mod json;
mod mapping;
mod message;
mod notification;
mod position;
mod topic;

pub use decode::{decode, decode_on_arrival, json_of};
pub use encode::{Split, encode};
pub use mapping::{Mapped, Mapping, Mappings};
pub use message::{Header, Message, traceparent};
pub use notification::{Money, Notification};
pub use position::{message_id, position_in};
pub use topic::{MANUAL_TOPIC, NOTIFICATIONS_TOPIC, Topic, TopicNames};
