//! Dead letters: refused operations, kept with their messages. All SQL of their two tables is in this folder.

mod accepted;
pub mod alerts;
mod fingerprint;
mod intents;
mod letter;
mod query;
pub(crate) mod reread;
mod shapes;
pub(crate) mod table;
pub(crate) mod upgrade;
pub(crate) mod verify;
pub(crate) mod waiters;

pub(crate) use self::{
    fingerprint::Fingerprint,
    intents::{intents_in, load_for_intents},
    letter::item_at,
    query::in_steps,
};
pub use self::{
    intents::{Progress, intents_of, progress_of, settled_by},
    letter::Letter,
    query::{
        Group, LetterFilter, Listing, OpenLetters, by_ids, count_open, last_id, named, oldest_open_of, open_before,
        open_by_code, summary,
    },
    table::{concerns_of, map_messages, message_of},
    verify::{WrongLetter, verify, verify_since},
};

/// Read or written at a time, so that a large order's letters are not in memory twice over.
pub(crate) const PART_LETTERS: usize = 4_096;
