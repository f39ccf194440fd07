//! Dead letters: refused operations, kept with their messages. All SQL of their two tables is in this folder.

mod accepted;
pub mod alerts;
mod fingerprint;
mod letter;
mod query;
mod shapes;
pub(crate) mod table;
pub(crate) mod waiters;

pub(crate) use self::fingerprint::Fingerprint;
pub use self::{
    letter::Letter,
    query::{Group, LetterFilter, Listing, OpenLetters, by_ids, count_open, last_id, open_by_code, summary},
    table::{concerns_of, message_of},
};
