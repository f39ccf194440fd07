//! Fetches and parses one topic's partitions, on a thread of its own.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicI64, Ordering},
        mpsc::{self, TryRecvError},
    },
    time::{Duration, SystemTime},
};

use rdkafka::{
    Message as _, Offset,
    consumer::{BaseConsumer, Consumer},
    error::KafkaError,
    message::{BorrowedMessage, Headers},
};
use sha2::{Digest, Sha256};
use wallet_domain::Place;
use wallet_journal::stored::to_bytes;

use super::{
    Result, Settings,
    client::{Trouble, is_connection_error},
    probe::list,
};
use crate::{
    Delivery, Header, Message, Topic,
    intake::Intake,
    offsets::{Mark, Partition},
    wire::Reader,
};

/// How long the thread may take to notice an order.
const TICK: Duration = Duration::from_millis(100);

/// Leave to read a partition from some offset on.
pub(crate) struct Grant {
    pub partition: Partition,
    pub epoch: i64,
    /// The writer has dealt with everything before this offset, so the store should be no further back.
    pub settled: AtomicI64,
    /// Of the first record read.
    pub first: OnceLock<Mark>,
    /// Set when reading has ended with an error.
    pub failure: OnceLock<String>,
}

/// A step through a partition: over one record, or over what only marks transactions.
pub(crate) struct Consumed {
    pub grant: Arc<Grant>,
    pub from: i64,
    pub next: i64,
    pub delivery: Option<Delivery>,
    pub produced_millis: Option<i64>,
    pub received_at: SystemTime,
}

/// The thread ends when this is dropped.
pub(crate) struct Feed(mpsc::Sender<(Partition, Option<Arc<Grant>>)>);

pub(crate) fn mark_of(offset: i64, produced_millis: Option<i64>, key: Option<&[u8]>, value: Option<&[u8]>) -> Mark {
    Mark { offset, hash: Sha256::digest(to_bytes(&(produced_millis, key, value))).to_vec() }
}

impl Feed {
    pub fn start(settings: &Settings, topic: Topic, reader: Reader, intake: Arc<Intake<Consumed>>) -> Result<Self> {
        let properties = [
            ("check.crcs", "true"),
            ("queued.max.messages.kbytes", "8192"),
            ("fetch.queue.backoff.ms", "10"),
            ("fetch.wait.max.ms", "200"),
        ];
        let consumer =
            settings.connection.consumer(&settings.groups[topic as usize], &properties, Trouble::default())?;
        let mut fetcher = Fetcher { consumer, topic, reader, intake, reading: HashMap::new() };
        let (orders, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                let step = match inbox.try_recv() {
                    Ok((partition, grant)) => fetcher.obey(&partition, grant),
                    Err(TryRecvError::Empty) => fetcher.fetch(),
                    Err(TryRecvError::Disconnected) => return,
                };
                // The client may go on past a batch that it could not read, and that must not pass for progress.
                if let Err(error) = step {
                    fetcher.reading.drain().for_each(|(_, (grant, _))| _ = grant.failure.set(error.to_string()));
                    fetcher.consumer.unassign().ok();
                }
            }
        });
        Ok(Self(orders))
    }

    /// Stops reading the partition, and starts again if there is a grant.
    pub fn order(&self, partition: Partition, grant: Option<Arc<Grant>>) {
        self.0.send((partition, grant)).expect("the thread runs until the feed is dropped");
    }
}

struct Fetcher {
    consumer: BaseConsumer<Trouble>,
    topic: Topic,
    reader: Reader,
    intake: Arc<Intake<Consumed>>,
    /// Each with the next offset that is expected.
    reading: HashMap<i32, (Arc<Grant>, i64)>,
}

impl Fetcher {
    fn obey(&mut self, partition: &Partition, grant: Option<Arc<Grant>>) -> Result<()> {
        let was_reading = self.reading.remove(&partition.number).is_some();
        let start = grant.as_ref().map(|grant| grant.settled.load(Ordering::Acquire));
        self.reading.extend(grant.zip(start).map(|reading| (partition.number, reading)));
        if was_reading {
            self.consumer.incremental_unassign(&list([(partition, Offset::Invalid)])?)?;
        }
        if let Some(start) = start {
            self.consumer.incremental_assign(&list([(partition, Offset::Offset(start))])?)?;
        }
        Ok(())
    }

    fn fetch(&mut self) -> Result<()> {
        if !self.intake.wait_for_room(TICK) {
            return Ok(());
        }
        let (number, record) = match self.consumer.poll(TICK) {
            Some(Ok(record)) => (record.partition(), Some(record)),
            Some(Err(KafkaError::PartitionEOF(number))) => (number, None),
            Some(Err(error)) if !is_connection_error(&error) => return Err(error.into()),
            _ => return Ok(()),
        };
        let Some((grant, expected)) = self.reading.get_mut(&number) else { return Ok(()) };
        let (received_at, topic) = (SystemTime::now(), &grant.partition.topic);
        let next = match &record {
            Some(record) => Some(record.offset() + 1),
            None => self.consumer.position()?.find_partition(topic, number).and_then(|it| it.offset().to_raw()),
        };
        let Some(next) = next.filter(|next| next > expected) else { return Ok(()) };
        let delivery = record.as_ref().map(|record| {
            grant.first.get_or_init(|| {
                mark_of(record.offset(), record.timestamp().to_millis(), record.key(), record.payload())
            });
            let place = Place::Kafka { partition: number, offset: record.offset() };
            let (key, value) = (record.key().map(Vec::from), record.payload().map(Vec::from));
            self.reader.read(Message::new((self.topic, Arc::clone(topic)), place, key, value, headers(record)))
        });
        let (from, produced_millis) =
            (std::mem::replace(expected, next), record.and_then(|it| it.timestamp().to_millis()));
        let weight = delivery.as_ref().map_or(0, Delivery::weight);
        self.intake
            .push(weight, Consumed { grant: Arc::clone(grant), from, next, delivery, produced_millis, received_at });
        Ok(())
    }
}

/// The library panics on a name that is not UTF-8 and gives no other way to it, so such a header is left out.
fn headers(record: &BorrowedMessage<'_>) -> Vec<Header> {
    let Some(headers) = record.headers() else { return Vec::new() };
    let readable = (0..headers.count()).filter_map(|at| catch_unwind(AssertUnwindSafe(|| headers.try_get(at))).ok()?);
    readable.map(|header| (header.key.into(), header.value.map(Vec::from))).collect()
}
