use rusqlite::ErrorCode::*;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// No answer was reached. What was being written must come again.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store's URL is wrong: {0}")]
    Url(String),
    #[error("cannot open the store {store}: {cause}")]
    Unreachable { store: String, cause: String },
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Empty(String),
    #[error("the store's {what} is older than this program's; run `{program} migrate`")]
    Outdated { what: String, program: &'static str },
    #[error("the store's {what} is newer than this program; deploy the current version of {program}")]
    Newer { what: String, program: &'static str },
    #[error("migration {0} is not the one that was released: its checksum differs")]
    EditedMigration(i64),
    /// What must never change has changed. The service says what.
    #[error("{0}")]
    Damaged(Box<dyn std::error::Error + Send + Sync>),
    #[error("the store holds {0}; run `verify`")]
    Unreadable(String),
    #[error("cannot work in a temporary file (see TMPDIR): {0}")]
    Scratch(String),
    /// Only the message is kept: the database's details quote rows, and so amounts.
    #[error("the store failed: {1}")]
    Failed(Failure, String),
}

/// Why the database did not carry out a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The connection, the server or its disk gave out.
    Outage,
    /// Or a deadlock.
    LockTimeout,
    /// This role, or this copy of the database, may not do that.
    Denied,
    /// A key, a check or a trigger refused the rows.
    Constraint,
    /// A column cannot hold its value.
    Value,
    /// The statement names what is not there, or fails in a way that no wait is known to cure.
    Statement,
}

impl StoreError {
    /// Whether trying again can help without a person or another program version.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::Failed(Failure::Outage | Failure::LockTimeout, _))
    }

    /// Whether the rows are at fault, so that other rows may still be written.
    pub fn blames_the_rows(&self) -> bool {
        matches!(self, Self::Failed(Failure::Constraint | Failure::Value, _))
    }

    /// Whether a service that meets it should stop, since going on could only do harm or nothing.
    pub fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::Url(_)
                | Self::Unsupported(_)
                | Self::Outdated { .. }
                | Self::Newer { .. }
                | Self::EditedMigration(_)
                | Self::Damaged(_)
        )
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
        let is_cut_off = matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed);
        let state = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        let failure = if is_cut_off { Failure::Outage } else { failure_of(&state) };
        Self::Failed(failure, message_of(&error))
    }
}

/// By PostgreSQL's SQLSTATE, whose first two characters are its class.
fn failure_of(state: &str) -> Failure {
    match (state, state.get(..2)) {
        ("55P03" | "40P01", _) => Failure::LockTimeout,
        ("42501" | "25006", _) => Failure::Denied,
        (_, Some("23" | "P0")) => Failure::Constraint,
        (_, Some("22" | "54")) => Failure::Value,
        // The connection, a sign-in, a rollback, resources, an operator's order, or the server's own system.
        ("25P03" | "25P04" | "3D000", _) | (_, Some("08" | "28" | "40" | "53" | "57" | "58")) => Failure::Outage,
        _ => Failure::Statement,
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        if let rusqlite::Error::SqlInputError { msg, .. } = error {
            return Self::Failed(Failure::Statement, msg);
        }
        match error.sqlite_error_code() {
            Some(ReadOnly) => {
                let needs =
                    "the store's file, the -wal and -shm files beside it, and their folder must all be writable";
                Self::Failed(Failure::Denied, format!("{error}; {needs}"))
            }
            Some(ConstraintViolation) => Self::Failed(Failure::Constraint, error.to_string()),
            Some(TooBig | TypeMismatch) => Self::Failed(Failure::Value, error.to_string()),
            Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed | OperationInterrupted)
            | Some(OutOfMemory | SystemIoFailure | DiskFull | CannotOpen) => {
                Self::Failed(Failure::Outage, error.to_string())
            }
            _ => Self::Failed(Failure::Statement, error.to_string()),
        }
    }
}

pub(crate) fn message_of(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_wait_can_cure_is_an_outage() {
        let waits = |state| StoreError::Failed(failure_of(state), String::new()).is_outage();
        assert_eq!(["08006", "57P01", "53100", "40001", "55P03"].map(waits), [true; 5]);
        assert_eq!(["XX001", "0A000", "21000", "42P01", ""].map(waits), [false; 5]);
        let waits =
            |code| StoreError::from(rusqlite::Error::SqliteFailure(rusqlite::ffi::Error::new(code), None)).is_outage();
        use rusqlite::ffi::{SQLITE_BUSY, SQLITE_CORRUPT, SQLITE_ERROR, SQLITE_FULL};
        assert_eq!([SQLITE_BUSY, SQLITE_FULL, SQLITE_CORRUPT, SQLITE_ERROR].map(waits), [true, true, false, false]);
    }
}
