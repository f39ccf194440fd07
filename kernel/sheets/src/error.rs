use kernel_values::Phrase;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for, or the file that was given, is wrong. It never quotes an amount.
    #[error("{0}")]
    Input(Phrase),
    #[error("cannot write the report")]
    Io(#[from] std::io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
