//! How far each partition has been read. It is committed with the facts, so a restored database reads again what it
//! lost. Every change is made under the journal's lock.

use std::{collections::BTreeMap, fmt, sync::Arc};

use wallet_journal::{
    Result,
    store::{Row, Rows, Tx},
    values,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition {
    pub topic: Arc<str>,
    pub number: i32,
}

/// Stands for one record, so that a topic made anew is not taken for the old one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub offset: i64,
    pub hash: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub next: i64,
    /// Moves with every rewind, so that a worker cannot commit what it read before one.
    pub epoch: i64,
    pub last: Option<Mark>,
    /// Why reading has stopped until an operator says where to go on.
    pub fault: Option<String>,
}

pub type Bookmarks = BTreeMap<Partition, Bookmark>;

impl Partition {
    pub(crate) fn in_row(row: &Row) -> Result<Self> {
        let number = i32::try_from(row.get::<i64>(1)?).unwrap_or(i32::MAX);
        Ok(Self { topic: row.get::<&str>(0)?.into(), number })
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} partition {}", self.topic, self.number)
    }
}

const COLUMNS: &str = "topic, partition, next_offset, epoch, last_offset, last_hash, fault";

pub async fn load(tx: &mut Tx) -> Result<Bookmarks> {
    let read = |row: Row| {
        let last = row.get::<Option<i64>>(4)?.zip(row.get(5)?).map(|(offset, hash)| Mark { offset, hash });
        Ok((Partition::in_row(&row)?, Bookmark { next: row.get(2)?, epoch: row.get(3)?, last, fault: row.get(6)? }))
    };
    Ok(tx.fetch(&format!("SELECT {COLUMNS} FROM offsets"), &[], read).await?.into_iter().collect())
}

pub(crate) async fn save(tx: &mut Tx, changed: &Bookmarks) -> Result<()> {
    let mut rows = Rows::new(COLUMNS);
    for (Partition { topic, number }, Bookmark { next, epoch, last, fault }) in changed {
        let (offset, hash) = last.as_ref().map(|last| (last.offset, last.hash.as_slice())).unzip();
        rows.push(&values![&**topic, i64::from(*number), *next, *epoch, offset, hash, fault.as_deref()]);
    }
    let replace = "ON CONFLICT (topic, partition) DO UPDATE SET next_offset = excluded.next_offset, \
                   epoch = excluded.epoch, last_offset = excluded.last_offset, last_hash = excluded.last_hash, \
                   fault = excluded.fault";
    tx.upsert("offsets", &rows, replace).await
}

pub(crate) async fn forget(tx: &mut Tx, Partition { topic, number }: &Partition) -> Result<()> {
    tx.execute("DELETE FROM offsets WHERE topic = $1 AND partition = $2", &values![&**topic, i64::from(*number)])
        .await
        .map(drop)
}
