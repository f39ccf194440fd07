//! Where a report goes: a table, JSON lines, or a file.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use kernel_sheets::report::{Csv, Row, Section, Sink, Xlsx};
use kernel_values::{Lang, Phrase};
use wallet_audit::{KnownAt, Period};
use wallet_domain::Day;

use crate::{
    context::Context,
    options::ActorOption,
    output::{Output, note},
    saved_file::SavedFile,
    table::Table,
};

#[derive(Args)]
pub struct PeriodOptions {
    /// The first day in Moscow, such as 2026-03-01 or 01.03.2026 [default: the start]
    #[arg(long, value_name = "DAY")]
    from: Option<Day>,
    /// The last day [default: the end]
    #[arg(long, value_name = "DAY")]
    to: Option<Day>,
}

impl PeriodOptions {
    pub fn period(&self) -> Result<Period> {
        Ok(Period::new(self.from, self.to)?)
    }
}

#[derive(Args, Default)]
pub struct KnownAtOption {
    /// Count facts recorded before this time or by the end of this day, or up to this position
    #[arg(long, value_name = "TIME|POSITION")]
    pub known_at: Option<KnownAt>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportOptions {
    /// Write to this .xlsx or .csv file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// The headings' language, en or ru. In Russian, CSV is written as Russian Excel reads it
    #[arg(long, env = "WALLET_LANG", default_value = "en")]
    pub lang: Lang,
    #[command(flatten)]
    actor: ActorOption,
}

impl ReportOptions {
    /// `what` names the report in the log of exports.
    pub async fn write<T>(
        &self,
        context: &mut Context,
        what: impl Into<Phrase>,
        report: impl AsyncFnOnce(&mut dyn Sink) -> wallet_audit::Result<T>,
    ) -> Result<T> {
        let Some(path) = &self.out else {
            return Ok(report(&mut Screen { out: &mut context.out, lang: self.lang, table: None }).await?);
        };
        let (export, mut file) = (self.actor.exporting(what)?, SavedFile::create(path)?);
        let result = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("xlsx") => report(&mut Xlsx::new(file.writer(), self.lang)).await?,
            Some("csv") => report(&mut Csv::new(file.writer(), self.lang)?).await?,
            _ => bail!("--out takes a name that ends in .xlsx or .csv"),
        };
        context.record_export(&export).await?;
        file.keep()?;
        note(format_args!("Wrote {}.", path.display()));
        Ok(result)
    }
}

struct Screen<'a> {
    out: &'a mut Output,
    lang: Lang,
    table: Option<(Section, Table)>,
}

impl Sink for Screen<'_> {
    fn begin(&mut self, section: Section) -> kernel_sheets::Result<()> {
        if self.out.json {
            return Ok(());
        }
        if self.table.is_some() {
            self.finish()?;
            self.out.line("")?;
        }
        self.out.line(self.lang.say(section.title))?;
        let headings: Vec<_> = section.shown().map(|(_, heading)| self.lang.say(*heading)).collect();
        self.table = Some((section, Table::new(&headings).in_language(self.lang)));
        Ok(())
    }

    fn row(&mut self, row: &dyn Row) -> kernel_sheets::Result<()> {
        if let Some((section, table)) = &mut self.table {
            return Ok(table.row(self.out, section.lay_out(row).0)?);
        }
        let mut json = row.json();
        json["row"] = row.section().key.into();
        Ok(self.out.json_line(&json)?)
    }

    fn finish(&mut self) -> kernel_sheets::Result<()> {
        Ok(self.table.take().map_or(Ok(()), |(_, table)| table.finish(self.out, ""))?)
    }
}
