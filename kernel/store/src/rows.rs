//! Values on their way to the store.

use kernel_values::{Kopecks, Timestamp};
use uuid::Uuid;

/// The four column types in use. A null keeps its type, which PostgreSQL needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value<'a> {
    Int(Option<i64>),
    Uuid(Option<Uuid>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
}

macro_rules! value_from {
    ($($source:ty => $variant:ident, $convert:expr;)+) => {$(
        impl<'a> From<Option<$source>> for Value<'a> {
            fn from(value: Option<$source>) -> Self {
                Self::$variant(value.map($convert))
            }
        }

        impl<'a> From<$source> for Value<'a> {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }
    )+};
}

value_from! {
    i64 => Int, |number| number;
    Kopecks => Int, |kopecks| kopecks.0;
    Timestamp => Int, Timestamp::micros;
    Uuid => Uuid, |id| id;
    &'a str => Text, |text| text;
    &'a [u8] => Bytes, |bytes| bytes;
}

/// An array of [`Value`]s, for a query's arguments or a row.
#[macro_export]
macro_rules! values {
    ($($value:expr),* $(,)?) => { [$($crate::Value::from($value)),*] };
}

/// Rows on their way to the store.
#[derive(Clone, Debug)]
pub struct Rows<'a> {
    /// Names, separated by commas.
    pub(crate) columns: String,
    pub(crate) width: usize,
    pub(crate) values: Vec<Value<'a>>,
}

impl<'a> Rows<'a> {
    pub fn new(columns: &str) -> Self {
        Self { columns: columns.into(), width: columns.split(',').count(), values: Vec::new() }
    }

    pub fn of<R: AsRef<[Value<'a>]>>(columns: &str, rows: impl IntoIterator<Item = R>) -> Self {
        let (mut all, rows) = (Self::new(columns), rows.into_iter());
        all.values.reserve(rows.size_hint().0 * all.width);
        rows.for_each(|row| all.push(row.as_ref()));
        all
    }

    /// From the values of one row after another.
    pub fn flat(columns: &str, values: Vec<Value<'a>>) -> Self {
        let rows = Self { values, ..Self::new(columns) };
        assert!(rows.values.len().is_multiple_of(rows.width), "whole rows for ({columns})");
        rows
    }

    pub fn push(&mut self, row: &[Value<'a>]) {
        assert_eq!(row.len(), self.width, "a row for ({})", self.columns);
        self.values.extend_from_slice(row);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Value<'a>]> {
        self.values.chunks_exact(self.width)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}
