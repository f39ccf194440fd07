//! Batches that are posted but not committed, kept on disk in case they must be posted again.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Seek, Write},
    path::Path,
    sync::Arc,
};

use borsh::{BorshDeserialize, BorshSerialize};
use kernel_messages::Mapping;
use tokio::task::yield_now;
use wallet_events::Message;
use wallet_journal::stored::OriginV1;
use wallet_posting::Delivery;

const BUFFER_BYTES: usize = 256 << 10;
/// Written at a time, so that the posting on the same thread is not held up for a whole batch.
const PART_MESSAGES: usize = 128;

/// Its file has no name, and so goes with the process.
#[derive(Default)]
pub(super) struct Spool {
    file: Option<File>,
    /// The number of messages in each batch that was written whole.
    batches: Vec<usize>,
}

impl Spool {
    pub fn batches(&self) -> usize {
        self.batches.len()
    }

    /// Returns the file's size. After an error, only the earlier batches can be read.
    ///
    /// It yields often, to run while the store is waited for.
    pub async fn add(&mut self, folder: &Path, batch: &[Delivery]) -> io::Result<u64> {
        let file = self.file.take().map_or_else(|| tempfile::tempfile_in(folder), Ok)?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, &*self.file.insert(file));
        for part in batch.chunks(PART_MESSAGES) {
            for Delivery { message, .. } in part {
                let Message { topic, origin, key, value, headers, .. } = message;
                (topic.name(), OriginV1::from(&**origin), key, value, headers, message.mapping_text())
                    .serialize(&mut out)?;
            }
            yield_now().await;
        }
        out.flush()?;
        self.batches.push(batch.len());
        out.stream_position()
    }

    /// In the order in which they were added.
    pub fn into_batches(mut self) -> io::Result<impl Iterator<Item = io::Result<Vec<Message>>>> {
        self.file.iter_mut().try_for_each(Seek::rewind)?;
        let mut file = self.file.map(|file| BufReader::with_capacity(BUFFER_BYTES, file));
        Ok(self
            .batches
            .into_iter()
            .filter_map(move |size| file.as_mut().map(|it| (0..size).map(|_| read(it)).collect())))
    }
}

fn read(file: &mut BufReader<File>) -> io::Result<Message> {
    let (topic, origin, key, value, headers, mapping): (String, OriginV1, _, _, _, Option<String>) =
        BorshDeserialize::deserialize_reader(file)?;
    let mut message =
        Message::kept(topic.parse().map_err(io::Error::other)?, Arc::new(origin.into()), key, value, headers);
    message.mapping = mapping.as_deref().and_then(Mapping::kept);
    Ok(message)
}
