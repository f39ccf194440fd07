//! An export's address. It needs no token, so it is signed, names whom it was given to, and soon expires.

use axum::{
    http::{Method, header},
    response::{IntoResponse, Response},
};
use hmac::{Hmac, KeyInit, Mac};
use kernel_http::problem::Problem;
use kernel_values::{Cell, Lang, phrase};
use rewards_domain::{
    export::{Export, Language},
    term,
};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::{
    document::{ROOT, Route},
    error::Result,
    routing::{Call, Routes},
    selection::query,
};

const LASTS_SECONDS: i64 = 3_600;
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

#[derive(Serialize, ToSchema)]
#[schema(as = ExportJob)]
pub struct ExportView {
    #[serde(flatten)]
    export: Export,
    /// While the file is kept. It needs no token, and lasts an hour.
    url: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Grant {
    user: String,
    /// In seconds since 1970.
    until: i64,
    signature: String,
}

fn now() -> i64 {
    kernel_values::now().utc().timestamp()
}

fn signer(call: &Call, id: Uuid, user: &str, until: i64) -> Hmac<Sha256> {
    let signer = Hmac::<Sha256>::new_from_slice(&call.app.signing_key).expect("HMAC takes a key of any length");
    signer.chain_update(format!("{id} {until} {user}"))
}

pub fn view(export: &Export, call: &Call) -> ExportView {
    let (id, user, until) = (export.meta.id, &call.by.actor, now() + LASTS_SECONDS);
    let signature = hex::encode(signer(call, id, user, until).finalize().into_bytes());
    let user = percent_encoding::utf8_percent_encode(user, percent_encoding::NON_ALPHANUMERIC);
    let url = format!("{}{ROOT}/downloads/{id}?user={user}&until={until}&signature={signature}", call.app.public_url);
    ExportView { url: (export.kept_until > Some(kernel_values::now())).then_some(url), export: export.clone() }
}

pub fn add(routes: &mut Routes) {
    let route = Route::new(Method::GET, "downloads/{id}", &[], "Download an export, at its url").query::<Grant>();
    routes.add(route.responding("200", "The workbook", (XLSX, None)), download);
}

async fn download(call: Call) -> Result<Response> {
    let is_signed = |Grant { user, until, signature }: &Grant| {
        hex::decode(signature)
            .is_ok_and(|signature| signer(&call, call.id, user, *until).verify_slice(&signature).is_ok())
    };
    let grant = query(&call.uri)
        .ok()
        .filter(is_signed)
        .ok_or_else(|| Problem::forbidden(phrase!("address-has-been-altered")))?;
    if grant.until < now() {
        return Err(Problem::forbidden(phrase!("address-has-expired")).into());
    }
    Ok(file(call.app.service.download(call.id, &grant.user).await?))
}

pub fn file((Export { report, first_day, last_day, lang, .. }, file): (Export, Vec<u8>)) -> Response {
    if lang == Language::Ru {
        let [first, last] = [first_day, last_day].map(|day| Cell::Day(day).shown(Lang::Ru));
        return workbook(&format!("{} {first}-{last}", term(report).shown(Lang::Ru)), file);
    }
    let name = format!("attachment; filename=\"{report}_{first_day}_{last_day}.xlsx\"");
    ([(header::CONTENT_TYPE, XLSX), (header::CONTENT_DISPOSITION, &name)], file).into_response()
}

pub fn workbook(title: &str, file: Vec<u8>) -> Response {
    let name = kernel_pages::attachment(title, "xlsx");
    ([(header::CONTENT_TYPE, XLSX), (header::CONTENT_DISPOSITION, &name)], file).into_response()
}
