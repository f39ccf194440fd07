use askama::Template;
use axum::{Extension, extract::State, response::Response};
use wallet_audit::verification::Verified;
use wallet_domain::{AccountKind, letter};
use wallet_posting::{
    letters::{self, Group, LetterFilter},
    status::Status,
};
use wallet_projections::{KindTotal, last_months, totals_by_kind};

use super::{
    chart::{self, Chart},
    frame::{Frame, render},
};
use crate::{app::App, error::Result, extract::Auditor, routes::journal, views::StatusView};

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview {
    f: Frame,
    owed: Vec<KindTotal>,
    chart: Option<Chart>,
    status: Status,
    counts: StatusView,
    issues: Vec<Group>,
    verification: Option<Verified>,
}

impl Overview {
    /// `None` if no worker has ever reported.
    fn lag(&self) -> Option<i64> {
        self.status.partitions.values().filter_map(|reading| reading.lag()).reduce(|sum, lag| sum + lag)
    }

    fn stopped(&self) -> usize {
        self.status.partitions.values().filter(|reading| reading.fault.is_some()).count()
    }
}

pub async fn show(_: Auditor, Extension(f): Extension<Frame>, State(app): State<App>) -> Result<Response> {
    page(f, &app, None).await
}

pub async fn verify(_: Auditor, Extension(f): Extension<Frame>, State(app): State<App>) -> Result<Response> {
    let verification = journal::verify(&app).await?;
    page(f, &app, Some(verification)).await
}

async fn page(f: Frame, app: &App, verification: Option<Verified>) -> Result<Response> {
    app.read(async move |tx| {
        let mut owed = totals_by_kind(tx).await?;
        owed.retain(|total| total.kind != AccountKind::PlatformSettlement);
        let chart = Chart::of(&last_months(tx, chart::MONTHS).await?, f.lang);
        let filter = LetterFilter { state: Some(letter::State::Open), issues_only: true, ..LetterFilter::default() };
        let (issues, status) = (letters::summary(tx, filter).await?, Status::read(tx).await?);
        render(Overview { f, owed, chart, counts: (&status).into(), status, issues, verification })
    })
    .await
}
