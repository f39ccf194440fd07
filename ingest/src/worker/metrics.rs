//! Every metric of the worker. They count and time things, and never carry an amount.

use std::time::Duration;

use metrics::{counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram};
use wallet_domain::{Code, OperationKind};
use wallet_events::Topic;
use wallet_posting::{Delivery, Outcome, Posted, status::Status};

const CONSUMED: &str = "wallet_messages_consumed_total";
const RECORDED: &str = "wallet_transactions_recorded_total";
const DUPLICATES: &str = "wallet_duplicates_total";
const RAISED: &str = "wallet_dead_letters_total";
const UNCOVERED: &str = "wallet_debit_uncovered_total";
const PUBLISHED: &str = "wallet_notifications_published_total";
const PUBLISH_ERRORS: &str = "wallet_publish_errors_total";
const BUSINESS_LAG: &str = "wallet_business_lag_seconds";
const OPEN_RAISED: &str = "wallet_dead_letters_open";
const WAITING: &str = "wallet_dead_letters_waiting";
const UNPUBLISHED: &str = "wallet_notifications_unpublished";
const POSITION: &str = "wallet_journal_position";
const MIRROR_LAG: &str = "wallet_mirror_lag";
const MIRROR_STOPPED: &str = "wallet_mirror_stopped";

/// Also starts each counter at zero: Prometheus cannot see the rise that brings a series into being.
pub(super) fn describe() {
    describe_counter!(CONSUMED, "Messages taken from Kafka and committed");
    describe_counter!(RECORDED, "Facts that this worker appended");
    describe_counter!(DUPLICATES, "Operations whose key was already posted");
    describe_counter!(RAISED, "Dead letters that this worker raised");
    describe_counter!(UNCOVERED, "Raised debits that no balance covers");
    describe_counter!(PUBLISHED, "Notifications that Kafka acknowledged");
    describe_counter!(PUBLISH_ERRORS, "Failed or stalled attempts to publish");
    describe_histogram!(BUSINESS_LAG, "From when a fact occurred to when it was recorded");
    describe_gauge!(OPEN_RAISED, "Raised dead letters that are still open");
    describe_gauge!(WAITING, "Dead letters that wait for a credit or a fact");
    describe_gauge!(UNPUBLISHED, "Notifications that are still to be published");
    describe_gauge!(POSITION, "The journal's last position");
    describe_gauge!(MIRROR_LAG, "Facts that the KurrentDB stream is not known to hold");
    describe_gauge!(MIRROR_STOPPED, "1 if the KurrentDB stream has diverged, or was truncated or deleted");
    for name in [CONSUMED, DUPLICATES] {
        Topic::ALL.into_iter().for_each(|topic| counter!(name, "topic" => topic.short_name()).increment(0));
    }
    OperationKind::ALL.into_iter().for_each(|kind| counter!(RECORDED, "kind" => kind.name()).increment(0));
    Code::ALL.into_iter().for_each(|code| counter!(RAISED, "code" => code.name()).increment(0));
    [UNCOVERED, PUBLISHED, PUBLISH_ERRORS].into_iter().for_each(|name| counter!(name).increment(0));
    kernel_kafka::gauges::describe("wallet");
    mirror_lag(0);
    mirror_stopped(false);
}

pub(super) fn posted<'a>(batch: impl Iterator<Item = &'a Delivery>, posted: &Posted) {
    let by_topic = |name| Topic::ALL.map(|topic| counter!(name, "topic" => topic.short_name()));
    let (consumed, duplicates) = (by_topic(CONSUMED), by_topic(DUPLICATES));
    let mut outcomes = posted.outcomes.iter();
    for Delivery { message, items, .. } in batch {
        consumed[message.topic as usize].increment(1);
        let repeats = outcomes.by_ref().take(items.len()).filter(|outcome| **outcome == Outcome::Duplicate);
        duplicates[message.topic as usize].increment(repeats.count() as u64);
    }
    let recorded = OperationKind::ALL.map(|kind| counter!(RECORDED, "kind" => kind.name()));
    let lag = Topic::ALL.map(|topic| histogram!(BUSINESS_LAG, "topic" => topic.short_name()));
    for fact in &posted.facts {
        recorded[fact.key.kind as usize].increment(1);
        let late_by = (fact.recorded_at.utc() - fact.occurred_at.utc()).to_std().unwrap_or_default();
        Topic::of(fact.key.kind).inspect(|topic| lag[*topic as usize].record(late_by));
    }
}

pub(super) fn raised(code: Code) {
    counter!(RAISED, "code" => code.name()).increment(1);
    counter!(UNCOVERED).increment(u64::from(code == Code::Uncovered));
}

pub(super) fn published(notifications: usize) {
    counter!(PUBLISHED).increment(notifications as u64);
}

pub(super) fn publish_error() {
    counter!(PUBLISH_ERRORS).increment(1);
}

pub(super) fn mirror_lag(facts: i64) {
    gauge!(MIRROR_LAG).set(facts as f64);
}

pub(super) fn mirror_stopped(is_stopped: bool) {
    gauge!(MIRROR_STOPPED).set(u8::from(is_stopped));
}

pub(super) fn status(status: &Status, behind: Duration) {
    gauge!(POSITION).set(status.head.position as f64);
    gauge!(UNPUBLISHED).set(status.unpublished as f64);
    gauge!(WAITING).set(status.letters.iter().map(|letters| letters.waiting).sum::<i64>() as f64);
    for code in Code::ALL {
        let raised = status.letters.iter().find(|letters| letters.code == code).map_or(0, |letters| letters.raised);
        gauge!(OPEN_RAISED, "code" => code.name()).set(raised as f64);
    }
    kernel_kafka::gauges::set("wallet", &status.readings, behind);
}
