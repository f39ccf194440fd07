//! A second copy of the journal in KurrentDB: one stream, in which a fact's revision is its position less one.
//!
//! The stream's own end is the cursor and every append states it, so no crash, lost reply or second writer can double
//! a fact. A stream that is not a whole beginning of this journal is never appended to.

mod event;
mod hold;
mod server;
mod stream;

use kernel_store::{ReadTx, Store, StoreError, Tx, values};
use serde::Serialize;

pub use self::{hold::check_not_ahead, stream::Stream};
use crate::{Chain, Damage, PAGE_FACTS, Record, fact_at, read, stated_head};

#[derive(Debug, thiserror::Error)]
pub enum MirrorError {
    #[error("an event store setting is wrong: {0}")]
    Setting(String),
    #[error("the event store at {hosts} failed: {cause}")]
    Down { hosts: String, cause: String },
    #[error("the stream {stream} {fault}")]
    Unsound { stream: String, fault: Fault },
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// What no retry can mend.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("does not exist")]
    Absent,
    #[error("was deleted")]
    Deleted,
    #[error("is truncated: its metadata sets {0}")]
    Truncating(&'static str),
    #[error("is truncated: it lacks the fact of position {0}")]
    Missing(i64),
    #[error("is truncated or deleted: it once reached position {reached}, and now ends at {end}")]
    Shrunk { reached: i64, end: i64 },
    #[error("has diverged from the journal at position {}: {}", .0.position, .0.fault)]
    Diverged(Damage),
    #[error("reaches position {end}, and the journal only {head}; `wallet journal import` refills the store from it")]
    Ahead { end: i64, head: i64 },
}

pub type Result<T, E = MirrorError> = std::result::Result<T, E>;

/// How far the stream is behind the journal.
#[derive(Debug, Serialize)]
pub struct Lag {
    pub stream: String,
    /// With a fault, where it was last known to end.
    pub position: i64,
    pub lag: i64,
    pub fault: Option<String>,
}

/// Appends up to a page of the facts that the stream lacks, and returns the position that it is known to reach.
pub async fn advance(stream: &mut Stream, store: &Store) -> Result<i64> {
    let (reached, mut chain) = inspect_or_hold(stream, store).await?;
    let mut end = chain.head.position;
    let page = read(&mut store.begin_read().await?, end, PAGE_FACTS).await?;
    let checked = |record: Result<Record, Damage>| record.and_then(|record| chain.check(&record).map(|()| record));
    let page = page.into_iter().map(checked).collect::<Result<Vec<_>, _>>().map_err(StoreError::from)?;
    let mut rest = page.as_slice();
    while !rest.is_empty()
        && let Some(position) = stream.append(rest).await?
    {
        (end, rest) = (position, &rest[rest.partition_point(|record| record.fact.position <= position)..]);
    }
    if end > reached {
        let mut tx = store.begin().await?;
        note_reached(&mut tx, stream, end).await?;
        tx.commit().await?;
    }
    Ok(end)
}

/// To be done before posting. A stream that is down, or unsound in another way, holds nothing up.
pub async fn hold_if_ahead(stream: &mut Stream, store: &Store) -> Result<(), StoreError> {
    if let Err(MirrorError::Store(error)) = inspect_or_hold(stream, store).await { Err(error) } else { Ok(()) }
}

async fn inspect_or_hold(stream: &mut Stream, store: &Store) -> Result<(i64, Chain)> {
    let inspected = inspect(stream, store).await;
    if let Err(MirrorError::Unsound { fault: Fault::Ahead { end, .. }, .. }) = inspected {
        hold::hold(store, end).await?;
    }
    inspected
}

/// Where the stream was last known to end, and where it ends now, which is a place in this journal.
async fn inspect(stream: &mut Stream, store: &Store) -> Result<(i64, Chain)> {
    // Read in this order, each is no further on than the next.
    let reached = reached(&mut store.begin_read().await?, stream).await?;
    let last = stream.last().await?;
    let end = last.as_ref().map_or(0, |record| record.fact.position);
    if end < reached {
        return Err(stream.unsound(Fault::Shrunk { reached, end }));
    }
    let Some(last) = last else { return Ok((reached, Chain::START)) };
    let mut tx = store.begin_read().await?;
    let shared = end.min(stated_head(&mut tx).await?.position);
    let theirs = if shared == end { Some(last) } else { stream.read((shared - 1).max(0), shared.max(1)).await?.pop() };
    match fact_at(&mut tx, shared).await? {
        Some(ours) if Some(&ours) != theirs.as_ref() => Err(stream.unsound(another_fact(shared))),
        Some(ours) if shared == end => Ok((reached, Chain::ending_in(&ours))),
        _ => Err(stream.unsound(Fault::Ahead { end, head: shared })),
    }
}

fn another_fact(position: i64) -> Fault {
    Fault::Diverged(Damage::at(position, "it holds another fact there"))
}

/// So that it is noticed if the stream later shrinks.
pub async fn note_reached(tx: &mut Tx, stream: &Stream, position: i64) -> Result<(), StoreError> {
    let sql = "INSERT INTO mirrors VALUES ($1, $2) ON CONFLICT (stream)
               DO UPDATE SET position = excluded.position WHERE excluded.position > mirrors.position";
    tx.execute(sql, &values![stream.name.as_str(), position]).await.map(drop)
}

async fn reached(tx: &mut ReadTx, stream: &Stream) -> Result<i64, StoreError> {
    let sql = "SELECT coalesce(max(position), 0) FROM mirrors WHERE stream = $1";
    tx.fetch_one(sql, &values![stream.name.as_str()]).await?.get(0)
}

impl Lag {
    /// From how far the stream was just found to reach, or from why that is not known.
    pub async fn new(stream: &Stream, store: &Store, end: Result<i64>) -> Result<Self, StoreError> {
        let mut tx = store.begin_read().await?;
        let (position, fault) = match end {
            Ok(position) => (position, None),
            Err(error) => (reached(&mut tx, stream).await?, Some(error.to_string())),
        };
        let lag = (stated_head(&mut tx).await?.position - position).max(0);
        Ok(Self { stream: stream.name.clone(), position, lag, fault })
    }

