//! What handlers take from a request.

use std::{fmt::Display, marker::PhantomData, str::FromStr};

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use kernel_http::tokens::Caller;
use kernel_values::{Phrase, text};
use serde::{Deserialize, Deserializer};
use utoipa::{IntoParams, ToSchema};
use wallet_audit::{KnownAt, Period};
use wallet_domain::{Day, Permission, Person};
use wallet_operations::Step;
use wallet_posting::step::Mode;

use crate::{
    app::App,
    error::{Error, Result},
};

/// A caller who has the permission. It comes first among a handler's arguments, so nothing else is looked at before it.
pub struct Permitted<const PERMISSION: usize>(pub Caller);

pub type Holder = Permitted<{ Permission::ViewOwn as usize }>;
pub type Agency = Permitted<{ Permission::ViewAgency as usize }>;
pub type Auditor = Permitted<{ Permission::Audit as usize }>;

impl<const PERMISSION: usize> FromRequestParts<App> for Permitted<PERMISSION> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = caller(parts, app).await?;
        caller.require(Permission::ALL[PERMISSION])?;
        Ok(Self(caller))
    }
}

/// A person who may make this request. It too comes first.
pub struct Acting<R>(Person, App, PhantomData<fn(R)>);

impl<R: wallet_operations::Request> FromRequestParts<App> for Acting<R> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let person = person_of(caller(parts, app).await?);
        Step::admit::<R>(&person)?;
        Ok(Self(person, app.clone(), PhantomData))
    }
}

impl<R: wallet_operations::Request> Acting<R> {
    pub async fn take(&self, request: R, mode: Mode) -> Result<R::Plan> {
        self.1.take(self.0.clone(), request, mode).await
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }
}

pub fn person_of(Caller { subject, permissions, .. }: Caller) -> Person {
    Person { name: subject, permissions: Some(permissions) }
}

/// A caller who may read requests for approval: an approver, or an auditor.
pub struct Reviewer;

impl FromRequestParts<App> for Reviewer {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = caller(parts, app).await?;
        Ok(caller.require(Permission::Audit).or_else(|_| caller.require(Permission::Approve)).map(|()| Self)?)
    }
}

async fn caller(parts: &Parts, app: &App) -> Result<Caller> {
    Ok(app.verifier.caller_of(parts).await?)
}

/// Reads a value as the command line does. An empty field of a form is absent.
pub fn typed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(reader: D) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(reader)?;
    text.as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .map(str::parse)
        .transpose()
        .map_err(serde::de::Error::custom)
}

/// A body that may be left out, whatever its content type says.
#[derive(Default, Deserialize, ToSchema)]
pub struct Reason {
    /// Why, for the log of actions.
    pub reason: Option<String>,
}

impl<S: Send + Sync> FromRequest<S> for Reason {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let body = Bytes::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        let given = if body.is_empty() { Ok(Json(None)) } else { Json::<Option<Self>>::from_bytes(&body) };
        Ok(given.map_err(IntoResponse::into_response)?.0.unwrap_or_default())
    }
}

/// `what` is the field, as the request names it.
pub fn parse<T: FromStr<Err: Into<Phrase>>>(what: &str, text: &str) -> Result<T, Phrase> {
    text::parsed(text.trim()).map_err(|fault| fault.at(what))
}

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct PeriodQuery {
    /// The first day in Moscow.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    pub from: Option<Day>,
    /// The last day.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    pub to: Option<Day>,
    /// Count facts recorded before this time or by the end of this day, or up to this position.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "76")]
    pub known_at: Option<KnownAt>,
}

impl PeriodQuery {
    pub fn period(self) -> Result<Period> {
        Ok(Period::new(self.from, self.to)?)
    }
}
