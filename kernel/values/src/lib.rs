//! Money in whole kopecks, time as Moscow counts it, enums with fixed spellings, and words in two languages.

mod cell;
mod field_path;
mod json;
mod money;
mod named;
mod stored_phrase;
pub mod text;
mod time;
mod words;

pub use cell::{Cell, Phrase};
pub use field_path::{FieldFault, FieldPath};
#[doc(hidden)]
pub use i18n_embed_fl::fl;
pub use money::{Amount, BadAmount, Kopecks};
pub use named::UnknownName;
pub use time::{BadTime, Day, Timestamp};
pub use words::{Audience, Catalog, Door, Lang, Words};

catalog!();

/// The system clock, which may step back. Rules never call it: they are given the time.
pub fn now() -> Timestamp {
    chrono::Utc::now().into()
}