    /// Looks at the stream's two ends, and writes nothing.
    pub async fn look(stream: &mut Stream, store: &Store) -> Result<Self, StoreError> {
        let end = inspect(stream, store).await.map(|(_, chain)| chain.head.position);
        Self::new(stream, store, end).await
    }
}

/// Holds every event against its fact, and returns how many there are. The first that differs is the error.
pub async fn compare(stream: &mut Stream, store: &Store, progress: &dyn Fn(i64, i64)) -> Result<i64> {
    let reached = reached(&mut store.begin_read().await?, stream).await?;
    let end = stream.last().await?.map_or(0, |record| record.fact.position);
    let mut tx = store.begin_read().await?;
    let (head, mut compared) = (stated_head(&mut tx).await?.position, 0);
    while compared < end.min(head) {
        let theirs = stream.read(compared, end.min(head)).await?;
        let mut ours = read(&mut tx, compared, theirs.len() as i64).await?.into_iter();
        if let Some(other) = theirs.iter().find(|theirs| ours.next().and_then(Result::ok).as_ref() != Some(theirs)) {
            return Err(stream.unsound(another_fact(other.fact.position)));
        }
        compared += theirs.len() as i64;
        progress(compared, end);
    }
    match end {
        _ if end > head => Err(stream.unsound(Fault::Ahead { end, head })),
        _ if end < reached => Err(stream.unsound(Fault::Shrunk { reached, end })),
        0 if head > 0 => Err(stream.unsound(Fault::Absent)),
        _ => Ok(end),
    }
}
