//! Forms that bring a file.

use axum::{
    extract::{DefaultBodyLimit, FromRequest, Multipart, Request, multipart::MultipartError},
    http::StatusCode,
};
use kernel_http::{
    Uploads,
    problem::{Problem, Result},
};
use kernel_sheets::sheet;
use kernel_values::{Phrase, phrase, words};

use crate::{
    Field,
    input::{File, Input},
    request::PageRequest,
};

/// Room for a tick on each of the most deals that a receipt may have.
const FIELDS_MAX: usize = 20_000;

pub async fn read(r: &mut PageRequest, mut request: Request) -> Result<()> {
    let Some(uploads) = r.site.uploads.clone() else { return Ok(()) };
    // Nobody else's bytes are taken in.
    let Some(Ok(())) = r.caller.as_ref().map(&r.site.admit) else { return Ok(()) };
    DefaultBodyLimit::max(Uploads::BYTES_MAX).apply(&mut request);
    let form = Multipart::from_request(request, &()).await;
    let form = form.map_err(|refusal| Problem::unreadable(refusal.status(), refusal.body_text()))?;
    uploads.receive(receive(form, &mut r.input)).await?.0.map_err(unreadable)?;
    if r.input.fields.len() >= FIELDS_MAX {
        r.input.fields.clear();
        return Err(Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            phrase!("form-has-too-many-fields", most = FIELDS_MAX),
        ));
    }
    // A browser cannot fill a file in again, so the last one stays until another is chosen.
    if let Some(draft) = r.value("fileOf").parse().ok().filter(|_| r.input.file.is_none()) {
        r.input.file = r.site.drafts.find(r.user(), draft).await?.and_then(|(kept, _)| kept.input.file);
    }
    Ok(())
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
        StatusCode::PAYLOAD_TOO_LARGE => Problem::new(error.status(), words!("file-is-larger-than-16")),
        StatusCode::BAD_REQUEST => Problem::bad_request(words!("file-stopped-arriving")),
        _ => Problem::new(StatusCode::REQUEST_TIMEOUT, words!("file-stopped-arriving")),
    }
}

impl Field {
    /// How a table's file is to be read.
    pub fn of_table() -> [Self; 2] {
        let encodings = ["UTF-8", "windows-1251", "IBM866"].map(|name| (name.into(), name.into()));
        let encoding = Self::choice("encoding", Some(""), encodings).or(words!("as-usual"));
        [Self::empty("sheet").called(words!("sheet")), encoding.called(words!("encoding"))]
    }
}

impl PageRequest {
    /// The file, with what [`Field::of_table`] says of it.
    pub fn table(&self) -> Result<(File, sheet::Options), Phrase> {
        let encoding = self.optional("encoding", sheet::encoding)?;
        let file = self.input.file.clone().ok_or(phrase!("choose-file"))?;
        Ok((file, sheet::Options { encoding, sheet: self.input.text("sheet") }))
    }
}
