use kernel_store::{Dialect, Result, Rows, Tx, Value};
use wallet_domain::Booked;

pub type Emit<'a> = &'a mut dyn FnMut(&[Value<'_>]);

/// A table and the fold that fills it. Its SQL, its upkeep, its verification and its rebuild all follow from this.
///
/// Where no column merges, rows are only ever added, and the key is the fact's position, perhaps after an id.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// Also the table's name.
    pub name: &'static str,
    /// Raise it with any change to the fold or the table.
    pub version: i64,
    /// The key's columns come first.
    pub columns: &'static [Column],
    pub check: Option<&'static str>,
    /// The key's columns in another order, where a query needs that.
    pub second_key: Option<&'static str>,
    /// Gives the rows that one fact adds or changes.
    pub fold: fn(&Booked, Emit<'_>),
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub name: &'static str,
    /// A null of the column's type.
    pub(crate) blank: Value<'static>,
    pub(crate) nullable: bool,
    pub(crate) merge: Merge,
}

/// What a column holds when several facts give a row with the same key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    Key,
    /// The key decides it.
    Fixed,
    Latest,
    Sum,
    Least,
}

impl Column {
    pub const fn int(name: &'static str, merge: Merge) -> Self {
        Self { name, blank: Value::Int(None), nullable: false, merge }
    }

    pub const fn uuid(name: &'static str, merge: Merge) -> Self {
        Self { blank: Value::Uuid(None), ..Self::int(name, merge) }
    }

    pub const fn text(name: &'static str, merge: Merge) -> Self {
        Self { blank: Value::Text(None), ..Self::int(name, merge) }
    }

    pub const fn nullable(self) -> Self {
        Self { nullable: true, ..self }
    }

    fn definition(&self, dialect: Dialect) -> String {
        let (sqlite, postgres) = match self.blank {
            Value::Int(_) => ("INTEGER", "bigint"),
            Value::Uuid(_) => ("BLOB", "uuid"),
            Value::Text(_) => ("TEXT", "text"),
            Value::Bytes(_) => ("BLOB", "bytea"),
        };
        let sql_type = if dialect == Dialect::Sqlite { sqlite } else { postgres };
        format!("{} {sql_type}{}", self.name, if self.nullable { "" } else { " NOT NULL" })
    }
}

impl Projection {
    pub(crate) fn key_width(&self) -> usize {
        self.columns.iter().take_while(|column| column.merge == Merge::Key).count()
    }

    pub(crate) fn merges(&self) -> bool {
        self.columns.iter().any(|column| !matches!(column.merge, Merge::Key | Merge::Fixed))
    }

    /// Its rows are then made in the order of its key.
    pub(crate) fn is_keyed_by_position(&self) -> bool {
        !self.merges() && self.key_width() == 1
    }

    /// Whether the declaration has the shape that folding and verifying count on.
    pub(crate) fn is_well_formed(&self) -> bool {
        let (key, rest) = self.columns.split_at(self.key_width());
        let types: Vec<_> = key.iter().map(|column| column.blank).collect();
        let ends_in_position = matches!(types[..], [Value::Int(_)] | [Value::Uuid(_), Value::Int(_)]);
        let key_fits = if self.merges() { !key.is_empty() } else { ends_in_position };
        key_fits && rest.iter().all(|column| column.merge != Merge::Key)
    }

    pub(crate) fn column_list(&self) -> String {
        list(self.columns.iter().map(|column| column.name))
    }

    fn key_list(&self) -> String {
        list(self.columns[..self.key_width()].iter().map(|column| column.name))
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        let primary = format!("PRIMARY KEY ({})", self.key_list());
        [primary].into_iter().chain(self.second_key.map(|columns| format!("UNIQUE ({columns})")))
    }

    /// The statement to run before the table is filled, and the one to run after.
    ///
    /// Nothing in them but the table has a name, so a table can be renamed and another made in its place.
    pub(crate) fn definition(&self, table: &str, dialect: Dialect) -> (String, Option<String>) {
        assert!(self.is_well_formed(), "the key of the projection {} is misdeclared", self.name);
        let columns = self.columns.iter().map(|column| column.definition(dialect));
        let parts = columns.chain(self.check.map(|check| format!("CHECK ({check})")));
        match dialect {
            Dialect::Sqlite => {
                // As the row's id, a position is added at the end with no search.
                let options = if self.is_keyed_by_position() { "STRICT" } else { "STRICT, WITHOUT ROWID" };
                (format!("CREATE TABLE {table} ({}) {options}", list(parts.chain(self.keys()))), None)
            }
            // Room on each page lets a row be updated without touching an index, and sorting once is much quicker
            // than growing an index row by row.
            Dialect::Postgres => {
                let fill = if self.merges() { 50 } else { 100 };
                let keys = list(self.keys().map(|key| format!("ADD {key}")));
                let create = format!("CREATE TABLE {table} ({}) WITH (fillfactor = {fill})", list(parts));
                (create, Some(format!("ALTER TABLE {table} {keys}")))
            }
        }
    }

    /// Adds the rows, or merges each into the stored one with its key.
    pub(crate) async fn merge(&self, tx: &mut Tx, table: &str, rows: &Rows<'_>) -> Result<()> {
        let (key, set) = (self.key_list(), self.assignments(table));
        tx.upsert(table, rows, &format!("ON CONFLICT ({key}) DO UPDATE SET {set}")).await
    }

    /// Merges the new row, `excluded`, into the stored one.
    pub(crate) fn assignments(&self, table: &str) -> String {
        list(self.columns.iter().filter_map(|Column { name, merge, .. }| {
            let (old, new) = (format!("{table}.{name}"), format!("excluded.{name}"));
            match merge {
                Merge::Key | Merge::Fixed => None,
                Merge::Latest => Some(format!("{name} = {new}")),
                Merge::Sum => Some(format!("{name} = {old} + {new}")),
                Merge::Least => {
                    Some(format!("{name} = CASE WHEN {old} IS NULL OR {new} < {old} THEN {new} ELSE {old} END"))
                }
            }
        }))
    }
}

fn list<T: Into<String>>(items: impl Iterator<Item = T>) -> String {
    items.map(Into::into).collect::<Vec<_>>().join(", ")
}
