//! A request's JSON. A field that is not known is refused: a mistyped condition would price every deal.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use kernel_http::problem::{Problem, Result};
use kernel_values::{phrase, words};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::ToSchema;
use uuid::Uuid;

pub trait Body: DeserializeOwned + ToSchema + 'static {}

impl<T: DeserializeOwned + ToSchema + 'static> Body for T {}

#[derive(Deserialize, ToSchema)]
pub struct Nothing {}

#[derive(Deserialize, ToSchema)]
pub struct OwnId {
    /// An id of the caller's choosing, which makes the request safe to repeat.
    pub id: Option<Uuid>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExpectedVersion {
    /// The version that the caller has seen. If it is no longer the latest, nothing is changed.
    pub expected_version: Option<i64>,
}

/// One object that has the fields of both. No body at all is an empty object.
pub fn read<A: Body, B: Body>(bytes: &[u8]) -> Result<(A, B)> {
    let bytes = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii() {
        b"" => b"{}",
        object @ [b'{', ..] => object,
        _ => return Err(Problem::bad_request(words!("body-is-not-json-object"))),
    };
    let ((first, not_firsts), (second, not_seconds)) = (part::<A>(bytes)?, part::<B>(bytes)?);
    let is_nested = |path: &&String| path.contains('.');
    match not_firsts.intersection(&not_seconds).chain(not_seconds.iter().filter(is_nested)).next() {
        Some(path) => Err(Problem::bad_request(phrase!(
            "is-not-field-of-this-request",
            name = format!("{:.200}", path.replace(".?", ""))
        ))),
        None => Ok((first, second)),
    }
}

/// With the paths of the fields that it has no use for.
fn part<T: Body>(bytes: &[u8]) -> Result<(T, BTreeSet<String>)> {
    let (mut json, mut unused) = (serde_json::Deserializer::from_slice(bytes), BTreeSet::new());
    let mut note = |path: serde_ignored::Path<'_>| _ = unused.insert(path.to_string());
    let read = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&mut json, &mut note));
    let value =
        read.map_err(|fault| Problem::unreadable(StatusCode::BAD_REQUEST, format!("{:.500}", fault.to_string())))?;
    json.end().map_err(|fault| Problem::unreadable(StatusCode::BAD_REQUEST, fault))?;
    Ok((value, unused))
}
