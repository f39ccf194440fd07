//! History stays readable: through rebuilds, moves between stores and new versions.

mod rebuild;
mod snapshots;
mod transfer;
mod upgrade;
