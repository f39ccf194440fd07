//! One stream of a KurrentDB server.

use kurrentdb::{
    AppendToStreamOptions, Error, EventData, ReadStreamOptions, RecordedEvent, StreamPosition, StreamState,
};

use super::{
    Fault, MirrorError, Result, event,
    server::{CALL_TIME_MAX, Server},
};
use crate::{PAGE_FACTS, Record};

/// A quarter of the 1 MiB that servers allow by default.
const APPEND_BYTES_MAX: usize = 256 << 10;
/// With any of these in its metadata, a stream hides events or will come to.
const TRUNCATING_SETTINGS: [&str; 3] = ["$tb", "$maxCount", "$maxAge"];

pub struct Stream {
    pub name: String,
    server: Server,
}

impl Stream {
    pub fn new(url: &str, name: &str) -> Result<Self> {
        if name.is_empty() || name.starts_with('$') {
            return Err(MirrorError::Setting("the stream's name is empty or starts with $".into()));
        }
        Ok(Self { name: name.into(), server: Server::new(url)? })
    }

    /// The last fact, once it is known that none has been hidden or deleted. `None` if there is no such stream.
    pub async fn last(&mut self) -> Result<Option<Record>> {
        let one = || ReadStreamOptions::default().max_count(1);
        let from_end = || one().backwards().position(StreamPosition::End);
        // A stream that was soft-deleted reads as if it had never been, and an append would bring it back.
        if let Some(metadata) = self.events(format!("$${}", self.name), from_end()).await?.pop() {
            let metadata: serde_json::Value = metadata.as_json().unwrap_or_default();
            if metadata["$tb"] == i64::MAX {
                return Err(self.unsound(Fault::Deleted));
            }
            let is_set = |name: &&str| metadata[*name].as_i64().is_some_and(|value| value > 0);
            if let Some(setting) = TRUNCATING_SETTINGS.into_iter().find(is_set) {
                return Err(self.unsound(Fault::Truncating(setting)));
            }
        }
        let Some(last) = self.events(self.name.clone(), from_end()).await?.pop() else { return Ok(None) };
        self.read(0, 1).await?;
        self.record(&last).map(Some)
    }

    /// The facts after one position and up to another, a page at most. The stream must hold them all.
    pub async fn read(&mut self, after: i64, end: i64) -> Result<Vec<Record>> {
        let wanted = after + 1..=end.min(after + PAGE_FACTS);
        let from = StreamPosition::Position(after.unsigned_abs());
        let options = ReadStreamOptions::default().position(from).max_count(wanted.clone().count());
        let mut events = self.events(self.name.clone(), options).await?.into_iter();
        let next = |position: i64| match events.next() {
            Some(event) if event.revision == position.unsigned_abs() - 1 => self.record(&event),
            _ => Err(self.unsound(Fault::Missing(position))),
        };
        wanted.map(next).collect()
    }

    /// Appends facts that follow one another, as many as fit one call, and returns the position reached.
    /// `None` if the stream does not end just before them, as when another worker was first.
    pub(super) async fn append(&mut self, records: &[Record]) -> Result<Option<i64>> {
        let (mut events, mut bytes): (Vec<EventData>, _) = (Vec::new(), 0);
        for (event, size) in records.iter().map(event::from_record) {
            bytes += size;
            if bytes > APPEND_BYTES_MAX && !events.is_empty() {
                break;
            }
            events.push(event);
        }
        let (after, count) = (records[0].fact.position - 1, events.len() as i64);
        let expected = after.unsigned_abs().checked_sub(1).map_or(StreamState::NoStream, StreamState::StreamRevision);
        let options = AppendToStreamOptions::default().stream_state(expected).deadline(CALL_TIME_MAX);
        let (name, options, events) = (self.name.as_str(), &options, &events);
        let appended = self.server.call(|client| async move {
            match client.append_to_stream(name, options, events.clone()).await {
                Err(Error::WrongExpectedVersion { .. }) => Ok(Ok(None)),
                Err(Error::ResourceDeleted) => Ok(Err(Fault::Deleted)),
                answer => answer.map(|_| Ok(Some(after + count))),
            }
        });
        appended.await?.map_err(|fault| self.unsound(fault))
    }

    async fn events(&mut self, name: String, options: ReadStreamOptions) -> Result<Vec<RecordedEvent>> {
        let (name, options) = (name.as_str(), &options.requires_leader(true).deadline(CALL_TIME_MAX));
        let read = self.server.call(|client| async move {
            let mut events = Vec::new();
            let read_through = async {
                let mut answers = client.read_stream(name, options).await?;
                while let Some(resolved) = answers.next().await? {
                    events.extend(resolved.event);
                }
                Ok(())
            };
            match read_through.await {
                Ok(()) | Err(Error::ResourceNotFound) => Ok(Ok(events)),
                Err(Error::ResourceDeleted) => Ok(Err(Fault::Deleted)),
                Err(error) => Err(error),
            }
        });
        read.await?.map_err(|fault| self.unsound(fault))
    }

    fn record(&self, event: &RecordedEvent) -> Result<Record> {
        event::to_record(event).map_err(|damage| self.unsound(Fault::Diverged(damage)))
    }

    pub fn unsound(&self, fault: Fault) -> MirrorError {
        MirrorError::Unsound { stream: self.name.clone(), fault }
    }
}
