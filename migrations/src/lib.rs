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
        migration!("0006_drafts.sql", "cd1ed0b0969425296960f1bbe7ebf479c9a6ff8a416f31719a84eaec113f41c5"),
        migration!("0007_bank.sql", "e6f282a6ff1ea36d450b9015b34cb02dcb1d8b42868427a15c468adf9fa44c7c"),
        migration!("0008_deals.sql", "b8a0a16b5f6546b8272809e65494e5efe925600e06f7a3f1831063de08590eb8"),
    ],
};
