//! One file for each projection: its table, its fold and its queries.

pub mod agency_agents;
pub mod balances;
pub mod days;
pub mod entries;
pub mod facts;
pub mod manual_facts;
pub mod manual_ids;
pub mod monthly_totals;
pub mod receipts_and_orders;
pub mod resplits;
pub mod settlements;

use crate::Projection;

pub const PROJECTIONS: &[Projection] = &[
    balances::BALANCES,
    entries::ENTRIES,
    settlements::SETTLEMENTS,
    resplits::RESPLITS,
    agency_agents::AGENCY_AGENTS,
    monthly_totals::MONTHLY_TOTALS,
    facts::FACTS,
    receipts_and_orders::RECEIPTS_AND_ORDERS,
    days::DAYS,
    manual_facts::MANUAL_FACTS,
    manual_ids::MANUAL_IDS,
];
