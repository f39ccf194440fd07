//! Reports as HTML tables, whose ids lead on to what they stand for.

use kernel_sheets::{
    Cell, Result,
    report::{Row, Section, Sink},
};
use uuid::Uuid;

use super::frame::Frame;

/// A page shows this many rows of a section, and says how many more there are.
const SHOWN_ROWS_MAX: usize = 500;

pub struct Tables {
    f: Frame,
    pub all: Vec<Table>,
}

pub struct Table {
    section: Section,
    pub title: &'static str,
    pub rows: Vec<(Vec<Shown>, bool)>,
    pub more_rows: usize,
}

pub struct Shown {
    pub text: String,
    pub class: &'static str,
    pub link: Option<String>,
}

impl Tables {
    pub fn new(f: &Frame) -> Self {
        Self { f: f.clone(), all: Vec::new() }
    }
}

impl Table {
    /// Each column that holds anything: its place, its heading, and whether it is of numbers.
    pub fn columns(&self, f: &Frame) -> Vec<(usize, &'static str, bool)> {
        let any = |at: usize, test: fn(&Shown) -> bool| self.rows.iter().any(|(cells, _)| test(&cells[at]));
        let filled = self.section.shown().enumerate().filter(|(at, _)| any(*at, |cell| !cell.text.is_empty()));
        filled.map(|(at, (_, heading))| (at, f.lang.say(*heading), any(at, |cell| cell.class == "number"))).collect()
    }
}

impl Sink for Tables {
    fn begin(&mut self, section: Section) -> Result<()> {
        self.all.push(Table { section, title: self.f.lang.say(section.title), rows: Vec::new(), more_rows: 0 });
        Ok(())
    }

    fn row(&mut self, row: &dyn Row) -> Result<()> {
        let Some(table) = self.all.last_mut() else { return Ok(()) };
        if table.rows.len() >= SHOWN_ROWS_MAX && row.section().key == table.section.key {
            table.more_rows += 1;
            return Ok(());
        }
        let (cells, is_total) = table.section.lay_out(row, self.f.lang);
        let account = row.json()["accountId"].as_str().map(|id| format!("/console/accounts/{id}"));
        let show = |((column, _), cell): (&(&str, _), _)| show(&self.f, column, &cell, account.as_deref());
        table.rows.push((table.section.shown().zip(cells).map(show).collect(), is_total));
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

fn show(f: &Frame, column: &str, cell: &Cell, account: Option<&str>) -> Shown {
    let text = cell.shown(f.lang);
    let (class, link) = match (column, cell) {
        ("position" | "reversed_at", Cell::Count(position @ 1..)) => {
            ("number", Some(format!("/console/facts/{position}")))
        }
        ("id" | "letter_id", Cell::Count(id)) => ("number", Some(format!("/console/letters/{id}"))),
        (_, Cell::Count(_) | Cell::Money(_)) => ("number", None),
        (_, Cell::Time(_) | Cell::Day(_)) => ("time", None),
        ("account" | "account_kind", _) => ("", account.map(Into::into)),
        ("holder_id", Cell::Text(_)) => ("id", account.map(Into::into)),
        ("hash", _) => ("id", None),
        (
            "name" | "document" | "reason" | "actor" | "words" | "origin" | "note" | "dismissed_by" | "dismissed_for",
            _,
        ) => ("prose", None),
        _ if Uuid::try_parse(&text).is_ok() => ("id", Some(format!("/console/search?q={text}"))),
        _ => ("", None),
    };
    let is_identifier = matches!(column, "kind" | "account_kind" | "state" | "code" | "purpose");
    let text = if class == "number" { text.replace(' ', "\u{a0}") } else { text };
    Shown { text: if is_identifier { f.name(&text).into() } else { text }, class, link }
}
