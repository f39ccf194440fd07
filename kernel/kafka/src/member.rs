use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use kernel_store::offsets::Partition;
use rdkafka::{
    ClientContext, Offset, TopicPartitionList,
    config::RDKafkaLogLevel,
    consumer::{BaseConsumer, CommitMode, Consumer, ConsumerContext},
    error::{KafkaError, KafkaResult},
    types::RDKafkaRespErr,
};

use crate::{Connection, Error, Result, client::is_connection_error, probe::list};

/// A place in one topic's group. It learns which partitions are this worker's, and fetches none of them.
pub(crate) struct Member {
    consumer: BaseConsumer<Share>,
    group: String,
    refusal: Option<String>,
}

#[derive(Default)]
struct Share {
    /// `None` until the group has been joined.
    partitions: Mutex<Option<BTreeSet<i32>>>,
    commit_error: Mutex<Option<String>>,
}

impl Member {
    pub fn join(connection: &Connection, group: &str, topic: &str) -> Result<Self> {
        let properties = [
            ("partition.assignment.strategy", "cooperative-sticky"),
            // A dead worker's partitions are taken over after this long.
            ("session.timeout.ms", "10000"),
            ("heartbeat.interval.ms", "1000"),
            // A topic or partition that appears later is noticed after this long.
            ("topic.metadata.refresh.interval.ms", "5000"),
        ];
        let consumer: BaseConsumer<Share> = connection.consumer(group, &properties, Share::default())?;
        consumer.subscribe(&[topic])?;
        Ok(Self { consumer, group: group.into(), refusal: None })
    }

    /// Answers the group, and returns this worker's partitions once it has joined.
    pub fn poll(&mut self) -> Result<Option<BTreeSet<i32>>> {
        // `None` may only mean that one event was handled.
        for error in (0..16).filter_map(|_| self.consumer.poll(Duration::ZERO)?.err()) {
            let refusal = Some(format!("cannot join the group {}: {error}", self.group));
            if !is_connection_error(&error) && std::mem::replace(&mut self.refusal, refusal) != self.refusal {
                tracing::warn!(group = self.group, cause = %error, "group-error");
            }
        }
        match (self.consumer.context().partitions.lock().unwrap_or_else(PoisonError::into_inner).clone(), &self.refusal)
        {
            (None, Some(refusal)) => Err(Error::Kafka(refusal.clone())),
            (share, _) => Ok(share),
        }
    }

    /// Why the group has not been joined, if it has refused.
    pub fn refusal(&self) -> Option<String> {
        let has_joined = self.consumer.context().partitions.lock().unwrap_or_else(PoisonError::into_inner).is_some();
        self.refusal.clone().filter(|_| !has_joined)
    }

    /// For lag monitors only: these are never read back.
    pub fn commit(&self, offsets: &[(Partition, i64)]) -> Result<()> {
        let list = list(offsets.iter().map(|(partition, next)| (partition, Offset::Offset(*next))))?;
        if offsets.is_empty() { Ok(()) } else { Ok(self.consumer.commit(&list, CommitMode::Async)?) }
    }
}

/// The probe meets the same troubles, and reports them once.
impl ClientContext for Share {
    fn log(&self, _: RDKafkaLogLevel, facility: &str, message: &str) {
        tracing::debug!(facility, "{message}");
    }

    fn error(&self, _: KafkaError, reason: &str) {
        tracing::debug!("{reason}");
    }
}

impl ConsumerContext for Share {
    fn commit_callback(&self, result: KafkaResult<()>, offsets: &TopicPartitionList) {
        let cause = result.err().map(|error| error.to_string());
        let mut last = self.commit_error.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cause) = cause.as_ref().filter(|_| cause != *last) {
            let topic = offsets.elements().first().map(|element| element.topic().to_owned());
            tracing::warn!(topic, cause, "group-error");
        }
        *last = cause;
    }

    fn rebalance(&self, consumer: &BaseConsumer<Self>, change: RDKafkaRespErr, partitions: &mut TopicPartitionList) {
        let numbers: BTreeSet<_> = partitions.elements().iter().map(|element| element.partition()).collect();
        let mut share = self.partitions.lock().unwrap_or_else(PoisonError::into_inner);
        let (share, nothing) = (share.get_or_insert_default(), TopicPartitionList::new());
        let answered = if change == RDKafkaRespErr::RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS {
            share.extend(numbers);
            consumer.incremental_assign(&nothing)
        } else {
            share.retain(|number| !numbers.contains(number));
            consumer.incremental_unassign(&nothing)
        };
        if let Err(error) = answered {
            tracing::warn!("cannot answer a rebalance: {error}");
        }
    }
}
