//! A portable copy of a ledger, as JSON Lines: a header, the facts, the actions, the rows of its state, and a trailer.

mod actions;
mod error;
mod export;
mod from_stream;
mod import;
mod line;
mod refill;
mod state;

pub use self::{
    error::TransferError,
    export::export,
    from_stream::import_stream,
    import::{Wanted, import},
    refill::Imported,
    state::{COPIED, GUID_COLUMNS},
};
