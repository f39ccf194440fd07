//! Who earns what on a deal, and the life cycle of each entity.
//!
//! Nothing here does I/O or reads a clock. An operation checks the state first and the values second, changes its
//! entities in place, and notes in a [`Change`] what must be stored with them.

/// An enum whose variants are spelled the same in JSON, events and tables.
macro_rules! names {
    ($($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal),+ })+) => {$(
        kernel_values::named_enum! {
            $(#[$meta])*
            #[derive(serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
            pub enum $name { $($variant = $text,)+ }
        }
    )+};
}

pub mod accrual;
mod cells;
mod change;
pub mod compensation;
mod dates;
pub mod deal;
pub mod directory;
pub mod doubts;
#[cfg(test)]
mod examples;
pub mod export;
pub mod faults;
pub mod given;
pub mod ids;
pub mod incoming;
pub mod listed;
pub mod net;
pub mod order;
pub mod payout_return;
mod percent;
mod period;
pub mod policy;
pub mod pricing;
pub mod property;
pub mod receipt;
pub mod receivable;
pub mod referral;
mod refusal;
pub mod rule;
pub mod search;
pub mod stage;
pub mod statistics;
pub mod story;
pub mod terms;
pub mod totals;

pub use change::{Adjustment, AdjustmentKind, CancelReason, Change, Event, Hold, Meta, Notice, Step};
pub use dates::{DatedBy, Dates};
pub use kernel_values::{Day, Kopecks, Timestamp};
pub use percent::Percent;
pub use period::{NewEnd, Period};
pub use refusal::{Code, Refusal, Result, not_found};

kernel_values::catalog!();

/// The identifier of a status, a kind or a field, which people see by its name.
pub fn term(identifier: impl AsRef<str>) -> kernel_values::Cell {
    WORDS.term(identifier)
}
