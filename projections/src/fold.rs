use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use kernel_store::{Result, Rows, Store, Tx, Value};
use tokio::task::JoinHandle;
use uuid::Uuid;
use wallet_domain::Booked;

use crate::{Merge, Projection};

/// Put in order at a time, so that the rows are not in memory twice over.
const PART_ROWS: usize = 1_024;
/// Inserted while other writers wait.
const TURN_ROWS: usize = 16_384;

/// What a run of facts does to one projection, with one row for each key.
pub(crate) struct Fold {
    pub projection: &'static Projection,
    /// Each by itself: one list of all cells would be copied as it grew, and the allocator would keep each copy's room.
    rows: Vec<Box<[Cell]>>,
    /// The hash of each row's key, and the row's index.
    by_key: HashTable<(u64, usize)>,
    hasher: RandomState,
}

/// A value that outlives its fact.
enum Cell {
    Int(Option<i64>),
    Uuid(Option<Uuid>),
    Text(Option<Box<str>>),
}

impl Cell {
    fn of(value: &Value<'_>) -> Self {
        match *value {
            Value::Int(number) => Self::Int(number),
            Value::Uuid(id) => Self::Uuid(id),
            Value::Text(text) => Self::Text(text.map(Into::into)),
            Value::Bytes(_) => unreachable!("no column of a projection holds bytes"),
        }
    }

    fn value(&self) -> Value<'_> {
        match self {
            Self::Int(number) => Value::Int(*number),
            Self::Uuid(id) => Value::Uuid(*id),
            Self::Text(text) => Value::Text(text.as_deref()),
        }
    }

    /// The twin of [`Projection::assignments`].
    fn merge(&mut self, merge: Merge, new: &Value<'_>) {
        *self = match (merge, &*self, *new) {
            (Merge::Sum, Self::Int(Some(old)), Value::Int(Some(new))) => Self::Int(Some(old.saturating_add(new))),
            (Merge::Least, Self::Int(Some(old)), Value::Int(Some(new))) => Self::Int(Some(new.min(*old))),
            (Merge::Least, Self::Int(None), _) | (Merge::Latest, ..) => Self::of(new),
            (Merge::Key | Merge::Fixed | Merge::Sum | Merge::Least, ..) => return,
        }
    }
}

impl Fold {
    pub fn new(projection: &'static Projection) -> Self {
        Self { projection, rows: Vec::new(), by_key: HashTable::new(), hasher: RandomState::default() }
    }

    pub fn add(&mut self, facts: &[Booked]) {
        let (fold, merges, key_width) = (self.projection.fold, self.projection.merges(), self.projection.key_width());
        let mut emit = |row: &[Value<'_>]| {
            if merges { self.merge(row, key_width) } else { self.rows.push(row.iter().map(Cell::of).collect()) }
        };
        facts.iter().for_each(|booked| fold(booked, &mut emit));
    }

    fn merge(&mut self, row: &[Value<'_>], key_width: usize) {
        let Self { projection, rows, by_key, hasher } = self;
        let (key, end) = (&row[..key_width], rows.len());
        let has_key = |&(_, index): &(u64, usize)| rows[index].iter().zip(key).all(|(old, new)| old.value() == *new);
        let hash = hasher.hash_one(key);
        let (_, index) = *by_key.entry(hash, has_key, |(hash, _)| *hash).or_insert((hash, end)).get();
        if index == end {
            return rows.push(row.iter().map(Cell::of).collect());
        }
        for ((old, new), column) in rows[index].iter_mut().zip(row).zip(projection.columns) {
            old.merge(column.merge, new);
        }
    }

    /// In key order, so that the store visits each page of the index once.
    fn order(&self) -> Vec<usize> {
        let leading = |row: &[Cell]| if let Cell::Uuid(Some(id)) = row[0] { id.as_u64_pair().0 } else { 0 };
        let mut rows: Vec<_> = self.rows.iter().map(|row| leading(row)).zip(0..).collect();
        rows.sort_unstable();
        rows.into_iter().map(|(_, index)| index).collect()
    }

    pub async fn write(&self, tx: &mut Tx, table: &str) -> Result<()> {
        if self.projection.merges() {
            self.projection.merge(tx, table, &self.rows()).await
        } else {
            self.insert(tx, table, &self.order()).await
        }
    }

    /// For a table that has none of these keys. Other writers get a turn between its transactions.
    pub async fn insert_in_turns(&self, store: &Store, table: &str) -> Result<()> {
        for turn in self.order().chunks(TURN_ROWS) {
            let mut tx = store.begin().await?;
            self.insert(&mut tx, table, turn).await?;
            tx.commit().await?;
            store.give_way().await;
        }
        Ok(())
    }

    /// A part at a time, so that there is no second copy of all the rows, and the store need not wait for one.
    async fn insert(&self, tx: &mut Tx, table: &str, order: &[usize]) -> Result<()> {
        if order.is_empty() {
            return Ok(());
        }
        let mut insert = tx.start_insert(table, &self.projection.column_list()).await?;
        for part in order.chunks(PART_ROWS) {
            insert.add(&self.rows_in(part)).await?;
        }
        insert.finish().await;
        Ok(())
    }

    fn rows_in(&self, order: &[usize]) -> Rows<'_> {
        let width = self.projection.columns.len();
        let cells = order.iter().flat_map(|index| &self.rows[*index]);
        let mut values = Vec::with_capacity(order.len() * width);
        cells.for_each(|cell| values.push(cell.value()));
        Rows::flat(&self.projection.column_list(), values)
    }

    pub fn rows(&self) -> Rows<'_> {
        self.rows_in(&self.order())
    }
}

/// The result of folding on another thread, or its panic.
pub(crate) async fn finished<T>(folding: JoinHandle<T>) -> T {
    folding.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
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
        assert_eq!(fold.rows().iter().collect::<Vec<_>>(), [values![1, 1, 1, 13], values![1, 2, 1, 200]]);
    }
}
