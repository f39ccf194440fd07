//! What other services tell, and the replicas that are kept of it. Each replica comes out the same in any order.

use uuid::Uuid;

use crate::{Timestamp, net::WalletEntry, property::Property};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incoming {
    DealCompleted(CompletedDeal),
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompletedDeal {
    pub id: Uuid,
    pub developer_id: Uuid,
    pub agency_id: Uuid,
    pub agent_id: Option<Uuid>,
    pub investor_id: Uuid,
    pub property: Property,
    pub completed_at: Timestamp,
}

/// A partner has brought in an investor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bond {
    pub id: Uuid,
    pub partner_id: Uuid,
    pub investor_id: Uuid,
    pub created_at: Timestamp,
    pub closed_at: Option<Timestamp>,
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
    pub fn deal_id(&self) -> Option<Uuid> {
        match self {
            Self::DealCompleted(CompletedDeal { id, .. }) | Self::DealCancelled { deal_id: id, .. } => Some(*id),
            Self::Bond(_) | Self::Fixation(_) | Self::Membership(_) | Self::Layout(_) | Self::WalletEntry(_) => None,
        }
    }
}

impl Bond {
    /// Two messages about one bond. Once it is closed, it stays so.
    #[must_use]
    pub fn merged(self, other: Self) -> Self {
        let closed_at = self.closed_at.into_iter().chain(other.closed_at).min();
        Self { closed_at, ..std::cmp::min_by_key(self, other, |it| (it.created_at, it.partner_id, it.investor_id)) }
    }

    pub(crate) fn holds_at(self, time: Timestamp) -> bool {
        self.created_at <= time && self.closed_at.is_none_or(|end| time < end)
    }
}
