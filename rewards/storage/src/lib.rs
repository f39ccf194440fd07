//! The tables of rewards, on SQLite and PostgreSQL. Nothing here decides anything.

pub mod audit;
pub mod balances;
mod columns;
mod database;
pub mod deals;
pub mod directory;
mod entities;
pub mod exports;
mod filter;
pub mod letters;
mod mappings;
pub mod nets;
pub mod outbox;
mod parts;
pub mod payouts;
pub mod receipts;
pub mod receivables;
pub mod replicas;
pub mod search;
pub mod settings;
pub mod statistics;
pub mod status;
mod story;
pub mod summaries;
pub mod totals;
pub mod wallet;

pub use database::{Db, SCHEMA};
pub use entities::{Entity, all, find, find_to_change, list, oldest, save, some};
pub use filter::Filter;
