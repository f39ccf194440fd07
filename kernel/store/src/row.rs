//! Values that came from the store.

use kernel_values::{Kopecks, Timestamp};
use rusqlite::types::ValueRef;
use sqlx::{Decode, Postgres, Row as _, Type, postgres::PgRow};
use uuid::Uuid;

use crate::{Result, StoreError, Value};

pub enum Row {
    Sqlite(Vec<Cell>),
    Postgres(PgRow),
}

impl Row {
    pub fn get<'r, T: FromCell<'r> + Decode<'r, Postgres> + Type<Postgres>>(&'r self, index: usize) -> Result<T> {
        let value = match self {
            Self::Sqlite(cells) => cells.get(index).and_then(T::from_cell),
            Self::Postgres(row) => row.try_get(index).ok(),
        };
        value.ok_or_else(|| unreadable(&format!("a value of the wrong shape in column {index}")))
    }

    /// Reads a column as the same type as `like`.
    pub fn value(&self, index: usize, like: Value<'_>) -> Result<Value<'_>> {
        Ok(match like {
            Value::Int(_) => Value::Int(self.get(index)?),
            Value::Uuid(_) => Value::Uuid(self.get(index)?),
            Value::Text(_) => Value::Text(self.get(index)?),
            Value::Bytes(_) => Value::Bytes(self.get(index)?),
        })
    }

    pub fn kopecks(&self, index: usize) -> Result<Kopecks> {
        self.get(index).map(Kopecks)
    }

    pub fn optional_time(&self, index: usize) -> Result<Option<Timestamp>> {
        let read = |micros| Timestamp::from_micros(micros).ok_or_else(|| unreadable("a time out of range"));
        self.get::<Option<i64>>(index)?.map(read).transpose()
    }

    pub fn time(&self, index: usize) -> Result<Timestamp> {
        self.optional_time(index)?.ok_or_else(|| unreadable("a null time"))
    }

    /// Reads an enum that is stored by its name.
    pub fn named<T: std::str::FromStr>(&self, index: usize) -> Result<T> {
        self.get::<&str>(index)?.parse().map_err(|_| unreadable("a name that this program does not know"))
    }
}

fn unreadable(what: &str) -> StoreError {
    StoreError::Unreadable(what.into())
}

/// SQLite types each value, not each column.
pub enum Cell {
    Null,
    Int(i64),
    Text(String),
    /// Kept apart from other bytes to save an allocation for each id.
    Sixteen([u8; 16]),
    Bytes(Vec<u8>),
    /// A float or broken text, which is never written here.
    Foreign,
}

impl From<ValueRef<'_>> for Cell {
    fn from(value: ValueRef<'_>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number) => Self::Int(number),
            ValueRef::Text(text) => String::from_utf8(text.into()).map_or(Self::Foreign, Self::Text),
            ValueRef::Blob(bytes) => bytes.try_into().map_or_else(|_| Self::Bytes(bytes.into()), Self::Sixteen),
            ValueRef::Real(_) => Self::Foreign,
        }
    }
}

pub trait FromCell<'r>: Sized {
    fn from_cell(cell: &'r Cell) -> Option<Self>;
}

macro_rules! from_cell {
    ($($target:ty { $($pattern:pat => $value:expr),+ })+) => {$(
        impl<'r> FromCell<'r> for $target {
            fn from_cell(cell: &'r Cell) -> Option<Self> {
                match cell {
                    $($pattern => Some($value),)+
                    _ => None,
                }
            }
        }
    )+};
}

from_cell! {
    i64 { Cell::Int(number) => *number }
    Uuid { Cell::Sixteen(id) => Self::from_bytes(*id) }
    &'r str { Cell::Text(text) => text }
    String { Cell::Text(text) => text.clone() }
    &'r [u8] { Cell::Bytes(bytes) => bytes, Cell::Sixteen(bytes) => bytes }
    Vec<u8> { Cell::Bytes(bytes) => bytes.clone(), Cell::Sixteen(bytes) => bytes.into() }
}

impl<'r, T: FromCell<'r>> FromCell<'r> for Option<T> {
    fn from_cell(cell: &'r Cell) -> Option<Self> {
        if matches!(cell, Cell::Null) { Some(None) } else { T::from_cell(cell).map(Some) }
    }
}
