//! Every error is an RFC 9457 problem with a `code`.

use axum::{
    Json,
    body::to_bytes,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;
use wallet_domain::Code;
use wallet_ingest::ManualError;
use wallet_journal::StoreError;

const CONTENT_TYPE: HeaderValue = HeaderValue::from_static("application/problem+json");

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    pub status: u16,
    /// A dead-letter code, or `WALLET_` and the status's name, such as `WALLET_NOT_FOUND`.
    code: String,
    pub detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl ToString) -> Self {
        let title = status.canonical_reason().unwrap_or("Error");
        let code = format!("WALLET_{}", title.to_uppercase().replace(' ', "_"));
        Self { r#type: "about:blank", title, status: status.as_u16(), code, detail: detail.to_string() }
    }

    pub fn bad_request(detail: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn forbidden(detail: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn not_found(detail: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn unavailable(detail: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    pub fn with_context(self, context: impl std::fmt::Display) -> Self {
        Self { detail: format!("{context}: {}", self.detail), ..self }
    }

    /// The cause goes to the log, and not to a caller who may be anyone.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "the wallet's log has the cause")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(&self)).into_response();
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "5")),
            _ => None,
        };
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        // The console shows it as a page.
        response.extensions_mut().insert(self);
        response
    }
}

/// Gives the framework's own errors the same shape.
pub async fn from_framework(response: Response) -> Response {
    let is_ours = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/html") || kind == "application/json";
    let has_own_body = response.headers().get(header::CONTENT_TYPE).is_some_and(is_ours);
    if response.status().as_u16() < 400 || has_own_body || response.extensions().get::<Problem>().is_some() {
        return response;
    }
    let (parts, body) = response.into_parts();
    let detail = String::from_utf8_lossy(&to_bytes(body, 4096).await.unwrap_or_default()).into_owned();
    let mut response =
        Problem::new(parts.status, if detail.is_empty() { parts.status.to_string() } else { detail }).into_response();
    response.headers_mut().extend(parts.headers.get(header::ALLOW).map(|allowed| (header::ALLOW, allowed.clone())));
    response
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        if matches!(error, StoreError::Damaged(_) | StoreError::Unreadable(_)) {
            return Self::internal(error);
        }
        tracing::warn!("{error}");
        Self::unavailable("the store is not available")
    }
}

impl From<wallet_audit::Error> for Problem {
    fn from(error: wallet_audit::Error) -> Self {
        match error {
            wallet_audit::Error::Input(fault) => Self::bad_request(fault),
            wallet_audit::Error::NotFound(fault) => Self::not_found(fault),
            wallet_audit::Error::Io(cause) => Self::internal(cause),
            wallet_audit::Error::Store(error) => error.into(),
        }
    }
}

impl From<ManualError> for Problem {
    fn from(error: ManualError) -> Self {
        let refusal = match error {
            ManualError::Refused(_, refusal) => refusal,
            ManualError::Store(error) => return error.into(),
        };
        let statuses =
            [(Code::DuplicateConflict, StatusCode::CONFLICT), (Code::SourceNotPosted, StatusCode::NOT_FOUND)];
        let status =
            statuses.iter().find(|(code, _)| *code == refusal.code).map_or(StatusCode::UNPROCESSABLE_ENTITY, |it| it.1);
        Self { code: refusal.code.name().into(), ..Self::new(status, refusal.reason) }
    }
}
