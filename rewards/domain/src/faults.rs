//! What must be true of every stored entity. Each function returns what is not.

use crate::{
    Adjustment, AdjustmentKind, Kopecks, Period,
    accrual::{Accrual, AccrualStatus, Parties},
    compensation::{self, Compensation, CompensationStatus, Method, Shares},
    deal::{Deal, Deals},
    order::{Item, Order, OrderKind, OrderStatus},
    policy::Retention,
    receipt::{Receipt, ReceiptStatus},
    referral::{Referral, ReferralStatus},
    rule::Rule,
    statistics::Counted,
    terms::{ReferralRate, Scoped},
};

pub type Faults = Vec<&'static str>;

/// What the events of an accrual, a referral or an order have said of it.
#[derive(Debug, Default)]
pub struct EventSummary {
    /// Its deal, developer, agency, agent and partner, so far as they are named.
    pub parties: Vec<uuid::Uuid>,
    pub status: String,
    pub first_amount: Option<Kopecks>,
    /// The agent's, at confirmation.
    pub first_share: Option<Kopecks>,
    pub has_money: bool,
    /// The three that the wallet last heard of.
    pub rows: Vec<Kopecks>,
    pub taken_back: Shares,
}

impl EventSummary {
    /// No event tells of a correction before the money, so those come from the accrual's audit rows.
    pub fn counted(&self, it: &Accrual) -> Option<Counted> {
        let changes: i64 = it.adjustments.iter().map(|row| row.agent_change.0).sum();
        let share = self.first_share.map_or(0, |share| share.0 + changes);
        let status = self.status.parse().ok()?;
        let gross = Kopecks(it.amount.0 - self.taken_back.amount.0);
        Some(Counted { status, gross, share: Kopecks(share - self.taken_back.agent.0), ..it.into() })
    }
}

const UNCOMPENSATED: &str = "what is taken back is not the sum of its settled compensations";
const WRONGLY_HELD: &str = "its hold does not follow from its deal and compensations";
const UNLIKE_ITS_EVENTS: &str = "its parties, status or amounts are not those of its events";

pub fn of_published_accrual(it: &Accrual, published: &EventSummary) -> Faults {
    let Parties { deal_id, developer_id, agency_id, agent_id, .. } = it.parties;
    let of_gross = it.adjustments.iter().filter(|row| row.kind != AdjustmentKind::Distribution);
    let changes: i64 = it.adjustments.iter().map(|row| row.agent_change.0).sum();
    let agrees = published.parties == [deal_id, developer_id, agency_id, agent_id]
        && published.status == it.status.name()
        && corrected(published.first_amount, of_gross, it.amount)
        && published.first_share.map(|share| Kopecks(share.0 + changes)) == it.agent_amount
        && published.taken_back == it.taken_back
        && published.has_money == it.has_money()
        && (!it.has_money() || it.rows().map(|(_, amount)| amount).eq(published.rows.iter().copied()));
    unless([(agrees, UNLIKE_ITS_EVENTS)])
}

pub fn of_published_referral(it: &Referral, published: &EventSummary) -> Faults {
    let agrees = published.parties == [it.basis.deal_id, it.basis.partner_id]
        && published.status == it.status.name()
        && published.taken_back.amount == it.taken_back;
    unless([(agrees, UNLIKE_ITS_EVENTS)])
}

pub fn of_published_order(it: &Order, published: &EventSummary) -> Faults {
    let status =
        if it.status == OrderStatus::Paid && !it.is_published() { OrderStatus::PendingPayment } else { it.status };
    let agrees = published.parties == [it.company_id] && published.status == status.name();
    unless([(
        if matches!(status, OrderStatus::Draft | OrderStatus::Cancelled) {
            published.status.is_empty()
        } else {
            agrees
        },
        UNLIKE_ITS_EVENTS,
    )])
}

fn unless<const N: usize>(checks: [(bool, &'static str); N]) -> Faults {
    checks.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| fault).collect()
}

/// Where the corrections lead, if each starts from where the last one ended.
fn corrected<'a>(first: Option<Kopecks>, rows: impl IntoIterator<Item = &'a Adjustment>, now: Kopecks) -> bool {
    let last =
        rows.into_iter().try_fold(first, |sum, row| sum.is_none_or(|sum| sum == row.before).then_some(Some(row.after)));
    last.is_some_and(|last| last.is_none_or(|last| last == now))
}

fn is_sound(period: Period) -> bool {
    period.effective_to.is_none_or(|end| end > period.effective_from)
}

