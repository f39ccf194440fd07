//! How a value lies in one or more columns, so that a struct's columns are listed once.

use kernel_store::{ReadTx, Result, Row, Rows, StoreError, Tx, Value};
use uuid::Uuid;

#[derive(Clone, Debug)]
pub enum Cell<'a> {
    Value(Value<'a>),
    Text(String),
}

impl Cell<'_> {
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::Value(value) => *value,
            Self::Text(text) => text.as_str().into(),
        }
    }
}

/// A row, read from left to right.
pub struct Reader<'r> {
    pub row: &'r Row,
    pub at: usize,
}

pub trait Columns: Sized {
    /// The names of its columns, when it is the field `field` of a struct whose names start with `prefix`.
    fn names(prefix: &str, field: &str, out: &mut Vec<String>);
    /// A null of each column's type.
    fn nulls(each: &mut impl FnMut(Value<'static>));
    fn write<'a>(&'a self, out: &mut Vec<Cell<'a>>);
    fn read(from: &mut Reader<'_>) -> Result<Self>;
}

impl Reader<'_> {
    pub fn next<T: Columns>(&mut self) -> Result<T> {
        T::read(self)
    }

    pub fn index(&mut self) -> usize {
        self.at += 1;
        self.at - 1
    }
}

pub fn unreadable(what: &str) -> StoreError {
    StoreError::Unreadable(format!("{what} that cannot be read"))
}

/// Values of one column each: the null of its type, its name's ending, and how it is written and read.
macro_rules! scalars {
    ($($($type:ty),+ => $null:ident $($suffix:literal)?, |$it:ident| $write:expr, |$row:ident, $at:ident| $read:expr;)+) => {
        $(scalars!(@each [$($type),+] $null, concat!($($suffix)?), |$it| $write, |$row, $at| $read);)+
    };
    (@each [$($type:ty),+] $null:ident, $suffix:expr, |$it:ident| $write:expr, |$row:ident, $at:ident| $read:expr) => {$(
        impl Columns for $type {
            fn names(prefix: &str, field: &str, out: &mut Vec<String>) {
                out.push([prefix, field, $suffix].concat());
            }

            fn nulls(each: &mut impl FnMut(Value<'static>)) {
                each(Value::$null(None));
            }

            fn write<'a>(&'a self, out: &mut Vec<Cell<'a>>) {
                let $it = self;
                out.push($write);
            }

            fn read(from: &mut Reader<'_>) -> Result<Self> {
                let ($row, $at) = (from.row, from.index());
                $read
            }
        }
    )+};
}

/// Structs, whose fields are columns of the same names. Those after `..` are stored elsewhere.
macro_rules! structs {
    ($($type:ty $(as $prefix:literal)? { $($field:ident $(as $name:literal)?),+ $(; ..$($rest:ident),+)? })+) => {$(
        impl Columns for $type {
            fn names(_: &str, _: &str, out: &mut Vec<String>) {
                let prefix = concat!($($prefix)?);
                $(names_of(|it: &Self| &it.$field, prefix, [$($name,)? stringify!($field)][0], out);)+
            }

            fn nulls(each: &mut impl FnMut(Value<'static>)) {
                $(nulls_of(|it: &Self| &it.$field, each);)+
            }

            fn write<'a>(&'a self, out: &mut Vec<Cell<'a>>) {
                $(self.$field.write(out);)+
            }

            fn read(from: &mut Reader<'_>) -> Result<Self> {
                Ok(Self { $($field: from.next()?,)+ $($($rest: Default::default(),)+)? })
            }
        }
    )+};
}

pub(crate) use {scalars, structs};

pub fn names_of<S, T: Columns>(_: fn(&S) -> &T, prefix: &str, field: &str, out: &mut Vec<String>) {
    T::names(prefix, field, out);
}

pub fn nulls_of<S, T: Columns>(_: fn(&S) -> &T, each: &mut impl FnMut(Value<'static>)) {
    T::nulls(each);
}

/// `None` is a null in every column.
impl<T: Columns> Columns for Option<T> {
    fn names(prefix: &str, field: &str, out: &mut Vec<String>) {
        T::names(prefix, field, out);
    }

    fn nulls(each: &mut impl FnMut(Value<'static>)) {
        T::nulls(each);
    }

    fn write<'a>(&'a self, out: &mut Vec<Cell<'a>>) {
        match self {
            Some(it) => it.write(out),
            None => T::nulls(&mut |null| out.push(Cell::Value(null))),
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Self> {
        let (start, mut is_none) = (from.at, true);
        T::nulls(&mut |null| is_none &= from.row.value(from.index(), null).is_ok_and(|value| value == null));
        if is_none {
            return Ok(None);
        }
        from.at = start;
        T::read(from).map(Some)
    }
}

pub fn list_of<T: Columns>() -> Vec<String> {
    let mut names = Vec::new();
    T::names("", "", &mut names);
    names
}

/// For a SELECT from `table`.
pub fn selected<T: Columns>(table: &str) -> String {
    list_of::<T>().iter().map(|name| format!("{table}.{name}")).collect::<Vec<_>>().join(", ")
}

pub fn from_row<T: Columns>(row: Row) -> Result<T> {
    Reader { row: &row, at: 0 }.next()
}

/// For a row whose first column is not a part of the value.
pub fn keyed<K: Columns, T: Columns>(row: Row) -> Result<(K, T)> {
    let mut from = Reader { row: &row, at: 0 };
    Ok((from.next()?, from.next()?))
}

/// Each once and in order, which is also the order in which rows are locked.
pub fn ids(ids: impl IntoIterator<Item = Uuid>) -> Rows<'static> {
    let mut ids: Vec<_> = ids.into_iter().collect();
    ids.sort_unstable();
    ids.dedup();
    Rows::of("wanted", ids.into_iter().map(|id| [id.into()]))
}

/// The rows whose `column` is one of `keys`. `rest` may add conditions, and an order for rows with the same key.
pub async fn by<T: Columns>(
    tx: &mut ReadTx,
    (table, column): (&str, &str),
    keys: &Rows<'_>,
    rest: &str,
) -> Result<Vec<T>> {
    let sql =
        format!("SELECT {} FROM given CROSS JOIN {table} WHERE {table}.{column} = wanted {rest}", selected::<T>(table));
    tx.fetch_given(keys, &sql, from_row).await
}

/// The same, in the order in which they were stored.
pub async fn oldest_first_by<T: Columns>(
    tx: &mut ReadTx,
    (table, column): (&str, &str),
    keys: &Rows<'_>,
) -> Result<Vec<T>> {
    let sql = format!("SELECT seq, {} FROM given CROSS JOIN {table} WHERE {column} = wanted", selected::<T>(table));
    in_order(tx, keys, &sql, |rest| rest.next()).await
}

/// Sorts by the query's first column. Asked to, PostgreSQL might read that column's whole index for each key.
pub async fn in_order<T>(
    tx: &mut ReadTx,
    keys: &Rows<'_>,
    sql: &str,
    read_rest: fn(&mut Reader<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let read = |row: Row| Ok((row.get::<i64>(0)?, read_rest(&mut Reader { row: &row, at: 1 })?));
    let mut found = tx.fetch_given(keys, sql, read).await?;
    found.sort_by_cached_key(|(place, _)| *place);
    Ok(found.into_iter().map(|(_, it)| it).collect())
}

/// The new ones are written apart, since rows that cannot conflict go in more quickly.
pub async fn save<'a, T: Columns + 'a>(
    tx: &mut Tx,
    (table, key): (&str, &str),
    changed: impl IntoIterator<Item = &'a T>,
    new: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    write(tx, table, changed, OnConflict::Replace(key)).await?;
    write(tx, table, new, OnConflict::Fail).await
}

pub enum OnConflict<'a> {
    Fail,
    /// Of the row with the same values in these columns.
    Replace(&'a str),
}

pub async fn write<'a, T: Columns + 'a>(
    tx: &mut Tx,
    table: &str,
    items: impl IntoIterator<Item = &'a T>,
    on_conflict: OnConflict<'_>,
) -> Result<()> {
    let (names, mut cells) = (list_of::<T>(), Vec::new());
    items.into_iter().for_each(|item| item.write(&mut cells));
    let rows = Rows::flat(&names.join(", "), cells.iter().map(Cell::value).collect());
    match on_conflict {
        OnConflict::Fail => tx.insert(table, &rows).await,
        OnConflict::Replace(key) => {
            let changed = names.iter().filter(|name| !key.split(", ").any(|part| part == *name));
            let changes: Vec<_> = changed.map(|name| format!("{name} = excluded.{name}")).collect();
            tx.upsert(table, &rows, &format!("ON CONFLICT ({key}) DO UPDATE SET {}", changes.join(", "))).await
        }
    }
}
