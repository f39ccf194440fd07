//! Keyset paging: a cursor says where the last page ended, so facts that arrive meanwhile move nothing.

use std::str::FromStr;

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::problem::{Problem, Result};

const LIMIT_DEFAULT: u16 = 50;
const LIMIT_MAX: u16 = 1_000;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Null on the last page.
    pub next_cursor: Option<String>,
}

#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<u16>,
    /// The previous page's `nextCursor`.
    cursor: Option<String>,
}

/// One request for a page of one list. A cursor grants nothing: it is only tagged, so that a mix-up is an error.
pub struct Pager<const N: usize, K> {
    tag: String,
    limit: u16,
    pub after: Option<[K; N]>,
}

impl PageQuery {
    /// `list` tells this list from every other, with its owner and its filters.
    pub fn of<const N: usize, K: FromStr>(&self, list: &str) -> Result<Pager<N, K>> {
        let limit = self.limit.unwrap_or(LIMIT_DEFAULT);
        if !(1..=LIMIT_MAX).contains(&limit) {
            return Err(Problem::bad_request(phrase!("limit-must-be-from-1", most = LIMIT_MAX)));
        }
        let tag = format!("{:08x}_", Uuid::new_v5(&Uuid::nil(), list.as_bytes()).as_fields().0);
        let read = |cursor: &str| {
            let parts: Option<Vec<K>> = cursor.strip_prefix(&tag)?.split('_').map(|part| part.parse().ok()).collect();
            parts?.try_into().ok()
        };
        let given = self.cursor.as_deref().filter(|cursor| !cursor.is_empty());
        let after = given
            .map(|cursor| read(cursor).ok_or_else(|| Problem::bad_request(phrase!("cursor-is-not-one-of-this-lists"))));
        Ok(Pager { after: after.transpose()?, tag, limit })
    }
}

impl<const N: usize, K: ToString> Pager<N, K> {
    /// One more than a page, which shows whether there is another.
    pub fn wanted(&self) -> i64 {
        i64::from(self.limit) + 1
    }

    /// For a page that its large items fill early.
    pub fn end_after(&mut self, items: usize) {
        self.limit = self.limit.min(items.max(1).try_into().unwrap_or(u16::MAX));
    }

    pub fn page<R, T>(&self, mut rows: Vec<R>, key: impl Fn(&R) -> [K; N], view: impl Fn(&R) -> T) -> Page<T> {
        let has_more = rows.len() > usize::from(self.limit);
        rows.truncate(self.limit.into());
        let cursor = |last: &R| self.tag.clone() + &key(last).map(|part| part.to_string()).join("_");
        Page { next_cursor: rows.last().filter(|_| has_more).map(cursor), items: rows.iter().map(view).collect() }
    }
}
