//! What each party is shown of an accrual. Other entities are shown whole, to those who may read them.

use rewards_domain::{
    Adjustment, AdjustmentKind, CancelReason, Kopecks, Meta, Percent, Timestamp,
    accrual::{Accrual, AccrualStatus, Parties, Recipient},
    policy::Retention,
    pricing::AppliedRule,
};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::routing::Call;

pub fn whole<T: Clone>(entity: &T, _: &Call) -> T {
    entity.clone()
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Accrual)]
pub struct AccrualView {
    #[serde(flatten)]
    meta: Meta,
    #[serde(flatten)]
    parties: Parties,
    status: AccrualStatus,
    /// The gross.
    amount: Kopecks,
    /// The price that the rule's percent and the platform's points are of.
    basis_amount: Kopecks,
    /// Not shown to a developer or an agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    platform_fee: Option<Kopecks>,
    applied: Applied,
    /// Why a manual one was made.
    reason: Option<String>,
    cancel_reason: Option<CancelReason>,
    /// The deal was cancelled after its money had come.
    deal_cancelled: bool,
    confirmed_at: Option<Timestamp>,
    received_at: Option<Timestamp>,
    paid_at: Option<Timestamp>,
    receipt_id: Option<Uuid>,
    /// The live or paid order that holds the agent's share.
    payout_order_id: Option<Uuid>,
    /// Empty until it is confirmed. A developer sees none, and an agent only the agent's.
    distributions: Vec<Distribution>,
    adjustments: Vec<Adjustment>,
}

/// The settings as they were when they were applied. A developer and an agent see only the rule.
#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Applied {
    /// Null for a manual accrual.
    rule: Option<AppliedRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Percent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy_id: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retention: Option<Retention>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Distribution {
    recipient_type: Recipient,
    amount: Kopecks,
}

impl AccrualView {
    /// For its agency, and for PIN.
    pub fn whole(it: &Accrual, _: &Call) -> Self {
        let Accrual { parties, status, amount, policy_id, retention, cancel_reason, deal_cancelled, .. } = *it;
        let Accrual { confirmed_at, received_at, paid_at, receipt_id, order_id: payout_order_id, .. } = *it;
        Self {
            meta: it.meta.clone(),
            parties,
            status,
            amount,
            basis_amount: it.pricing.basis_amount,
            platform_fee: Some(it.pricing.fee),
            applied: Applied { rule: it.pricing.rule.clone(), points: Some(it.pricing.points), policy_id, retention },
            reason: it.reason.clone(),
            cancel_reason,
            deal_cancelled,
            confirmed_at,
            received_at,
            paid_at,
            receipt_id,
            payout_order_id,
            distributions: it.rows().map(|(recipient_type, amount)| Distribution { recipient_type, amount }).collect(),
            adjustments: it.adjustments.clone(),
        }
    }

    pub fn for_agent(it: &Accrual, call: &Call) -> Self {
        let mut view = Self::whole(it, call);
        view.distributions.retain(|row| row.recipient_type == Recipient::Agent);
        Self { platform_fee: None, applied: Applied { rule: view.applied.rule, ..Applied::default() }, ..view }
    }

    pub fn for_developer(it: &Accrual, call: &Call) -> Self {
        let mut view = Self::for_agent(it, call);
        view.adjustments.retain(|row| row.kind != AdjustmentKind::Distribution);
        Self { payout_order_id: None, distributions: Vec::new(), ..view }
    }
}
