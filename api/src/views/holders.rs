use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{Date, Labels, Money, Time};
use wallet_domain::Kopecks;
use wallet_projections::{AgentPart, EntryTotals, OwnEntry};

use super::EntryView;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnEntryView {
    #[serde(flatten)]
    entry: EntryView,
    transaction_id: Uuid,
    operation_kind: &'static str,
    source_id: Uuid,
    occurred_at: Time,
    /// Where it occurred in a period that was already closed, and counts on this day instead.
    booked_on: Option<Date>,
    receipt_id: Option<Uuid>,
    payout_order_id: Option<Uuid>,
    /// The number of its document, receipt or payout order.
    document: Option<String>,
    agency_id: Option<Uuid>,
    /// Of an adjustment or its reversal: what it is for, or `Resplit`.
    purpose: Option<&'static str>,
}

impl OwnEntryView {
    pub fn new(OwnEntry { fact, line, .. }: &OwnEntry, labels: &Labels) -> Self {
        Self {
            entry: EntryView::new(fact.id(), line),
            transaction_id: fact.id(),
            operation_kind: fact.key.kind.name(),
            source_id: fact.key.source,
            occurred_at: Time(fact.occurred_at),
            booked_on: fact.booked_on.map(Date),
            receipt_id: fact.concerns.receipt,
            payout_order_id: fact.concerns.payout_order,
            document: labels.document(fact),
            agency_id: fact.concerns.agency,

            purpose: fact.purpose(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnEntries {
    pub items: Vec<OwnEntryView>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
    pub totals: TotalsView,
}

/// Of the whole period, not of one page. The two balances count entries of every kind.
#[derive(Debug, Serialize, ToSchema)]
pub struct TotalsView {
    opening: Money,
    credits: Money,
    debits: Money,
    closing: Money,
}

impl From<EntryTotals> for TotalsView {
    fn from(EntryTotals { opening, credits, debits, closing }: EntryTotals) -> Self {
        Self { opening: Money(opening), credits: Money(credits), debits: Money(debits), closing: Money(closing) }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AgentBalanceView {
    agent_user_id: Uuid,
    /// What this agency's commissions and adjustments brought the agent.
    earned: Money,
    paid: Money,
    balance: Money,
    /// Some payouts named no agency, and could have been another's.
    estimated: bool,
}

impl From<&AgentPart> for AgentBalanceView {
    fn from(&AgentPart { agent, earned, paid, is_estimated }: &AgentPart) -> Self {
        let balance = Money(Kopecks(earned.0 - paid.0));
        Self { agent_user_id: agent, earned: Money(earned), paid: Money(paid), balance, estimated: is_estimated }
    }
}
