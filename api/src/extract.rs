//! What handlers take from a request.

use std::{fmt::Display, str::FromStr};

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use serde::{Deserialize, Deserializer};
use utoipa::{IntoParams, ToSchema};
use wallet_audit::{KnownAt, Period};
use wallet_domain::{Attribution, Day};

use crate::{
    Permission,
    app::App,
    error::{Error, Result},
};

/// A caller who has the permission. It comes first among a handler's arguments, so nothing else is looked at before it.
pub struct Permitted<const PERMISSION: usize>(pub Caller);

pub type Holder = Permitted<{ Permission::ViewOwn as usize }>;
pub type Agency = Permitted<{ Permission::ViewAgency as usize }>;
pub type Auditor = Permitted<{ Permission::Audit as usize }>;
pub type Adjuster = Permitted<{ Permission::Adjust as usize }>;
pub type Approver = Permitted<{ Permission::Approve as usize }>;
pub type Closer = Permitted<{ Permission::Close as usize }>;
pub type DirectoryManager = Permitted<{ Permission::ManageDirectory as usize }>;
pub type LetterManager = Permitted<{ Permission::ManageLetters as usize }>;

impl<const PERMISSION: usize> FromRequestParts<App> for Permitted<PERMISSION> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let caller = caller(parts, app).await?;
        caller.require(Permission::ALL[PERMISSION])?;
        Ok(Self(caller))
    }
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

impl Reason {
    pub fn or(&self, caller: &Caller, default: &str) -> Result<Attribution> {
        by(caller, self.reason.as_deref().filter(|reason| !reason.trim().is_empty()).unwrap_or(default))
    }
}

pub fn by(caller: &Caller, reason: &str) -> Result<Attribution> {
    Ok(Attribution::new(&caller.subject, reason).map_err(Problem::bad_request)?)
}

pub fn parse<T: FromStr<Err: Display>>(what: &str, text: &str) -> Result<T> {
    Ok(text.trim().parse().map_err(|fault| Problem::bad_request(format!("{what}: {fault}")))?)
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
