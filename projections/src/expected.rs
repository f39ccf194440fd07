//! What a projection's table should hold, kept in memory that follows the number of accounts.

use std::fmt;

use foldhash::HashMap;
use kernel_store::{ReadTx, Result, Row, StoreError, Value};
use uuid::Uuid;
use wallet_domain::Booked;

use crate::{Projection, digests::Digests, fold::Fold};

pub(crate) struct Expected {
    pub projection: &'static Projection,
    contents: Contents,
}

enum Contents {
    /// Every row, where they merge and so are few.
    Rows(Fold),
    Digests(Digests),
}

/// A place where a table is not what the journal gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongRow {
    pub table: &'static str,
    /// The id that leads the row's key, where that can be read.
    pub id: Option<Uuid>,
    pub fault: String,
}

impl Expected {
    pub fn new(projection: &'static Projection) -> Self {
        let contents = if projection.merges() {
            Contents::Rows(Fold::new(projection))
        } else {
            Contents::Digests(Digests::default())
        };
        Self { projection, contents }
    }

    pub fn add(&mut self, facts: &[Booked]) {
        match &mut self.contents {
            Contents::Rows(fold) => fold.add(facts),
            Contents::Digests(digests) => {
                facts.iter().for_each(|booked| (self.projection.fold)(booked, &mut |row| digests.add(row)));
            }
        }
    }

    /// Reads the whole of `table` and returns where it differs.
    pub async fn compare(&self, tx: &mut ReadTx, table: &str) -> Result<Vec<WrongRow>> {
        let projection = self.projection;
        let wrong = |id, fault| WrongRow { table: projection.name, id, fault };
        let mut found = Vec::new();
        match &self.contents {
            Contents::Rows(fold) => {
                let (width, rows) = (projection.key_width(), fold.rows());
                let mut unseen: HashMap<_, _> = rows.iter().map(|row| (key_text(row, width), row)).collect();
                let misshapen = read_rows(tx, projection, table, |row| {
                    let fault = difference(projection, Some(row), unseen.remove(&key_text(row, width)));
                    found.extend(fault.map(|fault| wrong(leading_id(row), fault)));
                });
                let misshapen = misshapen.await?;
                found.extend(misshapen);
                for row in unseen.into_values() {
                    found.extend(difference(projection, None, Some(row)).map(|fault| wrong(leading_id(row), fault)));
                }
            }
            Contents::Digests(digests) => {
                let mut rest = digests.clone();
                found.extend(read_rows(tx, projection, table, |row| rest.remove(row)).await?);
                let (ids, are_all) = rest.differing();
                found.extend(ids.into_iter().map(|id| wrong(Some(id), "its rows differ from the journal's".into())));
                if !are_all {
                    found.push(wrong(None, "rows of ids that are not listed differ from the journal's".into()));
                }
            }
        }
        found.sort_by_key(|wrong| wrong.id);
        Ok(found)
    }
}

/// Passes on each row that has its columns' types, and reports any other.
async fn read_rows(
    tx: &mut ReadTx,
    projection: &Projection,
    table: &str,
    mut each: impl FnMut(&[Value<'_>]),
) -> Result<Option<WrongRow>> {
    let mut is_misshapen = false;
    let take = |row: Row| {
        values_of(&row, projection).map_or_else(|| is_misshapen = true, |row| each(&row));
        Ok::<_, StoreError>(())
    };
    tx.for_each(&format!("SELECT {} FROM {table}", projection.column_list()), &[], take).await?;
    let fault = "a row holds a value of the wrong shape".into();
    Ok(is_misshapen.then_some(WrongRow { table: projection.name, id: None, fault }))
}

/// A key that outlives the row that it was read from.
fn key_text(row: &[Value<'_>], width: usize) -> String {
    format!("{:?}", &row[..width])
}

pub(crate) fn leading_id(row: &[Value<'_>]) -> Option<Uuid> {
    if let Value::Uuid(id) = row[0] { id } else { None }
}

/// `None` if a value is not of its column's type.
pub(crate) fn values_of<'r>(row: &'r Row, projection: &Projection) -> Option<Vec<Value<'r>>> {
    let mut values = Vec::with_capacity(projection.columns.len());
    for (index, column) in projection.columns.iter().enumerate() {
        values.push(row.value(index, column.blank).ok()?);
    }
    Some(values)
}

/// Says how two rows with one key differ, if they do.
pub(crate) fn difference(
    projection: &Projection,
    stored: Option<&[Value<'_>]>,
    expected: Option<&[Value<'_>]>,
) -> Option<String> {
    let fault = match (stored, expected) {
        _ if stored == expected => return None,
        (Some(stored), Some(expected)) => {
            let columns = projection.columns.iter().zip(stored.iter().zip(expected));
            let differing = columns.filter(|(_, (stored, expected))| stored != expected);
            let faults = differing.map(|(column, (stored, expected))| {
                format!("{} is {}, should be {}", column.name, Shown(*stored), Shown(*expected))
            });
            faults.collect::<Vec<_>>().join("; ")
        }
        (None, _) => "the row is missing".into(),
        (_, None) => "no fact gives this row".into(),
    };
    // An id that leads the key is told apart.
    let row = stored.or(expected)?;
    let key = projection.columns.iter().zip(row).take(projection.key_width()).skip(leading_id(row).iter().len());
    Some(key.map(|(column, value)| format!("at {} {}, ", column.name, Shown(*value))).collect::<String>() + &fault)
}

struct Shown<'a>(Value<'a>);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Int(Some(number)) => number.fmt(f),
            Value::Uuid(Some(id)) => id.fmt(f),
            Value::Text(Some(text)) => text.escape_debug().fmt(f),
            Value::Bytes(Some(bytes)) => bytes.escape_ascii().fmt(f),
            Value::Int(None) | Value::Uuid(None) | Value::Text(None) | Value::Bytes(None) => f.write_str("null"),
        }
    }
}

impl fmt::Display for WrongRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id {
            Some(id) => write!(f, "table {}, id {id}: {}", self.table, self.fault),
            None => write!(f, "table {}: {}", self.table, self.fault),
        }
    }
}
