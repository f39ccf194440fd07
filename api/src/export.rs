//! Reports as files to download.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use kernel_sheets::report::{Csv, Row, Section, Sink, Xlsx};
use kernel_store::ReadTx;
use kernel_values::{Lang, Phrase, phrase};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use wallet_audit::{
    Period,
    statement::{Scope, Statement},
};
use wallet_domain::Day;
use wallet_posting::Export;

use crate::{app::App, error::Result, extract::typed};

/// A download is made in memory. The command line has no such limits.
const ROWS_MAX: usize = 100_000;
const DAYS_MAX: i64 = 366;

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct ExportQuery {
    #[param(inline, required = false)]
    format: Format,
    /// `en` or `ru`.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "ru")]
    lang: Option<Lang>,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Xlsx,
    Csv,
}

impl Format {
    pub fn sink<'a>(self, file: &'a mut Vec<u8>, lang: Lang) -> Result<Box<dyn Sink + 'a>> {
        let sink: Box<dyn Sink> = match self {
            Self::Xlsx => Box::new(Xlsx::new(file, lang)),
            Self::Csv => Box::new(Csv::new(file, lang).map_err(Problem::internal)?),
        };
        Ok(Box::new(Limited { sink, rows: 0 }))
    }

    pub fn extension(self) -> &'static str {
        if matches!(self, Self::Xlsx) { "xlsx" } else { "csv" }
    }

    fn media_type(self) -> &'static str {
        match self {
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::Csv => "text/csv; charset=utf-8",
        }
    }
}

impl App {
    /// Makes a file, and puts that on record. `disposition` names it.
    pub async fn export(
        &self,
        export: Export,
        (format, disposition): (Format, String),
        make: impl AsyncFnOnce(&mut ReadTx, &mut Vec<u8>) -> Result<()> + Send + 'static,
    ) -> Result<Response> {
        let mut file = Vec::new();
        let file = self.read_heavy(async move |tx| make(tx, &mut file).await.map(|()| file)).await?;
        self.record(export).await?;
        Ok(([(header::CONTENT_TYPE, format.media_type()), (header::CONTENT_DISPOSITION, &disposition)], file)
            .into_response())
    }
}

impl ExportQuery {
    /// `what` starts the file's name, and stands in the log of exports.
    pub async fn download(
        self,
        app: &App,
        caller: &Caller,
        what: (Phrase, Period),
        report: impl AsyncFnOnce(&mut ReadTx, &mut dyn Sink) -> Result<()> + Send + 'static,
    ) -> Result<Response> {
        let lang = self.lang.unwrap_or_default();
        let make =
            async move |tx: &mut ReadTx, _, file: &mut Vec<u8>| report(tx, &mut *self.format.sink(file, lang)?).await;
        self.download_file(app, caller, what, make).await
    }

    /// `make` is given the period's first and last day.
    pub async fn download_file(
        self,
        app: &App,
        caller: &Caller,
        (what, period): (Phrase, Period),
        make: impl AsyncFnOnce(&mut ReadTx, (Day, Day), &mut Vec<u8>) -> Result<()> + Send + 'static,
    ) -> Result<Response> {
        let (from, to) = period.days();
        let days = from.zip(to).filter(|(from, to)| to.days_since(*from) < DAYS_MAX);
        let (from, to) = days.ok_or(phrase!("export-needs-period"))?;
        let name = format!(
            "attachment; filename=\"{}_{from}_{to}.{}\"",
            what.to_string().replace([' ', ':'], "-"),
            self.format.extension()
        );
        let export = Export::new(&caller.subject, period.title(what))?;
        app.export(export, (self.format, name), async move |tx, file| make(tx, (from, to), file).await).await
    }
}

/// A holder's own statement has no reasons: those are for the platform's eyes.
pub async fn write_statement(tx: &mut ReadTx, scope: Scope, shows_reasons: bool, sink: &mut dyn Sink) -> Result<()> {
    let mut statement = Statement::open(tx, scope, None, ROWS_MAX as i64 + 1).await?;
    check_rows(statement.entries_left())?;
    statement.shows_reasons = shows_reasons;
    Ok(statement.write(tx, scope, sink).await?)
}

pub fn check_rows(rows: usize) -> kernel_sheets::Result<()> {
    let advice = || phrase!("export-is-too-long", most = ROWS_MAX);
    if rows > ROWS_MAX { Err(kernel_sheets::Error::Input(advice())) } else { Ok(()) }
}

struct Limited<'a> {
    sink: Box<dyn Sink + 'a>,
    rows: usize,
}

impl Sink for Limited<'_> {
    fn begin(&mut self, section: Section) -> kernel_sheets::Result<()> {
        self.sink.begin(section)
    }

    fn row(&mut self, row: &dyn Row) -> kernel_sheets::Result<()> {
        self.rows += 1;
        check_rows(self.rows)?;
        self.sink.row(row)
    }

    fn finish(&mut self) -> kernel_sheets::Result<()> {
        self.sink.finish()
    }
}
