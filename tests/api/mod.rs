//! `wallet serve`, as its clients see it.

mod access;
mod approvals;
mod closing;
mod console;
mod doors;
mod holders;
mod limits;
mod platform;
mod tokens;

use jsonwebtoken::{EncodingKey, Header};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::process::Command;
use uuid::Uuid;

use crate::support::*;

struct Api(Service);

impl Api {
    async fn cookie(&self, token: &str) -> String {
        session_cookie(&format!("{}/console", self.0.base), token).await
    }

    async fn start(app: &App) -> Self {
        Self(Service::start(app, with_tokens(app.command("serve"))).await)
    }

    fn request(&self, method: Method, path: &str, token: &str) -> RequestBuilder {
        http().request(method, format!("{}{path}", self.0.base)).bearer_auth(token)
    }

    async fn get(&self, path: &str, token: &str) -> (u16, Value) {
        answer(self.request(Method::GET, path, token)).await
    }

    async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        answer(self.request(Method::POST, &format!("{PLATFORM}{path}"), &token(id(0xf1), AGENCY)).json(&body)).await
    }

    async fn ok(&self, path: &str, token: &str) -> Value {
        let (status, body) = self.get(path, token).await;
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    /// Every page's items. `path` already has a query.
    async fn all(&self, path: &str, token: &str, mut between_pages: impl AsyncFnMut()) -> Vec<Value> {
        let (mut items, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self.ok(&format!("{path}&cursor={cursor}"), token).await;
            items.extend(page["items"].as_array().unwrap().clone());
            let Some(next) = page["nextCursor"].as_str() else { return items };
            cursor = next.into();
            between_pages().await;
        }
    }
}

/// Also holds every answer to the rules that all of them keep.
async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let body: Value = response.json().await.unwrap_or_default();
    assert_eq!(headers["cache-control"], "no-store");
    if status >= 400 {
        assert_eq!(headers["content-type"], "application/problem+json");
        assert!(body["status"] == status && text(&body["code"]).starts_with("WALLET_"), "{body}");
    }
    (status, body)
}
