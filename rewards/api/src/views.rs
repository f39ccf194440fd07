//! What each party is shown of an accrual, a referral and their compensations. Other entities are shown whole, to those who may read them.

use rewards_domain::{
    Adjustment, AdjustmentKind, CancelReason, Hold, Kopecks, Meta, Percent, Step, Timestamp,
    accrual::{Accrual, AccrualStatus, Parties, Recipient},
    compensation::{Compensation, CompensationStatus, Method},
    policy::Retention,
    pricing::AppliedRule,
    referral::Referral,
    stage::Stage,
    story,
};
use rewards_storage::summaries::Months;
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
    /// Why no order may take the agent's share.
    hold: Option<Hold>,
    /// The accrual that was taken back, and is owed again as this one.
    replaces_id: Option<Uuid>,
    compensations: Vec<CompensationView>,
    /// What settled compensations have left of `amount`, and of `distributions`.
    amount_left: Kopecks,
    distributions_left: Vec<Distribution>,
    /// How far the agent's share has come. Not shown to a developer.
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<Stage>,
    /// Each step, with who took it, oldest first.
    history: Vec<Step>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Compensation)]
pub struct CompensationView {
    #[serde(flatten)]
    meta: Meta,
    status: CompensationStatus,
    deal_id: Uuid,
    developer_company_id: Uuid,
    /// It has one of these two.
    accrual_id: Option<Uuid>,
    referral_id: Option<Uuid>,
    amount: Kopecks,
    /// Empty for a referral. Otherwise as for its accrual.
    distributions: Vec<Distribution>,
    owed_again: bool,
    reason: String,
    method: Option<Method>,
    /// When the money went back.
    settled_at: Option<Timestamp>,
    payment_reference: Option<String>,
    /// The receipt that nets it.
    receipt_id: Option<Uuid>,
    /// The accrual that is owed in its own accrual's place.
    successor_id: Option<Uuid>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Referral)]
pub struct ReferralView {
    #[serde(flatten)]
    referral: Referral,
    compensations: Vec<CompensationView>,
    stage: Stage,
    /// Each step, with who took it, oldest first.
    history: Vec<Step>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Months)]
pub struct MonthsView {
    items: Vec<Month>,
}

#[derive(Serialize, ToSchema)]
struct Month {
    #[schema(example = "2026-03")]
    month: String,
    accrued: Kopecks,
    paid: Kopecks,
}

pub fn month(number: i64) -> String {
    format!("{}-{:02}", number / 12, number % 12 + 1)
}

impl From<Months> for MonthsView {
    fn from(months: Months) -> Self {
        let item = |(number, [accrued, paid]): (i64, [Kopecks; 2])| Month { month: month(number), accrued, paid };
        Self { items: months.into_iter().map(item).collect() }
    }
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

fn distributions(rows: impl IntoIterator<Item = (Recipient, Kopecks)>) -> Vec<Distribution> {
    rows.into_iter().map(|(recipient_type, amount)| Distribution { recipient_type, amount }).collect()
}

impl CompensationView {
    pub fn whole(it: &Compensation, _: &Call) -> Self {
        let (is_of_a_referral, settlement) = (it.is_of_a_referral(), it.settlement.as_ref());
        Self {
            meta: it.meta.clone(),
            status: it.status,
            deal_id: it.deal_id,
            developer_company_id: it.developer_id,
            accrual_id: (!is_of_a_referral).then_some(it.share_id),
            referral_id: is_of_a_referral.then_some(it.share_id),
            amount: it.taken_back.amount,
            distributions: distributions(it.taken_back.rows().into_iter().filter(|_| !is_of_a_referral)),
            owed_again: it.owed_again,
            reason: it.reason.clone(),
            method: it.method(),
            settled_at: settlement.map(|it| it.settled_at),
            payment_reference: settlement.and_then(|it| it.payment_reference.clone()),
            receipt_id: it.receipt_id,
            successor_id: it.successor_id(),
        }
    }
}

impl ReferralView {
    pub fn whole(it: &Referral, call: &Call) -> Self {
        let compensations = it.compensations.iter().map(|it| CompensationView::whole(it, call)).collect();
        Self { referral: it.clone(), compensations, stage: it.stage(), history: it.story.clone() }
    }
}

impl AccrualView {
    /// For its agency, and for PIN.
    pub fn whole(it: &Accrual, call: &Call) -> Self {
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
            distributions: distributions(it.rows()),
            adjustments: it.adjustments.clone(),
            hold: it.hold,
            replaces_id: it.replaces_id,
            compensations: it.compensations.iter().map(|it| CompensationView::whole(it, call)).collect(),
            stage: Some(it.stage()),
            history: it.story.clone(),
            amount_left: it.left().amount,
            distributions_left: distributions(it.agent_amount.into_iter().flat_map(|_| it.left().rows())),
        }
    }

    fn keep_rows(&mut self, is_shown: fn(&Distribution) -> bool) {
        let of_compensations = self.compensations.iter_mut().map(|it| &mut it.distributions);
        let own = [&mut self.distributions, &mut self.distributions_left];
        of_compensations.chain(own).for_each(|rows| rows.retain(is_shown));
    }

    pub fn for_agent(it: &Accrual, call: &Call) -> Self {
        let mut view = Self::whole(it, call);
        view.keep_rows(|row| row.recipient_type == Recipient::Agent);
        Self { platform_fee: None, applied: Applied { rule: view.applied.rule, ..Applied::default() }, ..view }
    }

    pub fn for_developer(it: &Accrual, call: &Call) -> Self {
        let mut view = Self::for_agent(it, call);
        view.adjustments.retain(|row| row.kind != AdjustmentKind::Distribution);
        view.keep_rows(|_| false);
        Self { payout_order_id: None, stage: None, history: story::for_developer(view.history), ..view }
    }
}
