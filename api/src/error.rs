//! The wallet's errors as problems.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_store::StoreError;
use wallet_domain::Code;
use wallet_posting::{ManualError, periods::PeriodError};

/// It starts the code of a problem, and the name of a metric.
pub const SERVICE: &str = "wallet";

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error(pub Problem);

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        self.0.response(SERVICE)
    }
}

macro_rules! error_from {
    ($($source:ty => $convert:expr;)+) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                Self($convert(error))
            }
        }
    )+};
}

error_from! {
    Problem => Problem::from;
    StoreError => Problem::from;
    kernel_sheets::Error => |error| of_audit(wallet_audit::Error::from(error));
    wallet_audit::Error => of_audit;
    ManualError => of_manual;
    PeriodError => of_period;
}

fn of_audit(error: wallet_audit::Error) -> Problem {
    match error {
        wallet_audit::Error::Input(fault) => Problem::bad_request(fault),
        wallet_audit::Error::NotFound(fault) => Problem::not_found(fault),
        wallet_audit::Error::Io(cause) => Problem::internal(cause),
        wallet_audit::Error::Store(error) => error.into(),
    }
}

fn of_period(error: PeriodError) -> Problem {
    match error {
        PeriodError::Store(error) => error.into(),
        PeriodError::Refused(_) => Problem::new(StatusCode::CONFLICT, error),
        PeriodError::OpenLetters { .. } => Problem::new(StatusCode::CONFLICT, error).with_code("WALLET_OPEN_LETTERS"),
        PeriodError::Unverified => Problem::new(StatusCode::CONFLICT, error).with_code("WALLET_NOT_VERIFIED"),
    }
}

fn of_manual(error: ManualError) -> Problem {
    let refusal = match error {
        ManualError::Refused(_, refusal) => refusal,
        ManualError::Forbidden(..) | ManualError::NeedsToken => return Problem::forbidden(error),
        ManualError::NoRequest(_) => return Problem::not_found(error),
        ManualError::TooManyToRequest => return Problem::new(StatusCode::UNPROCESSABLE_ENTITY, error),
        ManualError::Decided(_) => return Problem::new(StatusCode::CONFLICT, error),
        ManualError::Store(error) => return error.into(),
    };
    let statuses = [(Code::DuplicateConflict, StatusCode::CONFLICT), (Code::SourceNotPosted, StatusCode::NOT_FOUND)];
    let status = statuses.iter().find(|(code, _)| *code == refusal.code).map(|(_, status)| *status);
    Problem::new(status.unwrap_or(StatusCode::UNPROCESSABLE_ENTITY), refusal.reason).with_code(refusal.code.name())
}
