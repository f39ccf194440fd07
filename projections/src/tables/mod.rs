//! One file for each projection: its table, its fold and its queries.

pub mod balances;
pub mod entries;
pub mod settlements;

use crate::Projection;

pub const PROJECTIONS: &[Projection] = &[balances::BALANCES, entries::ENTRIES, settlements::SETTLEMENTS];
