//! Real processes post a simulated history through a seeded series of faults, and must end at the simulator's totals.
//!
//! `WALLET_FAULTS` sets how many faults strike each store. `WALLET_SEED` repeats a history and its series of faults;
//! where each one lands is still up to the scheduler.
#![allow(clippy::wildcard_enum_match_arm, reason = "most faults need nothing special at most steps")]

mod campaign;
mod disks;
mod fault;
mod finance;
mod machines;
mod path;
mod rig;

use self::rig::Rig;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka"]
async fn campaign_on_sqlite() {
    campaign::run(Rig::on_sqlite().await).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn campaign_on_postgres() {
    campaign::run(Rig::on_postgres().await).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn campaign_on_machines_that_are_lost() {
    campaign::run(Rig::on_machines().await).await;
}
