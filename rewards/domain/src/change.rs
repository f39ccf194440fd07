//! What is stored together with the entities that an operation changes.

use std::sync::Arc;

use kernel_values::phrase;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Code, Kopecks, Result, Timestamp,
    accrual::{Accrual, AccrualStatus},
    compensation::{Compensation, CompensationStatus, Shares},
    net::{EventKey, EventKind, Holder, HolderKind},
    order::{Order, OrderStatus},
    payout_return::Returned,
    referral::{Referral, ReferralStatus},
    rule::Rule,
};

/// What every entity has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Meta {
    pub id: Uuid,
    pub version: i64,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    #[serde(skip)]
    pub created_by: String,
    #[serde(skip)]
    pub updated_by: String,
}

/// One version of an entity, in its history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    #[serde(skip)]
    pub entity_id: Uuid,
    #[serde(skip)]
    pub version: i64,
    pub action: String,
    /// The token's user, or `rewards` for what a message has caused.
    pub actor: String,
    /// When it was recorded.
    pub at: Timestamp,
    #[serde(skip)]
    pub reason: Option<String>,
    /// For a receipt or a payment, when the bank moved the money.
    pub occurred_at: Option<Timestamp>,
}

names! {
    /// Whose correction it is: of the gross by the developer or by PIN, of the agent's share, or of a referral.
    AdjustmentKind { DeveloperGross = "DeveloperGross", PlatformGross = "PlatformGross", Distribution = "Distribution", Referral = "Referral" }
    CancelReason {
        DealCancelled = "DealCancelled", DeveloperRejected = "DeveloperRejected", BondRevoked = "BondRevoked", Manual = "Manual",
        Repriced = "Repriced"
    }
    /// Why no order may take a share.
    Hold { OpenCompensation = "OpenCompensation", DealCancelled = "DealCancelled", CommissionTakenBack = "CommissionTakenBack" }
}

/// The audit row of a correction. It is never changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Adjustment {
    #[serde(skip)]
    pub entity_id: Uuid,
    #[serde(skip)]
    pub version: i64,
    pub kind: AdjustmentKind,
    pub before: Kopecks,
    pub after: Kopecks,
    pub reason: String,
    pub actor: String,
    pub at: Timestamp,
    /// What it did to the share of a confirmed accrual's agent. No event tells of that before the money has come.
    #[serde(skip)]
    pub agent_id: Option<Uuid>,
    #[serde(skip)]
    pub agent_change: Kopecks,
}

/// Each holds its entity as the change left it.
#[derive(Clone, Debug)]
pub enum Event {
    ActiveRules {
        developer_id: Uuid,
        rules: Vec<Rule>,
        at: Timestamp,
    },
    RuleChanged(Rule),
    AccrualCreated(Accrual),
    AccrualMoved {
        accrual: Accrual,
        from: AccrualStatus,
    },
    MoneyReceived {
        accrual: Accrual,
        receipt_id: Uuid,
        receipt_number: Arc<str>,
        /// The number of the developer's payment.
        reference: Option<Arc<str>>,
    },
    Resplit {
        accrual: Accrual,
        adjustment_id: Uuid,
        agent_amount_before: Kopecks,
    },
    ReferralCreated(Referral),
    ReferralMoved {
        referral: Referral,
        from: ReferralStatus,
        at: Timestamp,
    },
    OrderMoved {
        order: Order,
        from: OrderStatus,
    },
    /// It is settled or reversed. The receipt is the one whose amount it changes.
    Compensated {
        compensation: Compensation,
        receipt_id: Option<Uuid>,
    },
    Returned(Returned),
}

/// What an operator should hear of, though nothing is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    NoRule,
    NoTerms,
    CancelledAfterMoney,
}

#[derive(Debug)]
pub struct Change {
    pub actor: String,
    pub at: Timestamp,
    /// Of the request or the message at hand. Each event keeps the one that it was made under.
    pub traceparent: Arc<str>,
    pub history: Vec<Step>,
    pub adjustments: Vec<Adjustment>,
    pub events: Vec<(Event, Arc<str>)>,
    /// Each with its deal.
    pub notices: Vec<(Notice, Uuid)>,
}

impl Event {
    /// Of one that a restore can lose, and that is entered again under the same key.
    pub(crate) fn changes_of_nets(&self) -> Option<(EventKey, Vec<(Holder, Kopecks)>)> {
        let partner = |id| Holder { kind: HolderKind::Partner, id };
        let split = |agency_id, agent_id, shares: Shares| {
            let [_, (_, agencys), (_, agents)] = shares.rows();
            let agency = Holder { kind: HolderKind::Agency, id: agency_id };
            vec![(agency, agencys), (Holder { kind: HolderKind::Agent, id: agent_id }, agents)]
        };
        let changes = match self {
            Self::MoneyReceived { accrual: it, .. } => split(it.parties.agency_id, it.parties.agent_id, it.left()),
            Self::Resplit { accrual: it, agent_amount_before, .. } => {
                let agent = Kopecks(it.agent_amount?.0 - agent_amount_before.0);
                split(it.parties.agency_id, it.parties.agent_id, Shares { agent, ..Shares::default() })
            }
            Self::ReferralMoved { referral: it, .. } if it.status == ReferralStatus::Approved => {
                vec![(partner(it.basis.partner_id), it.amount)]
            }
            Self::Compensated { compensation: it, .. } if it.status == CompensationStatus::Settled => {
                let taken = Shares::default() - it.taken_back;
                let of_referral = || vec![(partner(it.recipient_id), taken.amount)];
                it.agency_id.map_or_else(of_referral, |agency_id| split(agency_id, it.recipient_id, taken))
            }
            Self::ActiveRules { .. }
            | Self::RuleChanged(_)
            | Self::AccrualCreated(_)
            | Self::AccrualMoved { .. }
            | Self::ReferralCreated(_)
            | Self::ReferralMoved { .. }
            | Self::OrderMoved { .. }
            | Self::Compensated { .. }
            | Self::Returned(_) => return None,
        };
        Some((self.wallet_keys().pop()?, changes))
    }

