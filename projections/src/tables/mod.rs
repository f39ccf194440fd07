//! One file for each projection: its table, its fold and its queries.

pub mod agency_agents;
pub mod balances;
pub mod days;
pub mod documents;
pub mod entries;
pub mod facts;
pub mod manual_facts;
pub mod manual_ids;
pub mod monthly_totals;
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
    documents::DOCUMENTS,
    days::DAYS,
    manual_facts::MANUAL_FACTS,
    manual_ids::MANUAL_IDS,
];
