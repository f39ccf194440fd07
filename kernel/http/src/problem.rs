//! Every error is an RFC 9457 problem with a `code`.

use axum::{
    Json,
    body::to_bytes,
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use kernel_store::{CommitMark, StoreError};
use kernel_values::{Cell, Phrase, phrase, words};
use serde::Serialize;
use utoipa::ToSchema;

const CONTENT_TYPE: HeaderValue = HeaderValue::from_static("application/problem+json");

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    pub status: u16,
    /// A refusal's own code, or the service's name and the status's in capitals, as in `SERVICE_NOT_FOUND`.
    code: String,
    #[schema(value_type = String)]
    pub detail: Phrase,
}

impl Problem {
    /// 429 and 503 say that nothing was done, so neither is given once the request has begun a commit.
    pub fn new(status: StatusCode, detail: impl Into<Phrase>) -> Self {
        let is_not_done = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE].contains(&status);
        if is_not_done && CommitMark::current().is_set() {
            return Self::new(StatusCode::GATEWAY_TIMEOUT, words!("it-may-have-been-done"));
        }
        let title = status.canonical_reason().unwrap_or("Error");
        Self { r#type: "about:blank", title, status: status.as_u16(), code: String::new(), detail: detail.into() }
    }

    pub fn bad_request(detail: impl Into<Phrase>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn unauthorized(detail: impl Into<Phrase>) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, detail)
    }

    pub fn forbidden(detail: impl Into<Phrase>) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn not_found(detail: impl Into<Phrase>) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn unavailable(detail: impl Into<Phrase>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, detail)
    }

    /// A library has refused the request, in its own words.
    pub fn unreadable(status: StatusCode, cause: impl ToString) -> Self {
        Self::new(status, phrase!("unreadable-request", cause = cause.to_string()))
    }

    pub fn too_slow() -> Self {
        Self::unavailable(phrase!("it-took-too-long"))
    }

    #[must_use]
    pub fn with_code(self, code: &str) -> Self {
        Self { code: code.into(), ..self }
    }

    #[must_use]
    pub fn with_context(self, context: impl Into<Cell>) -> Self {
        Self { detail: self.detail.at(context), ..self }
    }

    /// The cause goes to the log, and not to a caller who may be anyone.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, words!("cause-is-logged"))
    }

    /// As the answer of the service with this name.
    pub fn response(mut self, service: &str) -> Response {
        if self.code.is_empty() {
            self.code = format!("{service} {}", self.title).to_uppercase().replace(' ', "_");
        }
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(&self)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        // So that a console can show it as a page.
        response.extensions_mut().insert(self);
        response
    }
}

/// Gives the framework's own errors the same shape.
pub async fn from_framework(State(service): State<&'static str>, response: Response) -> Response {
    let is_ours = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/html") || kind == "application/json";
    let has_own_body = response.headers().get(header::CONTENT_TYPE).is_some_and(is_ours);
    if response.status().as_u16() < 400 || has_own_body || response.extensions().get::<Problem>().is_some() {
        return response;
    }
    let (parts, body) = response.into_parts();
    let detail = String::from_utf8_lossy(&to_bytes(body, 4096).await.unwrap_or_default()).into_owned();
    let mut response =
        Problem::unreadable(parts.status, if detail.is_empty() { parts.status.to_string() } else { detail })
            .response(service);
    response.headers_mut().extend(parts.headers.get(header::ALLOW).map(|allowed| (header::ALLOW, allowed.clone())));
    response
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        if matches!(error, StoreError::Damaged(_) | StoreError::Unreadable(_) | StoreError::Scratch(_)) {
            return Self::internal(error);
        }
        tracing::warn!("{error}");
        Self::unavailable(phrase!("store-is-not-available"))
    }
}
