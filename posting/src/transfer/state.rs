//! What a ledger holds besides its facts, and no fold can give back.

use std::collections::BTreeMap;

use kernel_store::{ReadTx, Result, Row, Rows, Tx, Value};
use serde_json::Value as Json;
use uuid::Uuid;

/// By column name, so that a copy outlives a migration that adds a column. Bytes are in hex.
pub(super) type Values = BTreeMap<String, Json>;

/// Each table that a copy carries, with all its columns, whatever a migration has added.
pub const COPIED: [&str; 8] = [
    "refused_messages",
    "dead_letters",
    "offsets",
    "publisher",
    "bank_lines",
    "bank_days",
    "cash_particulars",
    "deal_shares",
];
/// Which worker publishes is no part of a ledger.
const COLUMN_LEFT_OUT: &str = "lease_holder";
/// SQLite keeps a Guid as bytes, and a copy must read the same from either store.
pub const GUID_COLUMNS: [&str; 9] =
    ["subject", "fingerprint", "source_id", "waits_for", "line_id", "cash_id", "payer_id", "deal_id", "share_id"];

pub(super) struct Table {
    pub name: &'static str,
    /// Each with a null of its type.
    columns: Vec<(String, Value<'static>)>,
}

impl Table {
    pub async fn all(tx: &mut ReadTx) -> Result<Vec<Self>> {
        let mut tables = Vec::new();
        for name in COPIED {
            let typed = |(column, blank): (String, _)| {
                let is_guid = GUID_COLUMNS.contains(&column.as_str());
                (column, if is_guid { Value::Uuid(None) } else { blank })
            };
            let columns = tx.columns(name).await?.into_iter().filter(|(column, _)| column != COLUMN_LEFT_OUT);
            tables.push(Self { name, columns: columns.map(typed).collect() });
        }
        Ok(tables)
    }

    fn columns(&self) -> impl Iterator<Item = (&str, Value<'static>)> {
        self.columns.iter().map(|(name, blank)| (name.as_str(), *blank))
    }

    pub fn column_list(&self) -> String {
        self.columns().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
    }

    pub fn values(&self, row: &Row) -> Result<Values> {
        let value = |(index, (name, blank)): (usize, (&str, _))| {
            let json = match row.value(index, blank)? {
                Value::Int(number) => number.into(),
                Value::Uuid(id) => id.map(|id| id.to_string()).into(),
                Value::Text(text) => text.into(),
                Value::Bytes(bytes) => bytes.map(hex::encode).into(),
            };
            Ok((name.to_owned(), json))
        };
        self.columns().enumerate().map(value).collect()
    }

    /// What cannot be read becomes null, and the state's hash then refuses the whole copy.
    pub async fn insert(&self, tx: &mut Tx, rows: &[Values]) -> Result<()> {
        let cells = || {
            rows.iter()
                .flat_map(|row| self.columns().map(|(name, blank)| (row.get(name).unwrap_or(&Json::Null), blank)))
        };
        let decode =
            |(json, blank): (&Json, _)| hex::decode(json.as_str().filter(|_| blank == Value::Bytes(None))?).ok();
        let bytes: Vec<_> = cells().map(decode).collect();
        let values = cells().zip(&bytes).map(|((json, blank), bytes)| match blank {
            Value::Int(_) => json.as_i64().into(),
            Value::Uuid(_) => json.as_str().and_then(|id| Uuid::try_parse(id).ok()).into(),
            Value::Text(_) => json.as_str().into(),
            Value::Bytes(_) => bytes.as_deref().into(),
        });
        let values: Vec<Value<'_>> = values.collect();
        tx.insert(self.name, &Rows::of(&self.column_list(), values.chunks(self.columns().count()))).await
    }
}
