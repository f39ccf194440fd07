//! One interface to SQLite and PostgreSQL, so that each query is written once.

mod bulk;
mod connect;
mod locks;
mod rows;
mod tx;

pub use connect::{Access, Dialect, Store};
pub use locks::RebuildLock;
pub use rows::{Row, Rows, Value};
pub use tx::Tx;

/// Expands one expression for each store: sqlx's types differ, the code does not.
macro_rules! on_either {
    ($subject:expr, $kind:ident($inner:pat) => $body:expr) => {
        match $subject {
            $kind::Sqlite($inner) => $body,
            $kind::Postgres($inner) => $body,
        }
    };
}
use on_either;
