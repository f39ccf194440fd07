//! The routes that every collection has, and those that change its entities.

use axum::{
    Json,
    http::{Method, StatusCode},
    response::IntoResponse,
};
use kernel_http::paging::PageQuery;
use rewards_domain::search;
use rewards_service::{New, Target, Work};
use rewards_storage::{self as storage, Entity, Filter};
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    access::AnyOf,
    body::{self, Body, ExpectedVersion, Nothing, OwnId},
    document::Route,
    routing::{Call, Routes, json},
    selection::{Search, Selection, query},
};

type Done<T> = rewards_service::Result<T>;

/// What a route's handler may be.
pub trait Shared: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Shared for T {}

pub struct Collection<'r, T, View> {
    pub routes: &'r mut Routes,
    pub path: &'static str,
    /// The entities of the party that a call acts for.
    pub own: fn(Uuid) -> Filter,
    pub view: fn(&T, &Call) -> View,
}

impl<T: Entity + 'static, View: Serialize + ToSchema + 'static> Collection<'_, T, View> {
    pub fn read<S: Selection>(&mut self, any_of: AnyOf, summary: &str) -> &mut Self {
        let Self { path, own, view, .. } = *self;
        let list = async move |call: Call| {
            let selection: S = query(&call.uri)?;
            let text = query::<Search>(&call.uri)?.q.unwrap_or_default();
            let list = format!("{path} {} {selection:?}{text}", call.party);
            let mut pager = query::<PageQuery>(&call.uri)?.of::<1, i64>(&list)?;
            let (filter, before) = (selection.narrow(own(call.party))?, pager.after.map(|[place]| place));
            let mut tx = call.begin_read().await?;
            let filter = storage::search::shares::<T>(&mut tx, filter, &search::terms(&text)?).await?;
            let (found, whole) = storage::list::<T>(&mut tx, &filter, before, pager.wanted()).await?;
            pager.end_after(whole);
            json(pager.page(found, |(place, _)| [*place], |(_, it)| view(it, &call)))
        };
        let route = Route::new(Method::GET, path, any_of, summary).query::<S>().page::<View>();
        self.routes.add(if T::SEARCHED.is_some() { route.query::<Search>() } else { route }, list);

        let one = async move |call: Call| {
            let target = Target { id: call.id, among: own(call.party), expected_version: None };
            json(view(&target.read(&mut call.begin_read().await?).await?, &call))
        };
        let route = Route::new(Method::GET, format!("{path}/{{id}}"), any_of, "Read one");
        self.routes.add(route.answer::<View>("200", "As it is now"), one);
        self
    }

    pub fn create<B: Body + Serialize>(
        &mut self,
        any_of: AnyOf,
        summary: &str,
        make: impl AsyncFn(&mut Work<'_>, New, &B) -> Done<()> + Shared,
    ) -> &mut Self {
        let Self { path, view, .. } = *self;
        let create = async move |call: Call| {
            let (OwnId { id }, given): (_, B) = body::read(&call.body)?;
            let fingerprint =
                Sha256::digest(serde_json::to_vec(&(path, call.party, &given)).expect("it was read from JSON"));
            let make = async |work: &mut Work<'_>, new| make(work, new, &given).await;

            let (entity, is_new) =
                call.app.service.create(&call.by, call.party, id.zip(Some(&fingerprint[..])), make).await?;
            Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(view(&entity, &call))).into_response())
        };
        let route = Route::new(Method::POST, path, any_of, summary).body::<OwnId, B>();
        self.routes
            .add(route.answer::<View>("201", "It has been made").answer::<View>("200", "It was made earlier"), create);
        self
    }

    pub fn edit<B: Body>(
        &mut self,
        any_of: AnyOf,
        edit: impl AsyncFn(&mut Work<'_>, &Target, &B) -> Done<Uuid> + Shared,
    ) -> &mut Self {
        self.change(Route::new(Method::PUT, format!("{}/{{id}}", self.path), any_of, "Replace what a draft says"), edit)
    }

    pub fn action<B: Body>(
        &mut self,
        name: &str,
        any_of: AnyOf,
        summary: &str,
        act: impl AsyncFn(&mut Work<'_>, &Target, &B) -> Done<Uuid> + Shared,
    ) -> &mut Self {
        self.change(Route::new(Method::POST, format!("{}/{{id}}/{name}", self.path), any_of, summary), act)
    }

    /// An action that needs no body.
    pub fn step(
        &mut self,
        name: &str,
        any_of: AnyOf,
        summary: &str,
        act: impl AsyncFn(&mut Work<'_>, &Target) -> Done<Uuid> + Shared,
    ) -> &mut Self {
        self.action(name, any_of, summary, async move |work, target, _: &Nothing| act(work, target).await)
    }

    fn change<B: Body>(
        &mut self,
        route: Route,
        act: impl AsyncFn(&mut Work<'_>, &Target, &B) -> Done<Uuid> + Shared,
    ) -> &mut Self {
        let Self { own, view, .. } = *self;
        let change = async move |call: Call| {
            let (ExpectedVersion { expected_version }, given): (_, B) = body::read(&call.body)?;
            let target = Target { id: call.id, among: own(call.party), expected_version };

            json(view(&call.app.service.change(&call.by, async |work| act(work, &target, &given).await).await?, &call))
        };
        self.routes.add(route.body::<ExpectedVersion, B>().answer::<View>("200", "As it now is"), change);
        self
    }
}
