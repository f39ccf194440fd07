use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use kernel_store::offsets::{Extents, Mark, Partition};
use kernel_values::Timestamp;
use rdkafka::{
    Message as _, Offset, TopicPartitionList,
    consumer::{BaseConsumer, Consumer},
    error::{KafkaError, RDKafkaErrorCode},
    metadata::Metadata,
};

use crate::{
    Connection, Error, Result,
    client::{Trouble, is_connection_error},
    step::mark_of,
};

/// Past this, a broker that does not answer is reported as down.
const PATIENCE: Duration = Duration::from_secs(5);

/// Asks the broker about topics and single records. Its calls block.
pub struct Probe(BaseConsumer<Trouble>);

impl Probe {
    pub fn new(connection: &Connection, group: &str) -> Result<Self> {
        // Uncommitted, so that the ends count the messages that wait behind an open transaction.
        let properties = [
            ("isolation.level", "read_uncommitted"),
            ("queued.min.messages", "1"),
            ("fetch.wait.max.ms", "10"),
            ("max.partition.fetch.bytes", "65536"),
        ];
        connection.consumer(group, &properties, Trouble::default()).map(Self)
    }

    pub fn extents(&self, topic: &Arc<str>) -> Result<Extents> {
        let (extents, leaderless) = self.reachable_extents(topic)?;
        leaderless.first().map_or(Ok(extents), |partition| Err(Error::Kafka(format!("{partition} has no leader"))))
    }

    /// Also returns the partitions that have no leader to ask.
    pub(crate) fn reachable_extents(&self, topic: &Arc<str>) -> Result<(Extents, Vec<Partition>)> {
        let metadata = self.explained(self.0.fetch_metadata(Some(topic), PATIENCE))?;
        let has_leader = |partition: &Partition| {
            metadata.topics()[0].partitions().iter().any(|it| it.id() == partition.number && it.leader() >= 0)
        };
        let (partitions, leaderless): (Vec<_>, _) = partitions_in(&metadata, topic)?.into_iter().partition(has_leader);
        let mut extents = Extents::new();
        let (starts, ends) = (self.look_up(&partitions, Offset::Beginning)?, self.look_up(&partitions, Offset::End)?);
        for (partition, (start, end)) in partitions.into_iter().zip(starts.into_iter().zip(ends)) {
            let (start, end) = start.zip(end).ok_or_else(|| Error::Kafka(format!("no offsets for {partition}")))?;
            extents.insert(partition, start..end);
        }
        Ok((extents, leaderless))
    }

    /// The offset of the first record from that time on, if there is one.
    pub(super) fn offset_at(&self, partition: &Partition, time: Timestamp) -> Result<Option<i64>> {
        let millis = Offset::Offset((time.micros() / 1_000).max(0));
        Ok(self.look_up(std::slice::from_ref(partition), millis)?.pop().flatten())
    }

    fn look_up(&self, partitions: &[Partition], time: Offset) -> Result<Vec<Option<i64>>> {
        if partitions.is_empty() {
            return Ok(Vec::new());
        }
        let found =
            self.explained(self.0.offsets_for_times(list(partitions.iter().map(|it| (it, time)))?, PATIENCE))?;
        let offset = |partition: &Partition| {
            let Some(found) = found.find_partition(&partition.topic, partition.number) else { return Ok(None) };
            found.error()?;
            Ok(found.offset().to_raw().filter(|offset| *offset >= 0))
        };
        partitions.iter().map(offset).collect()
    }

    /// Of these partitions of one topic, those that do not hold the record that their mark stands for.
    /// Compaction may take a record away, but never puts another in its place.
    pub(crate) fn mismatches(
        &self,
        mut marks: BTreeMap<Partition, Mark>,
        must_keep_all: bool,
    ) -> Result<Vec<Partition>> {
        let Some(topic) = marks.keys().next().map(|first| Arc::clone(&first.topic)) else { return Ok(Vec::new()) };
        self.0.assign(&list(marks.iter().map(|(partition, mark)| (partition, Offset::Offset(mark.offset))))?)?;
        let (mut mismatches, mut deadline) = (Vec::new(), Instant::now() + PATIENCE);
        let mut read = || {
            while !marks.is_empty() {
                let (number, found) = match self.0.poll(Duration::from_millis(100)) {
                    Some(Ok(record)) => {
                        let (time, key, value) = (record.timestamp().to_millis(), record.key(), record.payload());
                        (record.partition(), Some(mark_of(record.offset(), time, key, value)))
                    }
                    Some(Err(KafkaError::PartitionEOF(number))) => (number, None),
                    Some(Err(error)) if !is_connection_error(&error) => return Err(error.into()),
                    _ if Instant::now() > deadline => return Err(self.0.context().explain("a fetch timed out")),
                    _ => continue,
                };
                let partition = Partition { topic: Arc::clone(&topic), number };
                let Some(mark) = marks.remove(&partition) else { continue };
                self.0.incremental_unassign(&list([(&partition, Offset::Invalid)])?)?;
                deadline = Instant::now() + PATIENCE;
                let is_gone = found.as_ref().is_none_or(|found| found.offset > mark.offset);
                let is_in_order = found == Some(mark) || is_gone && !must_keep_all;
                mismatches.extend((!is_in_order).then_some(partition));
            }
            Ok(())
        };
        let result = read();
        self.0.unassign()?;
        result.map(|()| mismatches)
    }

    fn explained<T>(&self, result: Result<T, KafkaError>) -> Result<T> {
        // The causes arrive as events, which only a poll takes in.
        (0..if result.is_ok() { 8 } else { 1_000 }).for_each(|_| drop(self.0.poll(Duration::ZERO)));
        result.inspect(|_| self.0.context().clear()).map_err(|error| self.0.context().explain(error))
    }
}

pub(super) fn list<'a>(offsets: impl IntoIterator<Item = (&'a Partition, Offset)>) -> Result<TopicPartitionList> {
    let mut list = TopicPartitionList::new();
    for (partition, offset) in offsets {
        list.add_partition_offset(&partition.topic, partition.number, offset)?;
    }
    Ok(list)
}

pub(super) fn partitions_in(metadata: &Metadata, topic: &Arc<str>) -> Result<Vec<Partition>> {
    let found = metadata.topics().first().ok_or_else(|| Error::Kafka(format!("no answer about {topic}")))?;
    match found.error().map(RDKafkaErrorCode::from) {
        None => Ok(found
            .partitions()
            .iter()
            .map(|found| Partition { topic: Arc::clone(topic), number: found.id() })
            .collect()),
        Some(RDKafkaErrorCode::UnknownTopicOrPartition) => Err(Error::Refused(format!("Kafka has no topic {topic}"))),
        Some(code) => Err(Error::Refused(format!("Kafka refuses the topic {topic}: {code}"))),
    }
}
