//! Money in whole kopecks, time as Moscow counts it, and enums with fixed spellings.

mod json;
mod money;
mod named;
pub mod text;
mod time;

pub use money::{Amount, BadAmount, Kopecks};
pub use named::UnknownName;
pub use time::{BadTime, Day, Timestamp};

/// The system clock, which may step back. Rules never call it: they are given the time.
pub fn now() -> Timestamp {
    chrono::Utc::now().into()
}
