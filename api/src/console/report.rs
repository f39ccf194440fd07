//! A page of tables, or with `format` in its address the same tables as a file.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_pages::encoded;
use kernel_sheets::report::{Row, Section, Sink};
use kernel_store::ReadTx;
use wallet_audit::in_russian;
use wallet_domain::ActionKind;

use super::{
    request::{self, ConsoleRequest, render},
    table::Tables,
};
use crate::{
    Permission,
    error::{Error, Result},
    export::Format,
    extract::by,
};

/// Whether making it reads all of the journal or the directory, and so takes a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Light,
    Heavy,
}

impl ConsoleRequest {
    pub fn is_download(&self) -> bool {
        self.input.has("format")
    }

    /// `what` stands in the log of exports. If `write` refuses the input, the page says why and keeps its form.
    pub async fn report<T: Send + 'static, P: Template>(
        mut self,
        (what, work): (&str, Work),
        write: impl AsyncFnOnce(&mut ReadTx, &mut dyn Sink) -> Result<T> + Send + 'static,
        page: impl FnOnce(Self, Tables, Option<T>) -> P,
    ) -> Result<Response> {
        if self.is_download() {
            return self.download(what, write).await;
        }
        let mut tables = Tables::new(&self);
        let make = async move |tx: &mut ReadTx| write(tx, &mut tables).await.map(|made| (tables, made));
        let made = if work == Work::Heavy { self.app.read_heavy(make).await } else { self.app.read(make).await };
        let (tables, made) = self.keeping_the_form(made).unzip();
        let tables: Tables = tables.unwrap_or_default();
        self.learn(tables.ids()).await?;
        Ok(render(self.status(), page(self, tables, made)))
    }

    pub fn keeping_the_form<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|Error(problem)| self.notice = Some(self.notice_of(&problem))).ok()
    }

    pub async fn download<T>(
        &self,
        what: &str,
        write: impl AsyncFnOnce(&mut ReadTx, &mut dyn Sink) -> Result<T> + Send + 'static,
    ) -> Result<Response> {
        let (lang, only) = (self.lang, self.input.text("table"));
        let format = if self.value("format") == "csv" { Format::Csv } else { Format::Xlsx };
        let file = self.app.read_heavy(async move |tx| {
            let mut file = Vec::new();
            let mut sink = OneTable { sink: format.sink(&mut file, lang)?, only, is_wanted: false };
            write(tx, &mut sink).await?;
            sink.sink.finish()?;
            drop(sink);
            Ok(file)
        });
        self.file(what, format, file.await?).await
    }

    /// Puts the export on record, and names the file in the reader's language.
    pub async fn file(&self, what: &str, format: Format, file: Vec<u8>) -> Result<Response> {
        let period = Some(request::period(&self.input)?).filter(|period| period.days() != (None, None));
        let what = period.map_or(what.into(), |period| format!("{what} {period}"));
        let by = by(self.require(Permission::Audit)?, &what)?;
        self.app.write(async move |writer| Ok(writer.record_export(ActionKind::Export, &by).await?)).await?;
        let name = self.plain(&self.lang.pick(None, in_russian(&what)).unwrap_or(what));
        let words = name.split(|it: char| !it.is_alphanumeric() && !".-".contains(it)).filter(|word| !word.is_empty());
        let (extension, kind) = format.extension_and_type();
        let name = encoded(format!("{:.150}.{extension}", words.collect::<Vec<_>>().join(" ")));
        let disposition = format!("attachment; filename*=UTF-8''{name}");
        Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &disposition)], file).into_response())
    }
}

/// Passes on one section, or all.
struct OneTable<'a> {
    sink: Box<dyn Sink + 'a>,
    only: Option<String>,
    is_wanted: bool,
}

impl Sink for OneTable<'_> {
    fn begin(&mut self, section: Section) -> kernel_sheets::Result<()> {
        self.is_wanted = self.only.as_ref().is_none_or(|key| key == section.key);
        if self.is_wanted { self.sink.begin(section) } else { Ok(()) }
    }

    fn row(&mut self, row: &dyn Row) -> kernel_sheets::Result<()> {
        if self.is_wanted { self.sink.row(row) } else { Ok(()) }
    }

    fn finish(&mut self) -> kernel_sheets::Result<()> {
        Ok(())
    }
}
