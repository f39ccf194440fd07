//! What other services tell, and the replicas that are kept of it. Each replica comes out the same in any order.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Timestamp, net::WalletEntry, property::Property};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incoming {
    DealCompleted {
        deal_id: Uuid,
        sale: Sale,
    },
    DealCancelled {
        deal_id: Uuid,
        at: Timestamp,
    },
    Bond(Bond),
    Fixation(Fixation),
    Membership(Membership),
    Layout(Layout),
    /// `None` if it changes no net that rewards keeps.
    WalletEntry(Option<WalletEntry>),
    /// It lets a compacted topic forget a key. What is known stays, since rules and statistics may name it.
    Tombstone,
}

/// What a deal's completion says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sale {
    pub developer_id: Uuid,
    pub agency_id: Uuid,
    pub agent_id: Option<Uuid>,
    pub investor_id: Uuid,
    /// `None` if the deal has not come again since an older release kept it.
    pub property_id: Option<Uuid>,
    pub property: Property,
    pub completed_at: Timestamp,
}

/// A partner has brought in an investor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bond {
    pub id: Uuid,
    /// `None` while only its closing has come.
    pub opening: Option<Opening>,
    pub closed_at: Option<Timestamp>,
}

/// Of two for one bond, the lesser holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Opening {
    pub created_at: Timestamp,
    pub partner_id: Uuid,
    pub investor_id: Uuid,
}

/// A developer has agreed that a client is this agent's. Of two with one id, the lesser holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixation {
    pub id: Uuid,
    pub approved_at: Timestamp,
    pub agent_id: Uuid,
}

/// Of two for one agent, the greater holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Membership {
    pub agent_id: Uuid,
    pub changed_at: Timestamp,
    /// `None` for an independent agent.
    pub agency_id: Option<Uuid>,
}

names! {
    LayoutKind { Layout = "Layout", LayoutGroup = "LayoutGroup" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub kind: LayoutKind,
    pub id: Uuid,
    pub developer_id: Uuid,
}

impl Incoming {
    pub fn sale(&self) -> Option<&Sale> {
        if let Self::DealCompleted { sale, .. } = self { Some(sale) } else { None }
    }

    pub fn deal_id(&self) -> Option<Uuid> {
        match self {
            Self::DealCompleted { deal_id, .. } | Self::DealCancelled { deal_id, .. } => Some(*deal_id),
            Self::Bond(_)
            | Self::Fixation(_)
            | Self::Membership(_)
            | Self::Layout(_)
            | Self::WalletEntry(_)
            | Self::Tombstone => None,
        }
    }
}

/// Whose deal it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parties {
    pub deal_id: Uuid,
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Uuid,
    #[serde(rename = "agencyCompanyId")]
    pub agency_id: Uuid,
    #[serde(rename = "agentUserId")]
    pub agent_id: Uuid,
    pub completed_at: Timestamp,
}

impl Sale {
    /// A store of format 2 kept only the parties, the time and one price. The rest is blank until the deal comes again.
    pub fn is_partial(&self) -> bool {
        self.investor_id.is_nil()
    }

    /// `None` if it has no agent.
    pub fn parties(&self, deal_id: Uuid) -> Option<Parties> {
        let Self { developer_id, agency_id, completed_at, .. } = *self;
        Some(Parties { deal_id, developer_id, agency_id, agent_id: self.agent_id?, completed_at })
    }
}

impl Bond {
    /// Two messages about one bond. Once it is closed, it stays so.
    #[must_use]
    pub fn merged(self, other: Self) -> Self {
        let opening = self.opening.into_iter().chain(other.opening).min();
        let closed_at = self.closed_at.into_iter().chain(other.closed_at).min();
        Self { opening, closed_at, ..self }
    }

    pub fn investor_id(self) -> Option<Uuid> {
        self.opening.map(|it| it.investor_id)
    }

    /// `None` unless it holds at that time.
    pub(crate) fn opening_at(self, time: Timestamp) -> Option<Opening> {
        self.opening.filter(|it| it.created_at <= time && self.closed_at.is_none_or(|end| time < end))
    }
}
