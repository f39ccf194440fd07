//! The JSON of the command line and the API. Fields may be added, but never renamed or removed.

mod actions;
mod holders;
mod ledger;
mod letters;
mod manual;
mod periods;
mod status;
mod verification;

pub use self::{actions::*, holders::*, ledger::*, letters::*, manual::*, periods::*, status::*, verification::*};
