//! One interface to SQLite and PostgreSQL, so that each query is written once.

mod bulk;
mod connect;
mod locks;
mod row;
mod rows;
mod sqlite;
mod tx;

pub use connect::{Access, Dialect, Store};
pub use locks::RebuildLock;
pub use row::Row;
pub use rows::{Rows, Value};
pub use tx::Tx;
