//! A page of tables, or with `format` in its address the same tables as a file.

use axum::response::Response;
use kernel_pages::{Button, Card, Page};
use kernel_sheets::report::{Row, Section, Sink};
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, Words, words};
use wallet_audit::trial_balance::Basis;
use wallet_posting::Export;

use super::{request::ConsoleRequest, table::Tables};
use crate::{
    error::{Error, Result},
    export::Format,
};

/// Whether making it reads all of the journal or the directory, and so takes a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Light,
    Heavy,
}

/// What writes a report, and finds out what else its page needs.
pub trait Writing<T>: AsyncFnOnce(&ConsoleRequest, &mut ReadTx, &mut dyn Sink) -> Result<T> + Send + 'static {}

impl<T, F: AsyncFnOnce(&ConsoleRequest, &mut ReadTx, &mut dyn Sink) -> Result<T> + Send + 'static> Writing<T> for F {}

impl ConsoleRequest {
    pub fn is_download(&self) -> bool {
        self.input.has("format")
    }

    /// `what` stands in the log of exports. If `write` refuses the input, the page says why and keeps its form.
    pub async fn report<T: Send + 'static>(
        mut self,
        (what, work): (Words, Work),
        write: impl Writing<T>,
        page: impl FnOnce(&Self, Vec<Card>, Option<T>) -> Page,
    ) -> Result<Response> {
        if self.is_download() {
            return self.download(what.into(), write).await;
        }
        let make = async move |r: &Self, tx: &mut ReadTx, tables: &mut Tables| write(r, tx, tables).await;
        let (cards, made) = self.tables(work, make).await;
        let page = page(&self, cards, made);
        self.draw(page).await
    }

    pub async fn tables<T: Send + 'static>(
        &mut self,
        work: Work,
        write: impl AsyncFnOnce(&Self, &mut ReadTx, &mut Tables) -> Result<T> + Send + 'static,
    ) -> (Vec<Card>, Option<T>) {
        let (r, mut tables) = (self.clone(), Tables::new(self));
        let make = async move |tx: &mut ReadTx| {
            write(&r, tx, &mut tables).await.map(|made| (tables.with_downloads(), Some(made)))
        };
        let made = if work == Work::Heavy { self.app.read_heavy(make).await } else { self.app.read(make).await };
        made.map_err(|Error(problem)| self.notice = Some(problem.into())).unwrap_or_default()
    }

    /// The page of a report: its tables, or else a word that it has none.
    pub fn listing(&self, page: Page, cards: Vec<Card>) -> Page {
        let link = |(name, format)| Button::link(name, self.here_with("format", format));
        let downloads = [(words!("download-xlsx"), "xlsx"), (words!("download-csv"), "csv")];
        let page = downloads.into_iter().filter(|_| cards.len() > 1).map(link).fold(page, Page::link);
        let nothing = Card::new("nothing").table(kernel_pages::Table::default());
        page.card((cards.is_empty() && self.notice.is_none()).then_some(nothing)).cards(cards)
    }

    pub async fn download<T>(self, what: Phrase, write: impl Writing<T>) -> Result<Response> {
        let format = if self.value("format") == "csv" { Format::Csv } else { Format::Xlsx };
        let make = async move |r: &Self, tx: &mut ReadTx, file: &mut Vec<u8>| {
            let mut sink = OneTable { sink: format.sink(file, r.lang)?, only: r.input.text("table"), is_wanted: false };
            write(r, tx, &mut sink).await?;
            Ok(sink.sink.finish()?)
        };
        self.file(what, format, make).await
    }

    /// It is named in the reader's language.
    pub async fn file(
        mut self,
        what: Phrase,
        format: Format,
        make: impl AsyncFnOnce(&Self, &mut ReadTx, &mut Vec<u8>) -> Result<()> + Send + 'static,
    ) -> Result<Response> {
        let period = Some(self.period()?).filter(|period| period.days() != (None, None));
        let what = period.map_or(what.clone(), |period| period.title(what));
        self.learn(Cell::from(&what).ids()).await?;
        let name = kernel_pages::attachment(&self.show(&what), format.extension());
        let (app, export) = (self.app.clone(), Export::new(self.user(), what)?);
        app.export(export, (format, name), async move |tx, file| make(&self, tx, file).await).await
    }
}

/// Passes on one section, or all. What a report is of, and for which days, always goes with it.
struct OneTable<'a> {
    sink: Box<dyn Sink + 'a>,
    only: Option<String>,
    is_wanted: bool,
}

impl Sink for OneTable<'_> {
    fn begin(&mut self, section: Section) -> kernel_sheets::Result<()> {
        self.is_wanted = self.only.as_ref().is_none_or(|key| key == section.key || section.key == Basis::SECTION.key);
        if self.is_wanted { self.sink.begin(section) } else { Ok(()) }
    }

    fn row(&mut self, row: &dyn Row) -> kernel_sheets::Result<()> {
        if self.is_wanted { self.sink.row(row) } else { Ok(()) }
    }

    fn finish(&mut self) -> kernel_sheets::Result<()> {
        Ok(())
    }
}
