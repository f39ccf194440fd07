use foldhash::HashMap;
use tokio::task::JoinHandle;
use wallet_domain::Booked;
use wallet_journal::store::{Rows, Value};

use crate::{Merge, Projection};

/// A row's key: its first column, and its second or else its first again.
pub(crate) type RowKey<'a> = (Value<'a>, Value<'a>);

/// What a run of facts does to one projection, with one row for each key.
pub(crate) struct Fold {
    pub projection: &'static Projection,
    cells: Vec<Value<'static>>,
    starts: HashMap<RowKey<'static>, usize>,
}

pub(crate) fn row_key<'a>(row: &[Value<'a>], key_width: usize) -> RowKey<'a> {
    (row[0], row[key_width - 1])
}

impl Fold {
    pub fn new(projection: &'static Projection) -> Self {
        Self { projection, cells: Vec::new(), starts: HashMap::default() }
    }

    pub fn add(&mut self, facts: &[Booked]) {
        let Self { projection, cells, starts } = self;
        let (merges, key_width) = (projection.merges(), projection.key_width());
        let mut emit = |row: &[Value<'static>]| {
            let end = cells.len();
            let start = if merges { *starts.entry(row_key(row, key_width)).or_insert(end) } else { end };
            if start == end {
                return cells.extend_from_slice(row);
            }
            for ((old, new), column) in cells[start..].iter_mut().zip(row).zip(projection.columns) {
                *old = merged(column.merge, *old, *new);
            }
        };
        facts.iter().for_each(|booked| (projection.fold)(booked, &mut emit));
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Value<'static>]> {
        self.cells.chunks_exact(self.projection.columns.len())
    }

    /// In key order, so that the store visits each page of the index once.
    pub fn rows(&self) -> Rows<'static> {
        let leading = |row: &[Value<'_>]| if let Value::Uuid(Some(id)) = row[0] { id.as_u64_pair().0 } else { 0 };
        let mut rows: Vec<_> = self.iter().map(|row| (leading(row), row)).collect();
        rows.sort_by_key(|(leading, _)| *leading);
        Rows::of(&self.projection.column_list(), rows.into_iter().map(|(_, row)| row))
    }
}

/// The result of folding on another thread, or its panic.
pub(crate) async fn finished<T>(folding: JoinHandle<T>) -> T {
    folding.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// The twin of [`Projection::assignments`].
fn merged(merge: Merge, old: Value<'static>, new: Value<'static>) -> Value<'static> {
    match (merge, old, new) {
        (Merge::Sum, Value::Int(Some(old)), Value::Int(Some(new))) => Value::Int(Some(old.saturating_add(new))),
        (Merge::Least, Value::Int(Some(old)), Value::Int(Some(new))) => Value::Int(Some(old.min(new))),
        (Merge::Least, Value::Int(None), _) | (Merge::Latest, ..) => new,
        (Merge::Key | Merge::Fixed | Merge::Sum | Merge::Least, ..) => old,
    }
}
