//! What many pages of the cabinet say in the same way.

use kernel_pages::{Card, Chart, Field, Value};
use kernel_values::{Kopecks, Phrase, Words, phrase, words};
use rewards_domain::{Hold, Meta, Result, given, stage::Stage, term};
use uuid::Uuid;

use super::request::{CabinetRequest, Role};

pub use kernel_sheets::report::TOTAL;

pub const DEAL: Words = words!("deal");
pub const COMPLETED: Words = words!("completed");
pub const DEVELOPER: Words = words!("developer");
pub const AGENCY: Words = words!("agency");
pub const AGENT: Words = words!("agent");
pub const PARTNER: Words = words!("partner");
pub const GROSS: Words = words!("gross");
pub const FEE: Words = words!("pins-fee");
pub const POOL: Words = words!("pool");
pub const AGENCYS_SHARE: Words = words!("agencys-share");
pub const AGENTS_SHARE: Words = words!("agents-share");
pub const ACCRUALS: Words = words!("wording-accruals");
pub const AMOUNT: Words = words!("amount");
pub const STATUS: Words = words!("status");
pub const NAME: Words = words!("name");
pub const PERIOD: Words = words!("period");
pub const REASON: Words = words!("reason");
pub const DEVELOPER_HAS_PAID: Words = words!("developer-has-paid");
pub const SUCCESSOR: Words = words!("one-in-its-place");
pub const DOWNLOAD: Words = words!("download");
pub const DAY: Words = words!("day");
pub const REFERENCE: Words = words!("payments-number");
pub const TAKEN_BACK: Words = words!("wording-taken-back");
pub const WITHHELD: Words = words!("withheld");
pub const COMMISSION: Words = words!("wording-commission");
pub const REFERRAL: Words = words!("referral");
pub const PRICE_OF_DEAL: Words = words!("price");
pub const WHOSE: Words = words!("whose");
pub const WHY: Words = words!("why");
pub const TICK: Words = words!("tick");
pub const CHOOSE: Words = words!("choose-button");
pub const EDIT: Words = words!("edit");
pub const COPY: Words = words!("make-copy");
pub const ACTIVATE: Words = words!("activate");
pub const ARCHIVE: Words = words!("archive");
pub const CANCEL: Words = words!("cancel-draft");
pub const CANCEL_IT: Words = words!("cancel-this-draft-question");
pub const FOR_GOOD: Words = words!("this-cannot-be-undone");

pub const RECIPIENT: Words = words!("recipient");
pub const CAME_BACK: Words = words!("payment-came-back");

pub fn status_badge(status: impl AsRef<str>) -> Value {
    let badge = match status.as_ref() {
        "Active" | "MoneyReceived" | "Approved" | "Registered" | "Paid" | "Ready" | "Reached" | "Settled" => {
            "badge good"
        }
        "PendingConfirmation"
        | "Pending"
        | "PendingPayment"
        | "Draft"
        | "Open"
        | "Held"
        | "Due"
        | "InApprovedOrder"
        | "AwaitsApproval" => "badge warning",
        "Cancelled" | "Rejected" | "Failed" | "Reversed" | "Returned" | "Compensated" | "NoCommission" => "badge bad",
        _ => "badge",
    };
    Value::marked(term(status), badge)
}

/// How far a share has come. Its recipient is told in their own words, and only a payment to them is green.
pub fn stage_badge(r: &CabinetRequest, stage: Stage, status: impl AsRef<str>) -> Value {
    use Stage::*;
    match (r.role, stage) {
        (Role::Person, _) => own_badge(stage),
        (Role::Developer, InApprovedOrder | NoShare)
        | (_, AwaitsConfirmation | AwaitsMoney | Due | Paid | Cancelled) => status_badge(status),
        (_, AwaitsApproval | NoCommission | Held | InApprovedOrder | NoShare | Compensated) => status_badge(stage),
    }
}

pub fn own_badge(stage: impl AsRef<str>) -> Value {
    Value { cell: term(format!("own-{}", stage.as_ref())), ..status_badge(stage) }
}

/// To the deal's own page.
pub fn deal_link(r: &CabinetRequest, deal_id: Uuid) -> Value {
    Value::link(deal_id, r.at(format_args!("deals/{deal_id}")))
}

pub fn chart_card(chart: Chart) -> Card {
    Card { chart: Some(chart), ..Card::titled("chart", words!("by-month")).wide() }
}

pub fn version(meta: &Meta) -> Field {
    Field::hidden("version", meta.version)
}

/// A form that acts on the entity as the page shows it.
pub fn action_card(id: &str, title: Words, meta: &Meta) -> Card {
    Card::titled(id, title).field(version(meta))
}

pub fn one_of<T: AsRef<str>>(name: &str, value: Option<impl ToString>, all: impl IntoIterator<Item = T>) -> Field {
    Field::choice(name, value, all.into_iter().map(|it| (it.as_ref().into(), term(it))))
}

pub fn held(hold: Hold) -> Phrase {
    phrase!("is-held", hold = term(hold))
}

pub fn changed(before: Kopecks, after: Kopecks) -> Value {
    if before == after { after.into() } else { phrase!("before-and-after", before, after).into() }
}

/// The API takes a correction that changes nothing. A person has surely meant to type another sum.
pub fn require_change<T: PartialEq>(field: &str, before: T, after: T) -> Result<()> {
    given::require(before != after, field, words!("is-same-as-before"))
}

pub fn joined<T: ToString>(items: &Option<Vec<T>>) -> Option<String> {
    items.as_ref().map(|items| items.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use kernel_values::Lang;
    use rewards_domain::{
        AdjustmentKind, CancelReason, Code, accrual, export, order, policy, receipt, referral, rule, statistics,
    };

    #[test]
    fn every_status_and_kind_has_a_name() {
        macro_rules! all {
            ($($kind:ty),+) => { [$(&<$kind>::ALL.map(|it| it.name())[..]),+].concat() };
        }
        let all = all!(
            accrual::AccrualStatus,
            order::OrderStatus,
            policy::PolicyStatus,
            receipt::ReceiptStatus,
            referral::ReferralStatus,
            rule::RuleStatus,
            rule::Basis,
            export::Report,
            export::ExportStatus,
            statistics::Achievement,
            AdjustmentKind,
            CancelReason,
            rewards_domain::deal::Unpriced,
            rewards_domain::terms::SettingStatus
        );
        for identifier in all.into_iter().chain(Code::OF_LETTERS.map(Code::name)) {
            assert!(rewards_domain::WORDS.name(identifier, Lang::Ru).is_some(), "{identifier}");
        }
    }
}
