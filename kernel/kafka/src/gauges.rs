//! The gauges that every consumer has. Each name starts with its service's.

use std::time::Duration;

use kernel_store::offsets::Readings;
use metrics::{describe_gauge, gauge};

pub fn describe(service: &str) {
    describe_gauge!(format!("{service}_consumer_lag"), "Offsets that are still to be read");
    describe_gauge!(format!("{service}_consumer_lag_seconds"), "How long the oldest unread message has been known of");
    describe_gauge!(format!("{service}_partitions_stopped"), "Partitions that wait for an operator");
    describe_gauge!(format!("{service}_topics_compacted"), "Source topics that may lose messages before they are read");
}

pub fn set(service: &str, readings: &Readings, behind: Duration) {
    gauge!(format!("{service}_consumer_lag_seconds")).set(behind);
    gauge!(format!("{service}_partitions_stopped")).set(readings.stopped() as f64);
    gauge!(format!("{service}_topics_compacted")).set(readings.compacted_topics.len() as f64);
    for (partition, reading) in &readings.partitions {
        let labels = [("topic", partition.topic.to_string()), ("partition", partition.number.to_string())];
        gauge!(format!("{service}_consumer_lag"), &labels).set(reading.lag().unwrap_or(0) as f64);
    }
}