    /// Under which the wallet posts it.
    pub fn wallet_keys(&self) -> Vec<EventKey> {
        let key = |kind, source_id| EventKey { kind, source_id };
        match self {
            Self::MoneyReceived { accrual, .. } => vec![key(EventKind::CommissionCredit, accrual.meta.id)],
            Self::Resplit { adjustment_id, .. } => vec![key(EventKind::Adjustment, *adjustment_id)],
            Self::ReferralMoved { referral, .. } if referral.status == ReferralStatus::Approved => {
                vec![key(EventKind::ReferralCredit, referral.meta.id)]
            }
            Self::ReferralMoved { referral, from: ReferralStatus::Approved, .. }
                if referral.status == ReferralStatus::Cancelled =>
            {
                vec![key(EventKind::Correction, referral.meta.id)]
            }
            Self::OrderMoved { order, .. } if order.status == OrderStatus::Paid => {
                order.paying_items().map(|item| key(EventKind::PayoutDebit, item.id)).collect()
            }
            Self::Compensated { compensation, .. } => {
                let is_reversed = compensation.status == CompensationStatus::Reversed;
                let kind = if is_reversed { EventKind::CompensationReversal } else { EventKind::Compensation };
                compensation.settlement.iter().map(|it| key(kind, it.wallet_id)).collect()
            }
            // A return carries its payout.
            Self::Returned(Returned { item, .. }) if item.amount > Kopecks::ZERO => {
                vec![key(EventKind::PayoutDebit, item.id), key(EventKind::PayoutReturn, item.id)]
            }
            Self::ActiveRules { .. }
            | Self::RuleChanged(_)
            | Self::AccrualCreated(_)
            | Self::AccrualMoved { .. }
            | Self::ReferralCreated(_)
            | Self::ReferralMoved { .. }
            | Self::OrderMoved { .. }
            | Self::Returned(_) => Vec::new(),
        }
    }
}

impl Meta {
    pub fn require_version(&self, expected: Option<i64>) -> Result<()> {
        let reason = phrase!("changed-meanwhile", version = self.version);
        Code::VersionConflict.unless(expected.is_none_or(|expected| expected == self.version), reason)
    }
}

impl Change {
    pub fn new(actor: String, at: Timestamp, traceparent: Arc<str>) -> Self {
        let (history, adjustments, events, notices) = Default::default();
        Self { actor, at, traceparent, history, adjustments, events, notices }
    }

    pub(crate) fn create(&mut self, id: Uuid, reason: Option<String>) -> Meta {
        let (created_by, updated_by) = (self.actor.clone(), self.actor.clone());
        let meta = Meta { id, version: 1, created_at: self.at, updated_at: self.at, created_by, updated_by };
        self.note(&meta, "Created", reason);
        meta
    }

    /// An entity's times only rise, whatever the clock does, because the wallet puts re-splits in order by them.
    pub(crate) fn record(&mut self, meta: &mut Meta, action: &str, reason: Option<String>) {
        let just_after = Timestamp::from_micros(meta.updated_at.micros() + 1).unwrap_or(self.at);
        (meta.version, meta.updated_at, meta.updated_by) =
            (meta.version + 1, self.at.max(just_after), self.actor.clone());
        self.note(meta, action, reason);
    }

    /// One that another step of this change has brought about makes no version of its own.
    pub(crate) fn hold(&mut self, meta: &mut Meta, hold: &mut Option<Hold>, new: Option<Hold>) {
        let is_recorded = |change: &Self| change.history.iter().rev().any(|step| step.entity_id == meta.id);
        if std::mem::replace(hold, new) != new && !is_recorded(self) {
            self.record(meta, if new.is_some() { "Held" } else { "Freed" }, None);
        }
    }

    fn note(&mut self, meta: &Meta, action: &str, reason: Option<String>) {
        let (entity_id, version, actor, at) = (meta.id, meta.version, self.actor.clone(), meta.updated_at);
        self.history.push(Step { entity_id, version, action: action.into(), actor, at, reason, occurred_at: None });
    }

    /// Also records the entity's new version.
    pub(crate) fn adjust(
        &mut self,
        meta: &mut Meta,
        kind: AdjustmentKind,
        [before, after]: [Kopecks; 2],
        reason: String,
    ) -> &mut Adjustment {
        self.record(meta, kind.name(), Some(reason.clone()));
        let (entity_id, version, actor, at) = (meta.id, meta.version, self.actor.clone(), meta.updated_at);
        let (agent_id, agent_change) = Default::default();
        self.adjustments.push_mut(Adjustment {
            entity_id,
            version,
            kind,
            before,
            after,
            reason,
            actor,
            at,
            agent_id,
            agent_change,
        })
    }

    pub(crate) fn publish(&mut self, event: Event) {
        self.events.push((event, Arc::clone(&self.traceparent)));
    }
}
