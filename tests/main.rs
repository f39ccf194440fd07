//! The one integration-test binary. Tests that need a server are ignored unless `scripts/test` runs them.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test itself does")]

#[macro_use]
mod support;

mod api;
mod deploy;
mod faults;
mod finance;
mod fuzz;
mod history;
mod kafka;
mod ledger;
mod mirror;
mod rewards;
mod structure;
