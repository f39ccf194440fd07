//! The SQL of everything that a rebuild leaves alone. Projections own their tables' definitions.
//!
//! A released migration is never edited: add another to the end of the list.

use kernel_store::{Schema, migration};

pub const SCHEMA: Schema = Schema {
    program: "wallet",
    table: "ledger",
    migrations: &[
        migration!("0001_ledger.sql", "a8b99ec5bb1d3e9c4c159da15d2b7983e394a7f1160c8430ffd4ded87a498fad"),
        migration!("0002_actions.sql", "aed84ab5f711383306cc34164251a18cc9e49013be821825f4da74d30e97a1af"),
        migration!("0003_directory.sql", "107417c6af3c66d673473ff0d7db754fa91c3b28fe887e66462b74e50f67e105"),
        migration!("0004_platform.sql", "97348ca6005baff40b391012adead9b0ec0a4948371aa341ba6c9c40a40b7f48"),
        migration!("0005_append.sql", "b722f51d53dc6b7573d79a506cd2e19a11db7391c76973f13aa26ab23f679730"),
        migration!("0006_drafts.sql", "2b3df820d4abeb2a017caa8d768f3a25cec24ed29782362d6af635f9e47d474b"),
        migration!("0007_bank.sql", "e6f282a6ff1ea36d450b9015b34cb02dcb1d8b42868427a15c468adf9fa44c7c"),
        migration!("0008_deals.sql", "6f7c387c0d1c4564cb9a220a44d870f713ca5ec4eb7fa7e91977262634c9f673"),
    ],
};
