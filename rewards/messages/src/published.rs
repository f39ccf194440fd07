//! Reads stored events back.

use kernel_messages::json::Field;
use rewards_domain::{
    Kopecks,
    compensation::{CompensationStatus, Shares},
    faults::EventSummary,
    order::OrderKind,
    referral::ReferralStatus,
};

use crate::OutTopic;

fn kopecks(money: Field<'_>) -> Option<Kopecks> {
    Kopecks::parse_rubles(money.fields(&["Value"]).ok()?[0].json().ok()?).ok()
}

fn rows_of(rows: Field<'_>) -> Option<Vec<Kopecks>> {
    rows.list(3).ok()??.into_iter().map(|row| kopecks(row.fields(&["Amount"]).ok()?[0])).collect()
}

fn add_compensation(published: &mut EventSummary, payload: &str) -> Option<()> {
    let [status, amount, rows] = <Field>::root(payload).fields(&["Status", "Amount", "Distributions"]).ok()?;
    let [fee, _, agent] = rows_of(rows).and_then(|rows| <[_; 3]>::try_from(rows).ok()).unwrap_or_default();
    let shares = Shares { amount: kopecks(amount)?, fee, agent };
    let is_reversed = status.choice::<CompensationStatus>().ok()? == CompensationStatus::Reversed;
    published.taken_back = if is_reversed { published.taken_back - shares } else { published.taken_back + shares };
    Some(())
}

/// An accrual has an event of its own for it.
fn add_return(published: &mut EventSummary, payload: &str) -> Option<()> {
    let [kind] = <Field>::root(payload).fields(&["Kind"]).ok()?;
    (kind.choice::<OrderKind>().ok()? == OrderKind::ReferralReward)
        .then(|| published.status = ReferralStatus::Approved.to_string())
}

/// Adds the next event of an accrual, a referral or an order. What cannot be read is not told.
pub fn add_to_summary(published: &mut EventSummary, topic: OutTopic, payload: &str) -> Option<()> {
    if topic == OutTopic::Compensations {
        return add_compensation(published, payload);
    }
    if topic == OutTopic::Returns {
        return add_return(published, payload);
    }
    let [status, to, gross, amount, share, rows, parties @ ..] = <Field>::root(payload)
        .fields(&[
            "Status",
            "ToStatus",
            "CommissionAmount",
            "Amount",
            "AgentAmount",
            "Distributions",
            "DealId",
            "DeveloperCompanyId",
            "TenantId",
            "AgentUserId",
            "PartnerUserId",
        ])
        .ok()?;
    published.parties = parties.iter().filter_map(|party| party.guid().ok()).collect();
    published.first_amount = published.first_amount.or(kopecks(gross.given().unwrap_or(amount)));
    published.first_share = published.first_share.or(kopecks(share));
    published.has_money |= topic == OutTopic::MoneyReceived;
    if let Ok(status) = to.given().unwrap_or(status).text() {
        published.status = status.into();
    }
    published.rows = rows_of(rows)?;
    Some(())
}

/// An event's `EventType`, which is the platform's name for it, and its `OccurredAt`.
pub fn type_and_time(topic: OutTopic, payload: &str) -> (&'static str, String) {
    let fields = <Field>::root(payload).fields(&["ToStatus", "ChangedAt"]).ok();
    let is_a_move = fields.is_some_and(|[to, _]| !to.is_absent());
    let time = fields.and_then(|[_, changed_at]| changed_at.text().ok()).unwrap_or_default();
    let name = match topic {
        OutTopic::ActiveRules => "CommissionRulesChangedKafkaEvent",
        OutTopic::RuleChanged => "RewardRuleChangedKafkaEvent",
        OutTopic::AccrualCreated => "CommissionAccrualCreatedKafkaEvent",
        OutTopic::AccrualMoved => "CommissionAccrualStatusChangedKafkaEvent",
        OutTopic::MoneyReceived => "CommissionMoneyReceivedKafkaEvent",
        OutTopic::Resplit => "CommissionDistributionAdjustedKafkaEvent",
        OutTopic::Referrals if is_a_move => "ReferralAccrualStatusChangedKafkaEvent",
        OutTopic::Referrals => "ReferralAccrualCreatedKafkaEvent",
        OutTopic::Orders => "PayoutOrderStatusChangedKafkaEvent",
        OutTopic::Compensations => "CompensationStatusChangedKafkaEvent",
        OutTopic::Returns => "PayoutReturnedKafkaEvent",
    };
    (name, time.into())
}
