//! Reports as files to download.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use kernel_sheets::{
    Lang,
    report::{Csv, Row, Section, Sink, Xlsx},
};
use kernel_store::ReadTx;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use wallet_audit::Period;
use wallet_domain::{ActionKind, Day};

use crate::{
    app::App,
    error::Result,
    extract::{by, typed},
};

/// A download is made in memory. The command line has no such limits.
pub const ROWS_MAX: usize = 100_000;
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

    pub fn extension_and_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Xlsx => ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
            Self::Csv => ("csv", "text/csv; charset=utf-8"),
        }
    }
}

impl ExportQuery {
    /// `name` starts the file's name, and stands in the log of exports.
    pub async fn download(
        self,
        app: &App,
        caller: &Caller,
        what: (String, Period),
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
        (name, period): (String, Period),
        make: impl AsyncFnOnce(&mut ReadTx, (Day, Day), &mut Vec<u8>) -> Result<()> + Send + 'static,
    ) -> Result<Response> {
        let (from, to) = period.days();
        let days = from.zip(to).filter(|(from, to)| to.days_since(*from) < DAYS_MAX);
        let (from, to) =
            days.ok_or_else(|| Problem::bad_request("an export needs `from` and `to`, at most a year apart"))?;
        let file = app.read_heavy(async move |tx| {
            let mut file = Vec::new();
            make(tx, (from, to), &mut file).await.map(|()| file)
        });
        let file = file.await?;
        let by = by(caller, &format!("{name} {period}"))?;
        app.write(async move |writer| Ok(writer.record_export(ActionKind::Export, &by).await?)).await?;
        let (extension, kind) = self.format.extension_and_type();
        let disposition = format!("attachment; filename=\"{}_{from}_{to}.{extension}\"", name.replace([' ', ':'], "-"));
        Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)], file).into_response())
    }
}

pub fn check_rows(rows: usize) -> kernel_sheets::Result<()> {
    let advice = || format!("it has more than {ROWS_MAX} rows; choose a shorter period, or use the command line");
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
