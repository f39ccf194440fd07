//! A schema's version, and bringing it up to date.

use std::cmp::Ordering;

use sha2::{Digest, Sha256};

use crate::{Dialect, Locked, ReadTx, Result, StoreError, values};

/// One step of a schema, in both dialects.
pub struct Migration {
    pub sqlite: &'static str,
    pub postgres: &'static str,
    /// SHA-256 of the two texts, one after the other. An edit would set new stores apart from old ones.
    pub checksum: &'static str,
}

/// From the folders beside the calling crate's `src`. The checksum is what `cat sqlite/FILE postgres/FILE | sha256sum` prints.
#[macro_export]
macro_rules! migration {
    ($file:literal, $checksum:literal) => {
        $crate::Migration {
            sqlite: include_str!(concat!("../sqlite/", $file)),
            postgres: include_str!(concat!("../postgres/", $file)),
            checksum: $checksum,
        }
    };
}

pub struct Schema {
    /// The program whose `migrate` upgrades it.
    pub program: &'static str,
    /// The table of one row whose `schema_version` counts the migrations applied. The first migration makes it.
    pub table: &'static str,
    pub migrations: &'static [Migration],
}

impl Schema {
    pub const fn version(&self) -> i64 {
        self.migrations.len() as i64
    }

    pub async fn exists(&self, tx: &mut ReadTx) -> Result<bool> {
        Ok(tx.tables().await?.iter().any(|table| table == self.table))
    }

    pub async fn require_current(&self, tx: &mut ReadTx) -> Result<()> {
        self.compare(self.stored_version(tx).await?)
    }

    /// Applies what the store has not had. Returns the version that it had.
    pub async fn upgrade(&self, tx: &mut Locked) -> Result<i64> {
        let stored = if self.exists(tx).await? { self.stored_version(tx).await? } else { 0 };
        if stored > self.version() {
            self.compare(stored)?;
        }
        self.check_migrations()?;
        for (_, migration) in (1..).zip(self.migrations).filter(|(version, _)| *version > stored) {
            let sql = if tx.dialect() == Dialect::Sqlite { migration.sqlite } else { migration.postgres };
            tx.run(sql).await?;
        }
        let record = format!("UPDATE {} SET schema_version = $1 WHERE schema_version <> $1", self.table);
        tx.execute(&record, &values![self.version()]).await?;
        Ok(stored)
    }

    pub fn check_migrations(&self) -> Result<()> {
        let is_edited = |it: &Migration| {
            hex::encode(Sha256::new().chain_update(it.sqlite).chain_update(it.postgres).finalize()) != it.checksum
        };
        let edited = (1..).zip(self.migrations).find(|(_, migration)| is_edited(migration));
        edited.map_or(Ok(()), |(version, _)| Err(StoreError::EditedMigration(version)))
    }

    async fn stored_version(&self, tx: &mut ReadTx) -> Result<i64> {
        tx.fetch_one(&format!("SELECT schema_version FROM {}", self.table), &[]).await?.get(0)
    }

    fn compare(&self, stored: i64) -> Result<()> {
        let (what, program) = (|| format!("schema (version {stored})"), self.program);
        match stored.cmp(&self.version()) {
            Ordering::Equal => Ok(()),
            Ordering::Less => Err(StoreError::Outdated { what: what(), program }),
            Ordering::Greater => Err(StoreError::Newer { what: what(), program }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_migration_is_refused() {
        const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let check = |migrations| Schema { program: "test", table: "test", migrations }.check_migrations();
        assert!(check(&[Migration { sqlite: "a", postgres: "bc", checksum: SHA256_OF_ABC }]).is_ok());
        let edited = check(&[Migration { sqlite: "a", postgres: "bc ", checksum: SHA256_OF_ABC }]);
        assert!(matches!(edited, Err(StoreError::EditedMigration(1))));
    }
}
