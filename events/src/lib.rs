//! Messages as they travel: their topics, decoding them into what they state, and encoding notifications.
//!
//! Nothing here decides what a message means for the books.

mod decode;
pub mod json;
mod message;
mod notification;
mod topic;

pub use decode::{decode, decode_on_arrival};
pub use message::{Header, Message};
pub use notification::Notification;
pub use topic::{NOTIFICATIONS_TOPIC, Topic, TopicNames};
