//! Tables folded from the journal: how they are defined, kept current, read, verified and rebuilt.
//!
//! None of them is the truth about money. Any can be dropped and folded again.

mod append;
mod db;
mod digests;
mod expected;
mod facts;
mod fold;
mod ids;
mod past;
mod projection;
mod rebuild;
mod refold;
mod tables;
mod verify;
mod views;

pub use append::Appender;
pub use db::WalletDb;
pub use expected::WrongRow;
pub use facts::{FactFilter, FactListing, Listed, OwnEntry, book_next, latest_entries, with_balances};
pub use ids::{ids_between, spans_of_ids};
pub use past::{Cutoff, past_balances};
pub use projection::{Column, Emit, Merge, Projection};
pub use rebuild::{RebuildError, Rebuilt, is_rebuilding, migrate, rebuild};
pub use tables::{
    PROJECTIONS,
    agency_agents::{AgentPart, agencies_of, agent_parts},
    balances::{
        AccountBalance, BalanceFilter, KindTotal, account_by_id, balances, balances_after_id, balances_of,
        load_balances, totals_by_kind,
    },
    days::{bounds_of_days, spans_of_days},
    entries::{EntryFilter, EntryTotals, changes_at, changes_by_day, entries_of, entry_totals, positions_of},
    manual_facts::{manual_facts, spans_of_manual_facts},
    manual_ids::with_tied_facts,
    monthly_totals::{MonthTotal, months},
    resplits::load_resplits,
    settlements::load_settlements,
};
pub use verify::{Verification, WrongBalance, is_sound_after, verify};

/// Told how many facts of how many are done.
pub type Progress<'a> = &'a (dyn Fn(i64, i64) + Sync);
