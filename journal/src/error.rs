pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// No answer was reached. What was being posted must come again.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store's URL is wrong: {0}")]
    Url(String),
    #[error("cannot open the store {store}: {cause}")]
    Unreachable { store: String, cause: String },
    #[error("there is no wallet in {0}; `wallet migrate`, `ingest` or `worker` sets one up")]
    Empty(String),
    #[error("the store's {0} is older than this program's; run `wallet migrate`")]
    Outdated(String),
    #[error("the store's {0} is newer than this program; deploy the current version of wallet")]
    Newer(String),
    #[error("{0}")]
    Damaged(Damage),
    #[error("the store holds {0}; run `wallet verify`")]
    Unreadable(String),
    /// Only the message is kept: the database's details quote rows, and so amounts.
    #[error("the store failed: {0}")]
    Failed(String),
}

/// The first place at which the journal is not what was written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the journal is damaged at position {position}: {fault}")]
pub struct Damage {
    pub position: i64,
    pub fault: String,
}

impl Damage {
    pub fn at(position: i64, fault: impl ToString) -> Self {
        Self { position, fault: fault.to_string() }
    }
}

impl StoreError {
    /// Whether trying again can help without a person or another program version.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::Failed(_))
    }
}

impl From<Damage> for StoreError {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Failed(message_of(&error))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        if error.sqlite_error_code() == Some(rusqlite::ErrorCode::ReadOnly) {
            let needs = "the store's file, the -wal and -shm files beside it, and their folder must all be writable";
            return Self::Failed(format!("{error}; {needs}"));
        }
        Self::Failed(if let rusqlite::Error::SqlInputError { msg, .. } = error { msg } else { error.to_string() })
    }
}

pub(crate) fn message_of(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}
