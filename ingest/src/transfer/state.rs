//! What a ledger holds besides its facts, and no fold can give back.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use uuid::Uuid;
use wallet_journal::{
    Result,
    store::{Row, Rows, Tx, Value},
};

/// By column name, so that a copy outlives a migration that adds a column. Bytes are in hex.
pub(super) type Values = BTreeMap<String, Json>;

pub(super) struct Table {
    pub name: &'static str,
    /// Names by type: integers, ids, texts and bytes.
    columns: [&'static str; 4],
}

pub(super) const TABLES: [Table; 4] = [
    Table { name: "refused_messages", columns: ["", "", "", "hash key value headers"] },
    Table {
        name: "dead_letters",
        columns: [
            "id key_kind item made_at made_after occurred_at waits_amount posted_late raised_at copied_at dismissed_at",
            "subject fingerprint source_id waits_for",
            "topic code field reason state dismissed_by dismissed_for",
            "holders message_hash origin operation",
        ],
    },
    Table { name: "offsets", columns: ["partition next_offset epoch last_offset", "", "topic fault", "last_hash"] },
    Table { name: "publisher", columns: ["position holder_entries lease_renewal", "", "", ""] },
];

impl Table {
    fn columns(&self) -> impl Iterator<Item = (&'static str, Value<'static>)> {
        let blanks = [Value::Int(None), Value::Uuid(None), Value::Text(None), Value::Bytes(None)];
        self.columns
            .into_iter()
            .zip(blanks)
            .flat_map(|(names, blank)| names.split_whitespace().map(move |name| (name, blank)))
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
