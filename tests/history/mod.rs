//! History stays readable: through rebuilds, moves between stores and new versions.

mod extracts;
mod frozen;
mod rebuild;
mod snapshots;
mod transfer;
mod upgrade;
