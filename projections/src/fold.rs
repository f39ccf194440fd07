use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use kernel_store::{Rows, Value};
use tokio::task::JoinHandle;
use wallet_domain::Booked;

use crate::{Merge, Projection};

/// What a run of facts does to one projection, with one row for each key.
pub(crate) struct Fold {
    pub projection: &'static Projection,
    cells: Vec<Value<'static>>,
    /// Where each row starts among the cells, found by its key.
    starts: HashTable<usize>,
    hasher: RandomState,
}

impl Fold {
    pub fn new(projection: &'static Projection) -> Self {
        Self { projection, cells: Vec::new(), starts: HashTable::new(), hasher: RandomState::default() }
    }

    pub fn add(&mut self, facts: &[Booked]) {
        let (fold, merges, key_width) = (self.projection.fold, self.projection.merges(), self.projection.key_width());
        let mut emit = |row: &[Value<'static>]| {
            if merges { self.merge(row, key_width) } else { self.cells.extend_from_slice(row) }
        };
        facts.iter().for_each(|booked| fold(booked, &mut emit));
    }

    fn merge(&mut self, row: &[Value<'static>], key_width: usize) {
        let Self { projection, cells, starts, hasher } = self;
        let (key, key_at, end) = (&row[..key_width], |start: &usize| &cells[*start..][..key_width], cells.len());
        let found = starts.entry(hasher.hash_one(key), |it| key_at(it) == key, |it| hasher.hash_one(key_at(it)));
        let start = *found.or_insert(end).get();
        if start == end {
            return cells.extend_from_slice(row);
        }
        for ((old, new), column) in cells[start..].iter_mut().zip(row).zip(projection.columns) {
            *old = merged(column.merge, *old, *new);
        }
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

#[cfg(test)]
mod tests {
    use kernel_store::values;

    use super::*;
    use crate::Column;

    #[test]
    fn rows_merge_only_if_every_column_of_their_key_is_the_same() {
        const COLUMNS: &[Column] = &[
            Column::int("a", Merge::Key),
            Column::int("b", Merge::Key),
            Column::int("c", Merge::Key),
            Column::int("sum", Merge::Sum),
        ];
        static WIDE: Projection =
            Projection { name: "wide", version: 1, columns: COLUMNS, check: None, second_key: None, fold: |_, _| {} };
        let mut fold = Fold::new(&WIDE);
        [values![1, 1, 1, 10], values![1, 2, 1, 200], values![1, 1, 1, 3]].iter().for_each(|row| fold.merge(row, 3));
        assert_eq!(fold.iter().collect::<Vec<_>>(), [values![1, 1, 1, 13], values![1, 2, 1, 200]]);
    }
}
