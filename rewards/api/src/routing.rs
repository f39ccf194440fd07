//! From a request to a handler's call: the token, the permission, the path, the query's names and the body.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Request, State},
    http::Uri,
    response::{IntoResponse, Response},
    routing::{MethodFilter, on},
};
use kernel_http::{problem::Problem, server::apart};
use kernel_store::{Database, ReadTx};
use kernel_values::phrase;
use rewards_service::Author;
use serde::Serialize;
use utoipa::openapi::OpenApi;
use uuid::Uuid;

use crate::{
    SERVICE,
    access::{self, Permissions},
    app::App,
    document::{self, ROOT, Route},
    error::Result,
    selection,
};

pub const CALL_TIME_MAX: Duration = Duration::from_secs(60);
/// Room for the longest list of ids, or of overrides, however it is indented.
pub const BODY_BYTES_MAX: usize = 2 << 20;

/// A request that is allowed.
pub struct Call {
    pub app: Arc<App>,
    /// The user or the company that it acts for.
    pub party: Uuid,
    pub by: Author,
    /// The one in its path, or else nil.
    pub id: Uuid,
    pub uri: Uri,
    pub body: Bytes,
}

impl Call {
    pub async fn begin_read(&self) -> Result<ReadTx> {
        Ok(self.app.service.db.begin_read().await?)
    }
}

pub fn json(answer: impl Serialize) -> Result<Response> {
    Ok(Json(answer).into_response())
}

pub struct Routes {
    router: Router<Arc<App>>,
    document: OpenApi,
    permissions: Permissions,
}

impl Routes {
    pub fn new() -> Self {
        Self { router: Router::new(), document: document::empty(), permissions: Permissions::new() }
    }

    pub fn add(
        &mut self,
        route: Route,
        handler: impl AsyncFnOnce(Call) -> Result<Response> + Clone + Send + Sync + 'static,
    ) {
        let guard =
            Arc::new(Guard { path: route.path.clone(), any_of: route.any_of, query_names: route.query_names() });
        let serve = move |State(app), request| async move {
            let answer = match guard.admit(app, request).await {
                Ok(call) => apart(CALL_TIME_MAX, async move || handler(call).await).await,
                Err(error) => Err(error),
            };
            answer.unwrap_or_else(|error| error.0.response(SERVICE))
        };
        self.permissions.insert(format!("{} {}", route.method, route.path), route.any_of);
        let method = MethodFilter::try_from(route.method.clone()).expect("routes have the usual methods");
        self.router = std::mem::take(&mut self.router).route(&format!("{ROOT}/{}", route.path), on(method, serve));
        route.describe_in(&mut self.document);
    }

    pub fn finish(self) -> (Router<Arc<App>>, Permissions) {
        let router = self.router.layer(DefaultBodyLimit::max(BODY_BYTES_MAX));
        (router.merge(kernel_http::api::docs(self.document)), self.permissions)
    }
}

struct Guard {
    path: String,
    any_of: access::AnyOf,
    query_names: Vec<String>,
}

impl Guard {
    async fn admit(&self, app: Arc<App>, request: Request) -> Result<Call> {
        let (mut parts, body) = request.into_parts();
        let (mut party, mut actor, mut id) = Default::default();
        if !self.any_of.is_empty() {
            let caller = app.verifier.caller_of(&parts).await?;
            (party, actor) = (access::party(&caller, &self.path, self.any_of, app.platform_id)?, caller.subject);
            let given: Vec<(String, String)> = selection::query(&parts.uri)?;
            if let Some((name, _)) = given.iter().find(|(name, _)| !self.query_names.contains(name)) {
                return Err(Problem::bad_request(phrase!(
                    "is-not-parameter-of-this-route",
                    name = format!("{name:.100}")
                ))
                .into());
            }
        }
        if self.path.contains("{id}") {
            id = Path::from_request_parts(&mut parts, &())
                .await
                .map_err(|_| Problem::not_found(phrase!("id-is-not-guid")))?
                .0;
        }
        let traceparent = parts.headers.get("traceparent").and_then(|value| value.to_str().ok()).map(Into::into);
        let uri = parts.uri.clone();
        let body = if parts.method.is_safe() { Body::empty() } else { body };
        let body = Bytes::from_request(Request::from_parts(parts, body), &()).await;
        let body = body.map_err(|fault| Problem::unreadable(fault.status(), fault.body_text()))?;
        Ok(Call { app, party, by: Author { actor, traceparent }, id, uri, body })
    }
}
