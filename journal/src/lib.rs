//! The two stores, and the append-only, hash-chained journal in them.
//!
//! Everything that differs between SQLite and PostgreSQL is in [`store`]. Nothing here decides what to post.

mod chain;
mod error;
mod journal;
pub mod mirror;
mod portable;
mod scan;
pub mod schema;
pub mod store;
pub mod stored;

pub use chain::{Chain, Hash, Head, Record};
pub use error::{Damage, Result, StoreError};
pub use journal::{
    PAGE_FACTS, append, fact_at, facts_by_key, head, position_before, read, records_at, renew_stamp, stated_head,
};
pub use portable::PortableFact;
pub use scan::Scan;

use wallet_domain::Timestamp;

/// The system clock, which may step back.
pub fn now() -> Timestamp {
    chrono::Utc::now().into()
}
