//! The schema's version, and bringing it up to date.

use std::cmp::Ordering;

use wallet_migrations::MIGRATIONS;

use crate::{
    Result, StoreError,
    store::{Dialect, Tx},
    values,
};

pub const VERSION: i64 = MIGRATIONS.len() as i64;

pub async fn exists(tx: &mut Tx) -> Result<bool> {
    Ok(tx.tables().await?.iter().any(|table| table == "ledger"))
}

async fn stored_version(tx: &mut Tx) -> Result<i64> {
    tx.fetch_one("SELECT schema_version FROM ledger", &[]).await?.get(0)
}

pub async fn require_current(tx: &mut Tx) -> Result<()> {
    require_same("schema", stored_version(tx).await?, VERSION)
}

pub fn require_same(what: &str, stored: i64, ours: i64) -> Result<()> {
    match stored.cmp(&ours) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(StoreError::Outdated(format!("{what} (version {stored})"))),
        Ordering::Greater => Err(StoreError::Newer(format!("{what} (version {stored})"))),
    }
}

/// Applies what the store has not had, under the journal's lock. Returns the version that it had.
pub async fn upgrade(tx: &mut Tx) -> Result<i64> {
    let stored = if exists(tx).await? { stored_version(tx).await? } else { 0 };
    if stored > VERSION {
        require_same("schema", stored, VERSION)?;
    }
    for (version, migration) in (1..).zip(MIGRATIONS).filter(|(version, _)| *version > stored) {
        tx.run(if tx.dialect() == Dialect::Sqlite { migration.sqlite } else { migration.postgres }).await?;
        tx.execute("UPDATE ledger SET schema_version = $1", &values![version]).await?;
    }
    Ok(stored)
}
