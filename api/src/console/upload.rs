//! Forms that may bring a file.

use axum::{
    extract::{FromRequest, Multipart, Request, multipart::MultipartError},
    http::StatusCode,
    response::Response,
};
use kernel_http::problem::Problem;
use kernel_pages::{
    Draft,
    input::{File, Input},
};
use tokio::time::timeout;

use super::request::ConsoleRequest;
use crate::{app::UPLOAD_TIME_MAX, error::Result};

const FIELDS_MAX: usize = 200;

/// Keeps a form, and goes on to the page that its field `next` names.
pub async fn submit(mut f: ConsoleRequest, request: Request) -> Result<Response> {
    if let Ok(form) = Multipart::from_request(request, &()).await {
        let _turn = f.app.upload_turn().await?;
        let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the file took more than a minute to arrive");
        timeout(UPLOAD_TIME_MAX, receive(form, &mut f.input)).await.map_err(too_slow)?.map_err(unreadable)?;
    }
    let kept = f.input.guid("fileOf", "id")?.and_then(|id| f.site.drafts.find(f.user(), id)?.input.file);
    let sample = f.app.sample_statement.clone().filter(|_| f.input.has("sample"));
    let sample = sample.map(|bytes| File { name: "kl_to_1c.txt".into(), bytes });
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