pub fn of_rule(rule: &Rule) -> Faults {
    unless([
        (is_sound(rule.period), "its period ends before it starts"),
        (rule.conditions.check().is_ok(), "its conditions are out of range"),
    ])
}

pub fn of_scoped<T: Scoped>(it: &T, all: &[T]) -> Faults {
    unless([
        (is_sound(it.parts().1), "its period ends before it starts"),
        (it.require_no_overlap(all).is_ok(), "its period overlaps another's"),
    ])
}

pub fn of_deal(deal: &Deal) -> Faults {
    unless([(deal.unpriced == deal.due_unpriced(), "its place among the unpriced deals does not fit its accruals")])
}

/// `rule` and `points` are what its snapshots' ids lead to.
pub fn of_accrual(it: &Accrual, deal: &Deal, rule: Option<&Rule>, points: crate::Percent) -> Faults {
    use AccrualStatus::{Cancelled, Confirmed, Paid, PendingConfirmation};
    let (pricing, is_of_share) = (&it.pricing, |row: &&Adjustment| row.kind == AdjustmentKind::Distribution);
    // A successor starts from the amounts of the accrual that it replaces, as its events tell them.
    let is_first = it.replaces_id.is_none();
    let priced = pricing.rule.as_ref().filter(|_| is_first).map(|rule| rule.percent.of(pricing.basis_amount));
    let since_last_gross = it.adjustments.rsplit(|row| !is_of_share(&row)).next().unwrap_or_default();
    let by_policy = Retention::agents_share(it.retention, it.pool());
    let is_its_rule = pricing.rule.as_ref().map(|it| (it.percent, it.basis)) == rule.map(|it| (it.percent, it.basis));
    unless([
        (is_its_rule && pricing.points == points, "its snapshots are not those of its rule and terms"),
        (pricing.fee == pricing.points.of(pricing.basis_amount), "its fee is not its points of the price"),
        (it.amount > pricing.fee, "its gross is not above its fee"),
        (
            corrected(priced, it.adjustments.iter().filter(|row| !is_of_share(row)), it.amount),
            "its gross does not follow from its rule and corrections",
        ),
        (
            it.agent_amount.is_none_or(|share| corrected(is_first.then_some(by_policy), since_last_gross, share)),
            "the agent's share does not follow from its policy and corrections",
        ),
        (it.uncompensated().rows().iter().all(|(_, amount)| *amount >= Kopecks::ZERO), "a row is negative"),
        (it.taken_back == compensation::settled(&it.compensations), UNCOMPENSATED),
        (it.has_money() || it.compensations.is_empty(), "it is compensated, though its money has not come"),
        (it.hold == it.due_hold(), WRONGLY_HELD),
        (
            it.status == Cancelled || it.agent_amount.is_none() == (it.status == PendingConfirmation),
            "its rows do not fit its status",
        ),
        (
            it.has_money() == it.received_at.is_some() && (it.status == Paid) == it.paid_at.is_some(),
            "its times do not fit its status",
        ),
        (it.status == Confirmed || it.has_money() == it.receipt_id.is_some(), "its receipt does not fit its status"),
        (if it.order_id.is_some() { it.has_money() } else { it.status != Paid }, "its order does not fit its status"),
        ((it.status == Cancelled) == it.cancel_reason.is_some(), "its reason for cancelling does not fit its status"),
        (
            deal.cancelled_at.is_none() || it.status == Cancelled || it.deal_cancelled,
            "it has not followed its cancelled deal",
        ),
    ])
}

pub fn of_referral(it: &Referral, deal: &Deal, rate: Option<&ReferralRate>) -> Faults {
    use ReferralStatus::{Approved, Cancelled, Paid, Pending};
    let replaced =
        it.replaces_id.map(|id| deal.referrals.iter().find(|other| other.meta.id == id && other.status == Cancelled));
    let first = replaced.map_or(Some(it.basis.percent.of(it.basis.basis_amount)), |replaced| Some(replaced?.amount));
    let has_money =
        deal.accruals.iter().any(|own| own.has_money() && own.parties.developer_id == it.basis.developer_id);
    let has_passed = matches!(it.status, Approved | Paid);
    unless([
        (rate.is_some_and(|rate| rate.percent == it.basis.percent), "its percent is not that of its rate"),
        (it.taken_back == compensation::settled(&it.compensations).amount, UNCOMPENSATED),
        (it.hold == it.due_hold(&deal.accruals), WRONGLY_HELD),
        (first.is_some(), "what it replaces is not cancelled"),
        (
            it.amount > Kopecks::ZERO && corrected(first, &it.adjustments, it.amount),
            "its amount does not follow from its rate and corrections",
        ),
        (!has_passed || has_money || !it.basis.has_agent, "it is approved, though its deal's money has not come"),
        (it.status != Pending || !has_money, "it is pending, though its deal's money has come"),
        (if it.order_id.is_some() { has_passed } else { it.status != Paid }, "its order does not fit its status"),
        ((it.status == Cancelled) == it.cancel_reason.is_some(), "its reason for cancelling does not fit its status"),
        (
            deal.cancelled_at.is_none()
                || it.status == Cancelled
                || it.deal_cancelled && (it.order_id.is_some() || it.left() == Kopecks::ZERO),
            "it has not followed its cancelled deal",
        ),
    ])
}

