//! Refusals and failures as problems.

use axum::http::StatusCode;
use kernel_http::problem::Problem;
use kernel_store::StoreError;
use rewards_domain::{Code, Refusal};

/// It starts the code of a problem, and the name of a metric.
pub const SERVICE: &str = "rewards";

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error(pub Problem);

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<StoreError> for Error {
    /// The database's constraints only repeat the domain's checks, so one that fails is a fault, and no outage.
    fn from(error: StoreError) -> Self {
        Self(if error.blames_the_rows() { Problem::internal(error) } else { error.into() })
    }
}

impl From<Refusal> for Error {
    fn from(Refusal { code, reason }: Refusal) -> Self {
        let status = match code {
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::VersionConflict | Code::InvalidState | Code::Conflict | Code::DealConflict | Code::NotStored => {
                StatusCode::CONFLICT
            }
            Code::InvalidValue | Code::RetentionExceedsRule | Code::CurrencyMismatch => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Code::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Code::Malformed => StatusCode::BAD_REQUEST,
        };
        Self(Problem::new(status, reason).with_code(code.name()))
    }
}

impl From<rewards_service::Error> for Error {
    fn from(error: rewards_service::Error) -> Self {
        match error {
            rewards_service::Error::Refused(refusal) => refusal.into(),
            rewards_service::Error::Store(error) => error.into(),
        }
    }
}
