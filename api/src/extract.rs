//! What handlers take from a request.

use std::{fmt::Display, str::FromStr};

use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};
use kernel_http::{problem::Problem, tokens::Caller};
use serde::{Deserialize, Deserializer};
use utoipa::IntoParams;
use wallet_audit::{KnownAt, Period};
use wallet_domain::Day;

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
pub type LetterManager = Permitted<{ Permission::ManageLetters as usize }>;

impl<const PERMISSION: usize> FromRequestParts<App> for Permitted<PERMISSION> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        // Only the console's own gate puts a caller there. The API never reads its cookie.
        let caller = match parts.extensions.get::<Caller>() {
            Some(signed_in) => signed_in.clone(),
            None => {
                app.verifier
                    .verify(bearer(parts).ok_or_else(|| Problem::unauthorized("there is no bearer token"))?)
                    .await?
            }
        };
        caller.require(Permission::ALL[PERMISSION])?;
        Ok(Self(caller))
    }
}

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then_some(token.trim())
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
