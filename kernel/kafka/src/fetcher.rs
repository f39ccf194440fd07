//! Fetches and decodes one topic's partitions, on a thread of its own.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::Ordering,
        mpsc::{self, TryRecvError},
    },
    thread::JoinHandle,
    time::{Duration, SystemTime},
};

use kernel_store::offsets::Partition;
use rdkafka::{
    Message as _, Offset,
    consumer::{BaseConsumer, Consumer},
    error::KafkaError,
    message::{BorrowedMessage, Headers},
};

use crate::{
    Connection, Intake, Result, Step,
    client::{Trouble, is_connection_error},
    probe::list,
    step::{Assignment, mark_of},
};

/// How long the thread may take to notice a new assignment.
const TICK: Duration = Duration::from_millis(100);

/// A topic to read, and how to decode its records.
pub struct Source<T> {
    pub topic: Arc<str>,
    pub group: Arc<str>,
    /// Compaction would lose something.
    pub must_keep_all: bool,
    /// The worker is ready without it, and [`Health::unread_topics`](crate::health::Health::unread_topics) tells of that.
    pub is_optional: bool,
    /// Also gives the result's weight in the [`Intake`].
    pub decode: Box<dyn Fn(Record) -> (T, usize) + Send>,
}

pub struct Record {
    pub partition: i32,
    pub offset: i64,
    pub key: Option<Vec<u8>>,
    pub value: Option<Vec<u8>>,
    pub headers: Vec<(Vec<u8>, Option<Vec<u8>>)>,
}

/// The thread ends when this is dropped.
pub(crate) struct FetcherThread {
    orders: mpsc::Sender<(Partition, Option<Arc<Assignment>>)>,
    thread: JoinHandle<()>,
}

impl FetcherThread {
    pub fn start<T: Send + 'static>(
        connection: &Connection,
        source: Source<T>,
        intake: Arc<Intake<Step<T>>>,
    ) -> Result<Self> {
        let properties = [
            ("check.crcs", "true"),
            ("queued.max.messages.kbytes", "8192"),
            ("fetch.queue.backoff.ms", "10"),
            ("fetch.wait.max.ms", "200"),
        ];
        let consumer = connection.consumer(&source.group, &properties, Trouble::default())?;
        let mut fetcher = Fetcher { consumer, source, intake, reading: HashMap::new() };
        let (orders, inbox) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            loop {
                let step = match inbox.try_recv() {
                    Ok((partition, assignment)) => fetcher.assign(&partition, assignment),
                    Err(TryRecvError::Empty) => fetcher.fetch(),
                    Err(TryRecvError::Disconnected) => return,
                };
                // The client may go on past a batch that it could not read, and that must not pass for progress.
                if let Err(error) = step {
                    fetcher
                        .reading
                        .drain()
                        .for_each(|(_, (assignment, _))| _ = assignment.failure.set(error.to_string()));
                    fetcher.consumer.unassign().ok();
                }
            }
        });
        Ok(Self { orders, thread })
    }

    /// Stops reading the partition, and starts again if there is an assignment.
    pub fn assign(&self, partition: Partition, assignment: Option<Arc<Assignment>>) {
        self.orders.send((partition, assignment)).ok();
    }

    /// Only a panic ends it early.
    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }
}

struct Fetcher<T> {
    consumer: BaseConsumer<Trouble>,
    source: Source<T>,
    intake: Arc<Intake<Step<T>>>,
    /// Each with the next offset that is expected.
    reading: HashMap<i32, (Arc<Assignment>, i64)>,
}

impl<T> Fetcher<T> {
    fn assign(&mut self, partition: &Partition, assignment: Option<Arc<Assignment>>) -> Result<()> {
        let was_reading = self.reading.remove(&partition.number).is_some();
        let start = assignment.as_ref().map(|assignment| assignment.committed.load(Ordering::Acquire));
        self.reading.extend(assignment.zip(start).map(|reading| (partition.number, reading)));
        if was_reading {
            self.consumer.incremental_unassign(&list([(partition, Offset::Invalid)])?)?;
        }
        if let Some(start) = start {
            // Left to itself, a new client takes up to a second to ask for the partition's leader.
            self.consumer.fetch_metadata(Some(&partition.topic), TICK).ok();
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
        let Some((assignment, expected)) = self.reading.get_mut(&number) else { return Ok(()) };
        let (received_at, topic) = (SystemTime::now(), &assignment.partition.topic);
        let next = match &record {
            Some(record) => Some(record.offset() + 1),
            None => self.consumer.position()?.find_partition(topic, number).and_then(|it| it.offset().to_raw()),
        };
        let Some(next) = next.filter(|next| next > expected) else { return Ok(()) };
        let produced_millis = record.as_ref().and_then(|record| record.timestamp().to_millis());
        let decode = |record: BorrowedMessage<'_>| {
            let (offset, key, value) = (record.offset(), record.key(), record.payload());
            assignment.first.get_or_init(|| mark_of(offset, produced_millis, key, value));
            let (key, value) = (key.map(Vec::from), value.map(Vec::from));
            (self.source.decode)(Record { partition: number, offset, key, value, headers: headers(&record) })
        };
        let (decoded, weight) = record.map(decode).unzip();
        let (assignment, offsets) = (Arc::clone(assignment), std::mem::replace(expected, next)..next);
        self.intake.push(weight.unwrap_or(0), Step { decoded, received_at, assignment, offsets, produced_millis });
        Ok(())
    }
}

/// The library panics on a name that is not UTF-8 and gives no other way to it, so such a header is left out.
fn headers(record: &BorrowedMessage<'_>) -> Vec<(Vec<u8>, Option<Vec<u8>>)> {
    let Some(headers) = record.headers() else { return Vec::new() };
    let readable = (0..headers.count()).filter_map(|at| catch_unwind(AssertUnwindSafe(|| headers.try_get(at))).ok()?);
    readable.map(|header| (header.key.into(), header.value.map(Vec::from))).collect()
}
