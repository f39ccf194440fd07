//! Forms that have been sent, and what came of them, kept in the store under an id in the page's address.
//!
//! So Back, a reload, another language, a new sign-in or another server shows the same page again, a file included,
//! and no amount is in an address.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use kernel_http::{problem::Result, server::apart};
use kernel_store::{Row, Store, values};
use kernel_values::{Catalog, Phrase};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    input::{File, Input},
    storing::{SECOND_MICROS, STORE_TIME_MAX, write},
};

const KEPT_MICROS: i64 = 8 * 3_600 * SECOND_MICROS;
/// Beyond this, a user's own oldest drafts go.
const USER_BYTES_MAX: i64 = 64 << 20;
/// What a draft counts for besides its texts, which also limits how many a user has.
const OVERHEAD_BYTES: usize = 64 << 10;
/// A request that has been carrying a draft out for this long may have died.
const TAKEN_MICROS_MAX: i64 = 330 * SECOND_MICROS;

#[derive(Clone, Default)]
pub struct Draft {
    pub input: Input,
    pub notice: Option<Notice>,
}

/// What came of a form.
#[derive(Clone)]
pub struct Notice {
    pub status: StatusCode,
    pub words: Phrase,
}

#[derive(Clone)]
pub struct Drafts {
    pub store: Store,
    /// Those of the site's own crates, which a notice may be from.
    pub catalogs: &'static [&'static Catalog],
}

#[derive(Serialize, Deserialize)]
struct StoredForm {
    fields: BTreeMap<String, String>,
    file_name: Option<String>,
    /// Its status, its English and its phrase.
    notice: Option<(u16, String, String)>,
}

pub(crate) enum Claim {
    Granted,
    /// Another request is carrying it out.
    Busy,
    /// With the address of the page that says what was done.
    Done(String),
}

impl Drafts {
    pub(crate) async fn keep(
        &self,
        owner: &str,
        Draft { input: Input { fields, file }, notice }: Draft,
    ) -> Result<Uuid> {
        let notice = notice.map(|it| (it.status.as_u16(), it.words.to_string(), it.words.stored()));
        let (file_name, file) = file.map(|file| (file.name, file.bytes)).unzip();
        let form = serde_json::to_vec(&StoredForm { fields, file_name, notice }).expect("a form is plain data");
        let bytes = (OVERHEAD_BYTES + form.len() + file.as_ref().map_or(0, |file| file.len())) as i64;
        let (id, owner) = (Uuid::new_v4(), owner.to_owned());
        write(&self.store, async move |tx, now| {
            let insert = "INSERT INTO drafts (id, owner, kept_at, bytes, form, file) VALUES ($1, $2, $3, $4, $5, $6)";
            tx.execute(insert, &values![id, owner.as_str(), now, bytes, form.as_slice(), file.as_deref()]).await?;
            tx.execute("DELETE FROM drafts WHERE kept_at < $1", &values![now - KEPT_MICROS]).await?;
            let beyond_the_quota = "DELETE FROM drafts WHERE id IN (
                SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY kept_at DESC) AS total FROM drafts WHERE owner = $1) own
                WHERE total > $2)";
            tx.execute(beyond_the_quota, &values![owner.as_str(), USER_BYTES_MAX]).await.map(|_| id)
        })
        .await
    }

    /// With its outcome, if it has been carried out.
    pub(crate) async fn find(&self, owner: &str, id: Uuid) -> Result<Option<(Draft, Option<String>)>> {
        let (drafts, owner) = (self.clone(), owner.to_owned());
        apart(STORE_TIME_MAX, async move || {
            let mut tx = drafts.store.begin_read().await?;
            let since = tx.now().await?.micros() - KEPT_MICROS;
            let sql = "SELECT form, file, outcome FROM drafts WHERE id = $1 AND owner = $2 AND kept_at >= $3";
            Ok(tx.fetch_optional(sql, &values![id, owner.as_str(), since]).await?.and_then(|row| drafts.restore(&row)))
        })
        .await
    }

    /// One that another version of the program has kept otherwise has lapsed.
    fn restore(&self, row: &Row) -> Option<(Draft, Option<String>)> {
        let StoredForm { fields, file_name, notice } = serde_json::from_slice(row.get(0).ok()?).ok()?;
        let file =
            file_name.zip(row.get::<Option<Vec<u8>>>(1).ok()?).map(|(name, bytes)| File { name, bytes: bytes.into() });
        let catalogs = [self.catalogs, &[&crate::WORDS, &kernel_http::WORDS, &kernel_sheets::WORDS]].concat();
        let notice = notice.map(|(status, english, stored)| Notice {
            status: StatusCode::from_u16(status).unwrap_or_default(),
            words: Phrase::restore(&english, Some(&stored), &catalogs),
        });
        Some((Draft { input: Input { fields, file }, notice }, row.get(2).ok()?))
    }

    /// Asks to be the one request that carries the draft out.
    pub(crate) async fn claim(&self, id: Uuid) -> Result<Claim> {
        write(&self.store, async move |tx, now| {
            let take =
                "UPDATE drafts SET taken_at = $2 WHERE id = $1 AND outcome IS NULL AND coalesce(taken_at, 0) < $3";
            if tx.execute(take, &values![id, now, now - TAKEN_MICROS_MAX]).await? > 0 {
                return Ok(Claim::Granted);
            }
            let row = tx.fetch_optional("SELECT outcome FROM drafts WHERE id = $1", &values![id]).await?;
            row.map_or(Ok(Claim::Granted), |row| Ok(row.get::<Option<String>>(0)?.map_or(Claim::Busy, Claim::Done)))
        })
        .await
    }

    /// With no outcome, the draft can be tried again. With one, what was typed and uploaded is no longer needed.
    pub(crate) async fn release(&self, id: Uuid, outcome: Option<String>) -> Result<()> {
        write(&self.store, async move |tx, _| {
            tx.execute("UPDATE drafts SET taken_at = NULL WHERE id = $1", &values![id]).await?;
            let Some(outcome) = outcome else { return Ok(()) };
            let finish = "UPDATE drafts SET outcome = $2, form = $3, file = NULL WHERE id = $1 AND outcome IS NULL";
            tx.execute(finish, &values![id, outcome.as_str(), &br#"{"fields": {}}"#[..]]).await.map(drop)
        })
        .await
    }
}
