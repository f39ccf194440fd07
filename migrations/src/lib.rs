//! The SQL of everything that a rebuild leaves alone. Projections own their tables' definitions.
//!
//! A released migration is never edited: add another to the end of [`MIGRATIONS`].

/// One step of the schema, in both dialects.
pub struct Migration {
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

macro_rules! migration {
    ($file:literal) => {
        Migration {
            sqlite: include_str!(concat!("../sqlite/", $file)),
            postgres: include_str!(concat!("../postgres/", $file)),
        }
    };
}

/// A store's schema version is the number of these that it has had.
pub const MIGRATIONS: &[Migration] = &[migration!("0001_ledger.sql")];
