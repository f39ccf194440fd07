//! The append-only, hash-chained journal: its stored shapes, appending, reading and its mirror. Beside it
//! is the log of people's [`actions`].
//!
//! Nothing here decides what to post.

pub mod actions;
mod chain;
mod damage;
mod journal;
pub mod mirror;
mod portable;
mod scan;
pub mod stored;

pub use chain::{Chain, Hash, Head, Record};
pub use damage::Damage;
pub use journal::{
    LOCK, PAGE_FACTS, append, fact_at, facts_by_key, head, position_before, positions_naming, read, read_of_kind,
    records_at, renew_stamp, stamp, stated_head,
};
pub use portable::PortableFact;
pub use scan::{Scan, Span};
