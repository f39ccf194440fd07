//! A portable copy of a ledger, as JSON Lines: a header, the facts, the rows of its state, and a trailer.

mod export;
mod from_stream;
mod import;
mod refill;
mod state;

use serde::{Deserialize, Serialize};
use wallet_journal::{Damage, PortableFact, StoreError, mirror::MirrorError};

use self::refill::Refill;
pub use self::{export::export, from_stream::import_stream, import::import, refill::Imported};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Line {
    WalletJournal {
        version: u32,
        with_state: bool,
    },
    Fact(Box<PortableFact>),
    Row {
        table: String,
        values: state::Values,
    },
    /// A copy cut short has none.
    End {
        position: i64,
        hash: String,
        state_hash: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    #[error("line {line} {fault}; nothing was imported")]
    BadLine { line: u64, fault: String },
    #[error("the copy is broken at position {}: {}; nothing was imported", .0.position, .0.fault)]
    Broken(Damage),
    #[error("the store has diverged from the copy: {0}; nothing was imported")]
    Diverged(String),
    #[error("{0}; nothing was imported")]
    Stream(MirrorError),
    #[error("cannot read or write the copy")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<MirrorError> for TransferError {
    fn from(error: MirrorError) -> Self {
        Self::Stream(error)
    }
}

type Result<T, E = TransferError> = std::result::Result<T, E>;
