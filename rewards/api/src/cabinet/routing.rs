//! From an address to its handler.

use axum::{
    Router,
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get, post},
};
use kernel_http::server::apart;
use kernel_pages::{Page, asking_first};
use kernel_store::{Database, ReadTx};
use kernel_values::Words;
use rewards_domain::{Code, Refusal};
use rewards_service::{Error, Work};
use uuid::Uuid;

use super::{
    map::{CABINET, Map},
    request::CabinetRequest,
    state::Cabinet,
    steps::{self, Outcome},
};
use crate::{
    SERVICE,
    access::{AnyOf, Permissions},
    collection::Shared,
    error::Result,
    routing::CALL_TIME_MAX,
};

type Done<T> = rewards_service::Result<T>;

pub struct Screens {
    pub router: Router<Cabinet>,
    pub map: Map,
    section: &'static str,
    /// The section's collection in the API.
    collection: &'static str,
    of_routes: Permissions,
    /// In place of those of the collection's routes.
    any_of: Option<AnyOf>,
}

pub async fn answer(
    r: CabinetRequest,
    handler: impl AsyncFnOnce(CabinetRequest) -> Result<Response> + Send + 'static,
) -> Response {
    apart(CALL_TIME_MAX, async move || handler(r).await).await.unwrap_or_else(|error| error.0.response(SERVICE))
}

impl Screens {
    pub fn new(platform_id: Option<Uuid>, of_routes: Permissions) -> Self {
        let map = Map { platform_id, ..Map::default() };
        Self { router: Router::new(), map, section: "", collection: "", of_routes, any_of: None }
    }

    /// Starts an entry of the menu. Each of its addresses needs the permission of its route in that collection.
    pub fn section(&mut self, path: &'static str, name: Words, collection: &'static str) -> &mut Self {
        self.map.sections.push((path, name));
        (self.section, self.collection, self.any_of) = (path, collection, None);
        self
    }

    /// Addresses that the menu has no entry for.
    pub fn unlisted(&mut self, path: &'static str, any_of: AnyOf) -> &mut Self {
        self.section = path;
        self.for_those_who(any_of)
    }

    /// The section's other addresses need the permission of this route.
    pub fn like(&mut self, route: &str) -> &mut Self {
        self.for_those_who(self.of_routes[route])
    }

    /// For addresses that the API has no route for.
    pub fn for_those_who(&mut self, any_of: AnyOf) -> &mut Self {
        self.any_of = Some(any_of);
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
            if r.path().ends_with("/new") && r.once.is_none() {
                return Ok(Redirect::to(&r.here_with("once", Uuid::new_v4())).into_response());
            }
            let mut tx = r.cabinet.app.service.db.begin_read().await?;
            match (show(&r, &mut tx).await, r.id) {
                // The entity's own page tells what it has become.
                (Err(Error::Refused(Refusal { code: Code::InvalidState, reason })), Some(id)) => {
                    Ok(r.regret(&r.of(id), reason))
                }
                (page, _) => r.draw(page?, &mut tx).await,
            }
        };
        self.add(path, get(move |r| answer(r, show)).post(async |r: CabinetRequest| r.keep()))
    }

    pub fn answers(
        &mut self,
        path: &str,
        handler: impl AsyncFn(CabinetRequest) -> Result<Response> + Shared,
    ) -> &mut Self {
        self.add(path, get(move |r| answer(r, handler)))
    }

    /// A step that takes transactions of its own.
    pub fn posts(
        &mut self,
        path: &str,
        handler: impl AsyncFn(CabinetRequest) -> Result<Response> + Shared,
    ) -> &mut Self {
        self.add(path, post(move |r| answer(r, handler)))
    }

    /// A step that can be taken back, and so is done at once.
    pub fn does(
        &mut self,
        path: &str,
        act: impl AsyncFn(&CabinetRequest, &mut Work<'_>) -> Done<Outcome> + Shared,
    ) -> &mut Self {
        self.add(path, post(move |r| answer(r, async move |r| steps::take(r, false, act).await)))
    }

    /// A step that asks first.
    pub fn asks(
        &mut self,
        path: &str,
        act: impl AsyncFn(&CabinetRequest, &mut Work<'_>) -> Done<Outcome> + Shared,
    ) -> &mut Self {
        let take = move |r, is_trial| answer(r, async move |r| steps::take(r, is_trial, act).await);
        self.add(path, asking_first(get(move |r| take(r, true)).post(move |r| take(r, false))))
    }

    /// The route of the API that does what this address does.
    fn route_of(&self, path: &str) -> String {
        let collection = self.collection;
        match path {
            "" | "file" | "act" | "{id}" | "{id}/file" => format!("GET {collection}"),
            "new" | "create" => format!("POST {collection}"),
            "{id}/edit" | "{id}/save" => format!("PUT {collection}/{{id}}"),
            action => format!("POST {collection}/{{id}}/{}", action.trim_start_matches("{id}/")),
        }
    }

    fn add(&mut self, path: &str, handlers: MethodRouter<Cabinet>) -> &mut Self {
        let pattern = format!("{}/{path}", self.section).trim_end_matches('/').to_owned();
        self.router = std::mem::take(&mut self.router).route(&format!("{CABINET}/{pattern}"), handlers);
        let any_of = self.any_of.unwrap_or_else(|| self.of_routes[&self.route_of(path)]);
        self.map.guards.insert(pattern, any_of);
        self
    }
}
