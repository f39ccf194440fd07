//! From an address to its handler.

use axum::{
    Router,
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get, post},
};
use kernel_http::server::apart;
use kernel_pages::Draft;
use kernel_sheets::Words;
use kernel_store::{Database, ReadTx};
use rewards_service::Work;
use uuid::Uuid;

use super::{
    CABINET, Cabinet,
    map::Map,
    page::Page,
    request::CabinetRequest,
    steps::{self, Outcome},
};
use crate::{SERVICE, access::AnyOf, collection::Shared, error::Result, routing::CALL_TIME_MAX};

type Done<T> = rewards_service::Result<T>;

pub struct Screens {
    pub router: Router<Cabinet>,
    pub map: Map,
    section: &'static str,
    any_of: AnyOf,
}

async fn answer(
    r: CabinetRequest,
    handler: impl AsyncFnOnce(CabinetRequest) -> Result<Response> + Send + 'static,
) -> Response {
    apart(CALL_TIME_MAX, async move || handler(r).await).await.unwrap_or_else(|error| error.0.response(SERVICE))
}

/// Shows the same page again, with what has been typed.
async fn keep(r: CabinetRequest) -> Response {
    r.go_on(&r.here, Draft { input: r.input.clone(), notice: None })
}

impl Screens {
    pub fn new(platform_id: Option<Uuid>) -> Self {
        Self { router: Router::new(), map: Map { platform_id, ..Map::default() }, section: "", any_of: &[] }
    }

    /// Starts an entry of the menu.
    pub fn section(&mut self, path: &'static str, name: Words, any_of: AnyOf) -> &mut Self {
        self.map.sections.push((path, name));
        self.section = path;
        self.for_those_who(any_of)
    }

    /// Holds for the addresses that follow.
    pub fn for_those_who(&mut self, any_of: AnyOf) -> &mut Self {
        self.any_of = any_of;
        self
    }

    pub fn list(&mut self, show: impl AsyncFn(&CabinetRequest, &mut ReadTx) -> Done<Page> + Shared) -> &mut Self {
        self.page("", show)
    }

    pub fn page(
        &mut self,
        path: &str,
        show: impl AsyncFn(&CabinetRequest, &mut ReadTx) -> Done<Page> + Shared,
    ) -> &mut Self {
        let show = async move |r: CabinetRequest| {
            // So that Back leads to the same form, which can be sent only once.
            if r.path().ends_with("/new") && !r.input.has("once") {
                return Ok(Redirect::to(&r.here_with("once", Uuid::new_v4())).into_response());
            }
            let mut tx = r.cabinet.app.service.db.begin_read().await?;
            show(&r, &mut tx).await?.draw(r, &mut tx).await
        };
        self.add(path, get(move |r| answer(r, show)).post(keep))
    }

    pub fn answers(
        &mut self,
        path: &str,
        handler: impl AsyncFn(CabinetRequest) -> Result<Response> + Shared,
    ) -> &mut Self {
        self.add(path, get(move |r| answer(r, handler)))
    }

    /// A step that can be taken back, and so is done at once.
    pub fn does(
        &mut self,
        path: &str,
        act: impl AsyncFn(&CabinetRequest, &mut Work<'_>) -> Done<Outcome> + Shared,
    ) -> &mut Self {
        self.add(path, post(move |r| answer(r, async move |r| steps::take(r, false, act).await)))
    }

    /// A step that asks first. Its form is kept as a draft, a GET shows what it would do, and a second POST does it.
    pub fn asks(
        &mut self,
        path: &str,
        act: impl AsyncFn(&CabinetRequest, &mut Work<'_>) -> Done<Outcome> + Shared,
    ) -> &mut Self {
        let take = move |r, is_trial| answer(r, async move |r| steps::take(r, is_trial, act).await);
        let send = move |r: CabinetRequest| async move {
            if r.draft.is_some() { take(r, false).await } else { keep(r).await }
        };
        self.add(path, get(move |r| take(r, true)).post(send))
    }

    fn add(&mut self, path: &str, handlers: MethodRouter<Cabinet>) -> &mut Self {
        let pattern = format!("{}/{path}", self.section).trim_end_matches('/').to_owned();
        self.router = std::mem::take(&mut self.router).route(&format!("{CABINET}/{pattern}"), handlers);
        self.map.guards.insert(pattern, self.any_of);
        self
    }
}
