//! The wallet's errors as problems.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_store::StoreError;
use kernel_values::Phrase;
use wallet_posting::step::{Denial, StepError, Why};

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
    StepError => of_step;
    Phrase => Problem::bad_request;
}

fn of_audit(error: wallet_audit::Error) -> Problem {
    match error {
        wallet_audit::Error::Input(fault) => Problem::bad_request(fault),
        wallet_audit::Error::NotFound(fault) => Problem::not_found(fault),
        wallet_audit::Error::Io(cause) => Problem::internal(cause),
        wallet_audit::Error::Store(error) => error.into(),
    }
}

fn of_step(error: StepError) -> Problem {
    let Denial { why, code, reason, .. } = match error {
        StepError::Denied(denial) => denial,
        StepError::Store(error) => return error.into(),
    };
    let status = match why {
        Why::Unreadable => StatusCode::BAD_REQUEST,
        Why::Forbidden => StatusCode::FORBIDDEN,
        Why::NotFound => StatusCode::NOT_FOUND,
        Why::Conflict => StatusCode::CONFLICT,
        Why::Unfit => StatusCode::UNPROCESSABLE_ENTITY,
    };
    Problem::new(status, reason).with_code(code.unwrap_or_default())
}
