//! Tables folded from the journal: how they are defined, kept current, read, verified and rebuilt.
//!
//! None of them is the truth about money. Any can be dropped and folded again.

mod books;
mod expected;
mod facts;
mod fold;
mod notification;
mod projection;
mod rebuild;
mod replay;
mod tables;
mod verify;

pub use books::Books;
pub use expected::WrongRow;
pub use facts::{FactFilter, FactPage, Listed, list_facts, with_balances};
pub use notification::Notification;
pub use projection::{Column, Emit, Merge, Projection};
pub use rebuild::{RebuildError, Rebuilt, migrate, rebuild};
pub use tables::{
    PROJECTIONS,
    balances::{AccountBalance, BalanceFilter, Cutoff, account_by_id, balances, balances_of, load_balances},
    settlements::load_settlements,
};
pub use verify::{Verification, WrongBalance, verify};

/// Told how many facts of how many are done.
pub type Progress<'a> = &'a (dyn Fn(i64, i64) + Sync);
