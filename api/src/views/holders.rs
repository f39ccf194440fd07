use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{Money, Time};
use wallet_domain::Kopecks;
use wallet_projections::{AgentPart, OwnEntry};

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
}

impl From<&OwnEntry> for OwnEntryView {
    fn from(OwnEntry { fact, line, .. }: &OwnEntry) -> Self {
        Self {
            entry: EntryView::new(fact.id(), line),
            transaction_id: fact.id(),
            operation_kind: fact.key.kind.name(),
            source_id: fact.key.source,
            occurred_at: Time(fact.occurred_at),
        }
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
