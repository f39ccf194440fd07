//! The JSON of the command line and the API. Fields may be added, but never renamed or removed.

mod holders;
mod ledger;
mod letters;
mod status;
mod verification;

pub use self::{holders::*, ledger::*, letters::*, status::*, verification::*};
