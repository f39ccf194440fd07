use kernel_store::StoreError;
use wallet_journal::{Damage, mirror::MirrorError};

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

pub(super) type Result<T, E = TransferError> = std::result::Result<T, E>;
