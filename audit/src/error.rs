use kernel_store::StoreError;
use kernel_values::{Phrase, phrase};
use wallet_domain::Kopecks;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for, or the file that was given, is wrong. It never quotes an amount.
    #[error("{0}")]
    Input(Phrase),
    #[error("{0}")]
    NotFound(Phrase),
    #[error("cannot write the report")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<kernel_sheets::Error> for Error {
    fn from(error: kernel_sheets::Error) -> Self {
        match error {
            kernel_sheets::Error::Input(fault) => Self::Input(fault),
            kernel_sheets::Error::Io(cause) => Self::Io(cause),
        }
    }
}

pub(crate) fn add(sum: &mut Kopecks, more: Kopecks) -> Result<()> {
    *sum = sum.checked_add(more).ok_or_else(|| Error::Input(phrase!("total-is-too-large-to-hold")))?;
    Ok(())
}
