//! Forms that have been sent, and what came of them, kept for a while under an id in the page's address.
//!
//! So Back, a reload or another language shows the same page again, a file included, and no amount is in an address.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    extract::{FromRequest, Multipart, Request, multipart::MultipartError},
    http::StatusCode,
    response::Response,
};
use kernel_http::problem::Problem;
use tokio::time::timeout;
use uuid::Uuid;

use super::{
    frame::{Frame, Notice},
    input::{File, Input},
};
use crate::{app::UPLOAD_TIME_MAX, error::Result};

const KEPT_FOR: Duration = Duration::from_hours(8);
const KEPT_BYTES_MAX: usize = 64 << 20;
/// What a draft counts for besides its texts, which also limits how many there are.
const OVERHEAD_BYTES: usize = 16 << 10;
const FIELDS_MAX: usize = 200;

#[derive(Clone, Default)]
pub struct Draft {
    pub input: Input,
    pub notice: Option<Notice>,
}

struct Kept {
    id: Uuid,
    owner: String,
    since: Instant,
    bytes: usize,
    draft: Draft,
}

/// Oldest first.
#[derive(Default)]
pub struct Drafts(Mutex<VecDeque<Kept>>);

impl Drafts {
    pub(super) fn keep(&self, owner: &str, draft: Draft) -> Uuid {
        let texts: usize = draft.input.fields.iter().map(|(name, text)| name.len() + text.len()).sum();
        let bytes = OVERHEAD_BYTES + texts + draft.input.file.as_ref().map_or(0, |file| file.bytes.len());
        let (id, mut all) = (Uuid::new_v4(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.push_back(Kept { id, owner: owner.into(), since: Instant::now(), bytes, draft });
        let mut total: usize = all.iter().map(|kept| kept.bytes).sum();
        while let Some(old) = all.pop_front_if(|old| total > KEPT_BYTES_MAX || old.since.elapsed() > KEPT_FOR) {
            total -= old.bytes;
        }
        id
    }

    pub(super) fn find(&self, owner: &str, id: Uuid) -> Option<Draft> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = all.iter().find(|kept| kept.id == id && kept.owner == owner && kept.since.elapsed() < KEPT_FOR);
        kept.map(|kept| kept.draft.clone())
    }
}

/// Keeps a form, and goes on to the page that its field `next` names.
pub async fn submit(mut f: Frame, request: Request) -> Result<Response> {
    if let Ok(form) = Multipart::from_request(request, &()).await {
        let _turn = f.app.upload_turn().await?;
        let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the file took more than a minute to arrive");
        timeout(UPLOAD_TIME_MAX, receive(form, &mut f.input)).await.map_err(too_slow)?.map_err(unreadable)?;
    }
    let kept = f.input.guid("fileOf", "id")?.and_then(|id| f.app.drafts.find(f.user(), id)?.input.file);
    let sample = f.app.demo.as_ref().filter(|_| f.input.has("sample"));
    let sample = sample.map(|demo| File { name: "kl_to_1c.txt".into(), bytes: demo.bank_statement.clone() });
    f.input.file = sample.or(f.input.file.take()).or(kept);
    let next = f.input.text("next").unwrap_or(f.path().into());
    Ok(f.go_on(&next, Draft { input: f.input.clone(), notice: None }))
}

async fn receive(mut form: Multipart, input: &mut Input) -> Result<(), MultipartError> {
    while let Some(field) = form.next_field().await?.filter(|_| input.fields.len() < FIELDS_MAX) {
        let (name, file_name) = (field.name().unwrap_or_default().to_owned(), field.file_name().map(String::from));
        let bytes = field.bytes().await?;
        match file_name.unwrap_or_default() {
            _ if name != "file" => input.set(&name, String::from_utf8_lossy(&bytes)),
            name => input.file = (!name.is_empty() || !bytes.is_empty()).then_some(File { name, bytes }),
        }
    }
    Ok(())
}

fn unreadable(error: MultipartError) -> Problem {
    match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Problem::new(error.status(), "the file is larger than 16 MiB"),
        StatusCode::BAD_REQUEST => Problem::bad_request("the file stopped arriving"),
        _ => Problem::new(StatusCode::REQUEST_TIMEOUT, "the file stopped arriving"),
    }
}
