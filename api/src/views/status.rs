use serde::Serialize;
use utoipa::ToSchema;
use wallet_audit::Time;
use wallet_posting::{letters::OpenLetters, status::Status};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatusView {
    position: i64,
    hash: String,
    /// When the head was recorded, while a fast clock has left that in the future.
    head_ahead_until: Option<Time>,
    unpublished_notifications: i64,
    pub open_letters: i64,
    pub waiting_letters: i64,
    pub raised_letters: i64,
    partitions: Vec<PartitionView>,
    /// When the ends that the lag is counted to were looked at.
    lag_seen_at: Option<Time>,
    /// Source topics that may lose messages before they are read.
    compacted_topics: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartitionView {
    topic: String,
    partition: i32,
    next_offset: i64,
    lag: Option<i64>,
    stopped_because: Option<String>,
}

impl From<&Status> for StatusView {
    fn from(status: &Status) -> Self {
        let letters = |count: fn(&OpenLetters) -> i64| status.letters.iter().map(count).sum();
        let partitions = status.readings.partitions.iter().map(|(partition, reading)| PartitionView {
            topic: partition.topic.to_string(),
            partition: partition.number,
            next_offset: reading.next,
            lag: reading.lag(),
            stopped_because: reading.fault.clone(),
        });
        Self {
            position: status.head.position,
            hash: status.head.hash.to_string(),
            head_ahead_until: status.head_ahead_until.map(Time),
            unpublished_notifications: status.unpublished,
            open_letters: letters(|letters| letters.open),
            waiting_letters: letters(|letters| letters.waiting),
            raised_letters: letters(|letters| letters.raised),
            partitions: partitions.collect(),
            compacted_topics: status.readings.compacted_topics.iter().cloned().collect(),
            lag_seen_at: status.readings.ends_seen_at.map(Time),
        }
    }
}