pub fn of_compensation(it: &Compensation, deal: &Deal) -> Faults {
    let has_moved = matches!(it.status, CompensationStatus::Settled | CompensationStatus::Reversed);
    let successor = it.successor_id().map(|id| deal.accruals.iter().find(|accrual| accrual.meta.id == id));
    let is_netted = it.method() == Some(Method::Offset);
    unless([
        (has_moved == it.settlement.is_some(), "its settlement does not fit its status"),
        (
            it.status == CompensationStatus::Open || is_netted == it.receipt_id.is_some(),
            "its receipt does not fit its status",
        ),
        (successor.is_none_or(|found| found.is_some()), "it is owed again, and has no successor"),
    ])
}

pub fn of_receipt(it: &Receipt, deals: &mut Deals) -> Faults {
    let own = |id: &_| {
        deals
            .accrual(*id, |parties| parties.developer_id == it.developer_id)
            .ok()
            .map(|it| (it.status, it.received_at, it.amount))
    };
    let accruals: Vec<_> = it.accrual_ids.iter().filter_map(own).collect();
    let gross: i128 = accruals.iter().map(|(_, _, amount)| i128::from(amount.0)).sum();
    let netted = it.compensation_ids.iter().filter_map(|id| deals.compensation(*id).ok());
    let netted: i128 = netted.map(|it| i128::from(it.taken_back.amount.0)).sum();
    let fits = |&(status, received_at, _): &(_, _, _)| match it.status {
        ReceiptStatus::Draft => status == AccrualStatus::Confirmed,
        ReceiptStatus::Registered => received_at == Some(it.received_at),
        ReceiptStatus::Cancelled => true,
    };
    unless([
        (accruals.len() == it.accrual_ids.len(), "it has another developer's accrual"),
        (accruals.iter().all(fits), "an accrual does not fit its status"),
        (
            it.status != ReceiptStatus::Registered || gross > 0 && gross - netted == i128::from(it.amount.0),
            "its amount is not the sum of its accruals",
        ),
    ])
}

pub fn of_order(it: &Order, deals: &mut Deals) -> Faults {
    let mut share = |id| match it.kind {
        OrderKind::AgencyCommission => {
            let own = deals.accrual(id, |parties| parties.agency_id == it.company_id).ok()?;
            Some((own.parties.agent_id, own.agent_amount?, own.paid_at, !own.compensations.is_empty()))
        }
        OrderKind::ReferralReward => {
            let own = deals.referral(id).ok()?;
            Some((own.basis.partner_id, own.amount, own.paid_at, !own.compensations.is_empty()))
        }
    };
    let holds_its_share = |item: &Item| {
        share(item.share_id).is_some_and(|(recipient_id, whole, paid_at, is_compensated)| {
            let fits = if is_compensated { item.share() <= whole } else { item.share() == whole };
            fits && (recipient_id, paid_at) == (item.recipient_id, it.paid_at)
        })
    };
    let has_let_go = matches!(it.status, OrderStatus::Rejected | OrderStatus::Cancelled);
    let (returned, standing): (Vec<&Item>, Vec<_>) = it.items.iter().partition(|item| item.return_id.is_some());
    unless([
        (!it.items.is_empty() && it.shares.0 == it.amount.0 + it.withheld.0, "its amount is not the sum of its items"),
        (has_let_go || standing.into_iter().all(holds_its_share), "an item is not its share as that stands"),
        (it.status == OrderStatus::Paid || returned.is_empty(), "an item is returned, though it was not paid"),
        ((it.status == OrderStatus::Paid) == it.paid_at.is_some(), "its time of payment does not fit its status"),
    ])
}
