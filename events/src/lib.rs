//! Messages as they travel: their topics, decoding them into what they state, and encoding notifications.
//!
//! Nothing here decides what a message means for the books.

mod decode;
mod encode;
mod message;
mod notification;
mod topic;

pub use decode::{decode, decode_on_arrival};
pub use encode::{Split, encode};
pub use message::Message;
pub use notification::Notification;
pub use topic::{MANUAL_TOPIC, NOTIFICATIONS_TOPIC, Topic, TopicNames};

kernel_values::catalog!();
