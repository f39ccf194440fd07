use std::io;

use kernel_values::{Cell, Lang};

use crate::output::{Output, printable};

/// Columns are measured on this many rows; after that they only widen, so a long listing streams.
const MEASURED_ROWS: usize = 1_000;

/// Aligned columns for a terminal, with numbers to the right.
pub struct Table {
    headings: Option<Vec<String>>,
    columns: Vec<Column>,
    held: Vec<Vec<String>>,
    lang: Lang,
}

struct Column {
    width: usize,
    is_number: bool,
}

impl Table {
    pub fn new(headings: &[impl AsRef<str>]) -> Self {
        let columns =
            headings.iter().map(|heading| Column { width: heading.as_ref().chars().count(), is_number: false });
        Self {
            headings: Some(headings.iter().map(|heading| heading.as_ref().into()).collect()),
            columns: columns.collect(),
            held: Vec::new(),
            lang: Lang::En,
        }
    }

    pub fn in_language(self, lang: Lang) -> Self {
        Self { lang, ..self }
    }

    pub fn row(&mut self, out: &mut Output, cells: Vec<Cell>) -> io::Result<()> {
        let texts = cells.iter().zip(&mut self.columns).map(|(cell, column)| {
            let text = printable(&cell.shown(self.lang)).into_owned();
            column.width = column.width.max(text.chars().count());
            column.is_number |= cell.is_number();
            text
        });
        self.held.push(texts.collect());
        if self.held.len() == MEASURED_ROWS { self.print(out) } else { Ok(()) }
    }

    /// Says `if_empty` instead of printing headings over nothing.
    pub fn finish(mut self, out: &mut Output, if_empty: &str) -> io::Result<()> {
        match (out.json, self.headings.is_some() && self.held.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => out.line(if_empty),
            (false, false) => self.print(out),
        }
    }

    fn print(&mut self, out: &mut Output) -> io::Result<()> {
        let rule = self.columns.iter().map(|column| "─".repeat(column.width)).collect();
        let top = self.headings.take().map(|headings| [headings, rule]);
        for row in top.into_iter().flatten().chain(self.held.drain(..)) {
            let padded = row.iter().zip(&self.columns).map(|(text, &Column { width, is_number })| {
                let padding = " ".repeat(width - text.chars().count());
                if is_number { padding + text } else { format!("{text}{padding}") }
            });
            out.line(padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
