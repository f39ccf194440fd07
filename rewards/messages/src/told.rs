//! Reads stored events back.

use rewards_domain::{Kopecks, accrual::AccrualStatus, faults::Told};
use uuid::Uuid;
use wallet_events::json::Field;

use crate::OutTopic;

fn kopecks(money: Field<'_>) -> Option<Kopecks> {
    Kopecks::parse_rubles(money.fields(&["Value"]).ok()?[0].json().ok()?).ok()
}

/// Of an accrual's creation or change of status: its agent, its new status and the agent's share.
pub fn accrual_move(payload: &str) -> Option<(Uuid, AccrualStatus, Option<Kopecks>)> {
    let [agent, status, to, share] =
        Field::root(payload).fields(&["AgentUserId", "Status", "ToStatus", "AgentAmount"]).ok()?;
    let share = if share.is_absent() { None } else { Some(kopecks(share)?) };
    Some((agent.guid().ok()?, to.given().unwrap_or(status).choice().ok()?, share))
}

/// Adds the next event of an accrual, a referral or an order. What cannot be read is not told.
pub fn add_told(told: &mut Told, topic: OutTopic, payload: &str) -> Option<()> {
    let [status, to, gross, amount, share, rows, parties @ ..] = Field::root(payload)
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
    told.parties = parties.iter().filter_map(|party| party.guid().ok()).collect();
    told.first_amount = told.first_amount.or(kopecks(gross.given().unwrap_or(amount)));
    told.first_share = told.first_share.or(kopecks(share));
    told.has_money |= topic == OutTopic::MoneyReceived;
    if let Ok(status) = to.given().unwrap_or(status).text() {
        told.status = status.into();
    }
    let rows = rows.list(3).ok()??.into_iter().map(|row| kopecks(row.fields(&["Amount"]).ok()?[0]));
    told.rows = rows.collect::<Option<_>>()?;
    Some(())
}
