//! What a step that prices deals again is about to cancel and to make.

use kernel_pages::{Card, Table, Value, row};
use kernel_values::{phrase, words};
use rewards_domain::{
    Event,
    accrual::{Accrual, AccrualStatus},
    referral::{Referral, ReferralStatus},
};
use rewards_service::Work;

use super::wording::*;

const ROWS_MAX: usize = 200;

pub fn changes(work: &Work<'_>) -> Card {
    let (cancelled, made) = (words!("is-cancelled"), words!("is-made"));
    let row = |event: &Event| {
        let of_accrual = |it: &Accrual, what| {
            row![it.parties.deal_id, what, COMMISSION, it.parties.agent_id, it.pricing.fee, it.amount]
        };
        let of_referral = |it: &Referral, what| {
            row![it.basis.deal_id, what, REFERRAL, it.basis.partner_id, Value::default(), it.amount]
        };
        match event {
            Event::AccrualCreated(it) => Some(of_accrual(it, made)),
            Event::ReferralCreated(it) => Some(of_referral(it, made)),
            Event::AccrualMoved { accrual: it, .. } => {
                (it.status == AccrualStatus::Cancelled).then(|| of_accrual(it, cancelled))
            }
            Event::ReferralMoved { referral: it, .. } => {
                (it.status == ReferralStatus::Cancelled).then(|| of_referral(it, cancelled))
            }
            Event::ActiveRules { .. }
            | Event::RuleChanged(_)
            | Event::MoneyReceived { .. }
            | Event::Resplit { .. }
            | Event::OrderMoved { .. }
            | Event::Compensated { .. }
            | Event::Returned(_) => None,
        }
    };
    let mut rows: Vec<_> = work.events().filter_map(row).collect();
    let more = rows.len().saturating_sub(ROWS_MAX);
    rows.truncate(ROWS_MAX);
    let headings = [DEAL, words!("what-happens"), words!("what"), WHOSE, FEE, AMOUNT];
    Card::new("about")
        .table(Table::new(headings, rows))
        .note((more > 0).then(|| phrase!("rows-that-are-not-shown", more)))
}
