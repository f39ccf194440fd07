//! The worker's metrics. They count and time things, and never carry an amount.

use std::time::Duration;

use metrics::{counter, describe_counter, describe_gauge, gauge};
use rewards_domain::Code;
use rewards_messages::Topic;
use rewards_storage::status::Status;

const CONSUMED: &str = "rewards_messages_consumed_total";
const REFUSED: &str = "rewards_dead_letters_total";
const PUBLISHED: &str = "rewards_outbox_published_total";
const OUTBOX_ERRORS: &str = "rewards_outbox_errors_total";
const OPEN: &str = "rewards_dead_letters_open";
const UNPUBLISHED: &str = "rewards_outbox_unpublished";
const LOST: &str = "rewards_lost_steps";
const WALLET_UNREAD: &str = "rewards_wallet_topic_unread";
const UNFIT_TOPICS: &str = "rewards_topics_unfit";
const WITHOUT_RULE: &str = "rewards_deals_without_rule";
const WITHOUT_TERMS: &str = "rewards_accruals_without_terms";
const CANCELLED_AFTER_MONEY: &str = "rewards_shares_cancelled_after_money";
const AWAITING_RECEIPT: &str = "rewards_accrual_awaiting_receipt_max_age_minutes";

/// Also starts each counter at zero: Prometheus cannot see the rise that brings a series into being.
pub(super) fn describe() {
    describe_counter!(CONSUMED, "Messages taken from Kafka and committed");
    describe_counter!(REFUSED, "Dead letters that this worker made");
    describe_counter!(PUBLISHED, "Events that Kafka acknowledged");
    describe_counter!(OUTBOX_ERRORS, "Failed or stalled attempts to publish");
    describe_gauge!(OPEN, "Dead letters that are open");
    describe_gauge!(UNPUBLISHED, "Events that are still to be published");
    describe_gauge!(LOST, "Entries of the wallet that only rewards could have caused, and that it has no record of");
    describe_gauge!(WALLET_UNREAD, "1 while this worker cannot read the wallet's notifications");
    describe_gauge!(AWAITING_RECEIPT, "How long the oldest confirmed accrual has waited for its money");
    describe_gauge!(UNFIT_TOPICS, "Topics whose settings would refuse or lose an event");
    describe_gauge!(WITHOUT_RULE, "Completed deals that have no commission because no rule fits");
    describe_gauge!(WITHOUT_TERMS, "Accruals that were made with no platform terms, and whose money has not come");
    describe_gauge!(
        CANCELLED_AFTER_MONEY,
        "Shares of deals that were cancelled after their money came, still to be decided"
    );
    Topic::ALL.into_iter().for_each(|topic| counter!(CONSUMED, "topic" => topic.short_name()).increment(0));
    Code::OF_LETTERS.into_iter().for_each(|code| counter!(REFUSED, "code" => code.name()).increment(0));
    [PUBLISHED, OUTBOX_ERRORS].into_iter().for_each(|name| counter!(name).increment(0));
    kernel_kafka::gauges::describe("rewards");
    rewards_service::describe_notices();
}

pub(super) fn consumed(topic: Topic) {
    counter!(CONSUMED, "topic" => topic.short_name()).increment(1);
}

pub(super) fn refused(code: Code) {
    counter!(REFUSED, "code" => code.name()).increment(1);
}

pub(super) fn published(events: usize) {
    counter!(PUBLISHED).increment(events as u64);
}

pub(super) fn outbox_error() {
    counter!(OUTBOX_ERRORS).increment(1);
}

pub(super) fn unfit_topics(count: usize) {
    gauge!(UNFIT_TOPICS).set(count as f64);
}

pub(super) fn status(status: &Status, behind: Duration, unread_topics: usize) {
    kernel_kafka::gauges::set("rewards", &status.readings, behind);
    gauge!(LOST).set(status.lost_steps.len() as f64);
    gauge!(WITHOUT_RULE).set(status.deals_without_rule as f64);
    gauge!(WITHOUT_TERMS).set(status.accruals_without_terms as f64);
    gauge!(CANCELLED_AFTER_MONEY).set(status.shares_cancelled_after_money as f64);
    gauge!(WALLET_UNREAD).set(unread_topics as f64);
    gauge!(UNPUBLISHED).set(status.unpublished as f64);
    let waited = status.awaiting_receipt_since.map(|since| kernel_values::now().utc() - since.utc());
    gauge!(AWAITING_RECEIPT).set(waited.map_or(0, |waited| waited.num_minutes().max(0)) as f64);
    for code in Code::OF_LETTERS {
        gauge!(OPEN, "code" => code.name()).set(status.open_letters.get(&code).copied().unwrap_or(0) as f64);
    }
}
