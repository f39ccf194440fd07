use std::collections::HashMap;

use askama::Template;
use axum::{
    Extension,
    extract::{Multipart, Query, State},
    http::StatusCode,
    response::Response,
};
use kernel_http::problem::Problem;
use kernel_sheets::sheet;
use tokio::time::timeout;
use wallet_audit::{
    Period,
    reconcile::{Headings, Register},
};
use wallet_domain::Day;

use super::{
    frame::{Frame, render},
    table::Tables,
};
use crate::{
    app::{App, UPLOAD_TIME_MAX},
    error::{Error, Result},
    extract::{Auditor, PeriodQuery, parse},
    routes::reports::read_trial_balance,
};

#[derive(Template)]
#[template(path = "trial_balance.html")]
struct TrialBalancePage {
    f: Frame,
    query: PeriodQuery,
    known_at: String,
    tables: Tables,
}

#[derive(Template)]
#[template(path = "reconcile.html")]
struct ReconcilePage {
    f: Frame,
    query: PeriodQuery,
    /// The number of differences, and what was compared.
    outcome: Option<(usize, Register)>,
    tables: Tables,
}

pub async fn trial_balance(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Query(mut query): Query<PeriodQuery>,
    Query(mut typed): Query<HashMap<String, String>>,
) -> Result<Response> {
    let mut tables = Tables::new(&f);
    if query.from.is_none() && query.to.is_none() {
        // The latest month in which anything happened.
        let latest = app.read(async |tx| Ok(wallet_projections::last_months(tx, 1).await?.pop())).await?;
        (query.from, query.to) = latest.and_then(|total| Day::month(total.month)).unzip();
    }
    let tables = app
        .read_heavy(async move |tx| Ok(read_trial_balance(tx, query).await?.write(&mut tables).map(|()| tables)?))
        .await?;
    render(TrialBalancePage { f, query, known_at: typed.remove("knownAt").unwrap_or_default(), tables })
}

pub async fn reconcile_form(_: Auditor, Extension(f): Extension<Frame>) -> Result<Response> {
    render(ReconcilePage { tables: Tables::new(&f), f, query: PeriodQuery::default(), outcome: None })
}

pub async fn reconcile(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    mut form: Multipart,
) -> Result<Response> {
    let unreadable = |error: axum::extract::multipart::MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            Problem::new(error.status(), "the file is larger than 16 MiB; use the command line")
        }
        StatusCode::BAD_REQUEST => Problem::bad_request(error.body_text()),
        _ => Problem::new(StatusCode::REQUEST_TIMEOUT, "the file stopped arriving"),
    };
    let (turn, mut fields) = (app.upload_turn().await?, HashMap::new());
    let receive = async {
        while let Some(field) = form.next_field().await? {
            fields.insert(field.name().unwrap_or_default().to_owned(), field.bytes().await?);
        }
        Ok(())
    };
    let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the file took more than a minute to arrive");
    timeout(UPLOAD_TIME_MAX, receive).await.map_err(too_slow)?.map_err(unreadable)?;
    let text =
        |name| Some(String::from_utf8_lossy(fields.get(name)?).trim().to_owned()).filter(|text| !text.is_empty());
    let day = |name| text(name).map(|text| parse(name, &text)).transpose();
    let query = PeriodQuery { from: day("from")?, to: day("to")?, known_at: None };
    let encoding = text("encoding").and_then(|name| encoding_rs::Encoding::for_label(name.as_bytes()));
    let options = sheet::Options { encoding, sheet: text("sheet") };
    let (headings, period): (_, Period) =
        (Headings { id: text("idColumn"), amount: text("amountColumn") }, query.period()?);
    let file = fields.remove("file").unwrap_or_default();
    app.read_heavy(async move |tx| {
        let _turn = turn;
        let register = Register::read(&file, &options, &headings).map_err(|error| {
            let Error(mut problem) = error.into();
            if problem.detail.contains(" --") {
                problem.detail += " (on the form, under “Other headings, sheet or encoding”)";
            }
            problem
        })?;
        let (result, mut tables) = (register.compare(tx, period, f.lang).await?, Tables::new(&f));
        result.write(&mut tables)?;
        render(ReconcilePage { f, query, outcome: Some((result.differences.len(), register)), tables })
    })
    .await
}
