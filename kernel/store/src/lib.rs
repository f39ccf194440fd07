//! One interface to SQLite and PostgreSQL, so that each query is written once.
//!
//! A [`ReadTx`] only reads. A [`Tx`] also writes. A [`Locked`] transaction has also shut the other writers out.

mod bulk;
mod catalog;
mod commit_mark;
mod connect;
mod error;
mod halves;
mod locks;
pub mod offsets;
mod postgres;
mod replace;
mod row;
mod rows;
mod schema;
mod scratch;
mod sqlite;
mod tx;

pub use commit_mark::CommitMark;
pub use connect::Store;
pub use error::{Failure, Result, StoreError};
pub use halves::{Half, Halves};
pub use locks::{Database, HeldLock, Lock};
pub use row::Row;
pub use rows::{Rows, Value};
pub use schema::{Migration, Schema};
pub use scratch::Scratch;
pub use tx::{Locked, ReadTx, Tx};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Also creates a SQLite file that is not there.
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}
