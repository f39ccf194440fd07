//! Reports as HTML tables, a page of each at a time, whose ids lead on to what they stand for.

use kernel_pages::{guids, short, unbroken, with};
use kernel_sheets::{
    Cell, Lang, Result, Words,
    report::{Row, Section, Sink},
};
use uuid::Uuid;

use super::request::ConsoleRequest;

pub const PAGE_ROWS: usize = 100;
/// Their newest rows come last, so they open there.
const OPENING_AT_THE_END: [&str; 2] = ["fact", "action"];
/// In a table of more columns than this, the remarks go on a line of their own under their row.
const COLUMNS_MAX: usize = 8;
const REMARKS: [&str; 7] = ["reason", "purpose", "document", "counterparty", "note", "approver", "booked_on"];
/// People have typed these, so nothing in them is reworded.
const TYPED: [&str; 9] =
    ["name", "inn", "number", "document", "reason", "dismissed_for", "counterparty", "hash", "origin"];

#[derive(Default)]
pub struct Tables {
    lang: Lang,
    /// The page that is asked for, from 1, by the section's key.
    asked: Vec<(String, usize)>,
    pub all: Vec<Table>,
}

pub struct Table {
    pub section: Section,
    rows: Vec<Laid>,
    pub count: usize,
    /// From 0.
    page: usize,
    follows_the_end: bool,
}

struct Laid {
    cells: Vec<Cell>,
    is_total: bool,
    account: Option<String>,
}

pub struct ShownRow {
    pub cells: Vec<Shown>,
    pub remarks: Vec<Shown>,
    pub is_total: bool,
}

pub struct Shown {
    pub heading: String,
    pub text: String,
    pub class: &'static str,
    pub link: Option<String>,
    /// All of a shortened id.
    pub whole: Option<Uuid>,
}

impl Tables {
    pub fn new(f: &ConsoleRequest) -> Self {
        let page =
            |(name, number): (&String, &String)| Some((name.strip_prefix("page-")?.into(), number.parse().ok()?));
        Self { lang: f.lang, asked: f.input.fields.iter().filter_map(page).collect(), all: Vec::new() }
    }

    /// From 0.
    pub fn asked_page(&self, key: &str) -> Option<usize> {
        self.asked.iter().find(|(name, _)| name == key).map(|(_, page)| page.clamp(&1, &1_000_000) - 1)
    }

    /// Counts rows of the last table that are on other pages.
    pub fn skip(&mut self, rows: usize) {
        self.all.last_mut().into_iter().for_each(|table| table.count += rows);
    }

    pub fn ids(&self) -> Vec<Uuid> {
        let cells = self.all.iter().flat_map(|table| &table.rows).flat_map(|row| &row.cells);
        cells.flat_map(|cell| guids(&cell.shown(self.lang)).map(|(_, id)| id).collect::<Vec<_>>()).collect()
    }
}

impl Sink for Tables {
    fn begin(&mut self, section: Section) -> Result<()> {
        let asked = self.asked_page(section.key);
        let follows_the_end = asked.is_none() && OPENING_AT_THE_END.contains(&section.key);
        self.all.push(Table { section, rows: Vec::new(), count: 0, page: asked.unwrap_or(0), follows_the_end });
        Ok(())
    }

    fn row(&mut self, row: &dyn Row) -> Result<()> {
        let Some(table) = self.all.last_mut() else { return Ok(()) };
        if row.section().key == table.section.key {
            let page = table.count / PAGE_ROWS;
            table.count += 1;
            if table.follows_the_end && page > table.page {
                (table.page, table.rows) = (page, Vec::new());
            }
            if page != table.page {
                return Ok(());
            }
        }
        let (cells, is_total) = table.section.lay_out(row, self.lang);
        table.rows.push(Laid { cells, is_total, account: row.json()["accountId"].as_str().map(Into::into) });
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Table {
    /// Its rows without the columns that are empty throughout.
    pub fn rows(&self, f: &ConsoleRequest) -> Vec<ShownRow> {
        let is_filled = |at: &usize| self.rows.iter().any(|row| row.cells[*at] != Cell::Empty);
        let columns: Vec<_> = self.section.shown().enumerate().filter(|(at, _)| is_filled(at)).collect();
        let has_labels = columns.iter().any(|(_, (name, _))| ["name", "number"].contains(name));
        let (under, beside): (Vec<_>, Vec<_>) =
            columns.iter().partition(|(_, (name, _))| columns.len() > COLUMNS_MAX && REMARKS.contains(name));
        let shown = |row: &Laid| {
            let [cells, mut remarks] = [&beside, &under].map(|columns: &Vec<&(usize, &(&str, Words))>| {
                let cell = |(at, (name, heading)): &&(usize, &(&str, Words))| Shown {
                    heading: f.lang.say(*heading).replace(" ₽", "\u{a0}₽"),
                    ..Self::show(f, name, &row.cells[*at], row.account.as_deref(), has_labels)
                };
                columns.iter().map(cell).collect::<Vec<_>>()
            });
            remarks.retain(|remark| !remark.text.is_empty() && cells.iter().all(|cell| cell.text != remark.text));
            ShownRow { cells, remarks, is_total: row.is_total }
        };
        self.rows.iter().map(shown).collect()
    }

    /// Each column's heading, and whether it is of numbers.
    pub fn headings(rows: &[ShownRow]) -> Vec<(&str, bool)> {
        let first = rows.first().into_iter().flat_map(|row| &row.cells).enumerate();
        first
            .map(|(at, cell)| (cell.heading.as_str(), rows.iter().any(|row| row.cells[at].class == "number")))
            .collect()
    }

    fn show(f: &ConsoleRequest, column: &str, cell: &Cell, account: Option<&str>, has_labels: bool) -> Shown {
        let text = cell.shown(f.lang);
        let (whole, account) = (Uuid::try_parse(&text).ok(), account.map(|id| format!("/console/accounts/{id}")));
        let to = |page: &str, id: &dyn ToString| Some(format!("/console/{page}{}", id.to_string()));
        let (class, text, link) = match (column, cell, whole) {
            (_, Cell::Empty, _) => ("", text, None),
            ("position" | "reversed_at", Cell::Count(at @ 1..), _) => ("time", format!("№ {at}"), to("facts/", at)),
            ("id" | "letter_id", Cell::Count(id), _) => ("time", format!("№ {id}"), to("letters/", id)),
            (_, Cell::Count(_) | Cell::Money(_), _) => ("number", unbroken(&text), None),
            (_, Cell::Time(_) | Cell::Day(_), _) => ("date", text, None),
            ("request_id", _, Some(id)) => ("id", short(id), to("approvals/", &id)),
            ("id", _, Some(id)) if f.path() == "/console/directory" => ("id", short(id), to("directory?id=", &id)),
            ("actor" | "approver" | "dismissed_by", ..) => ("prose", f.person(&text), None),
            ("act", ..) => ("", text, account.map(|it| f.in_period(&(it + "/act")))),
            (.., Some(id)) if !TYPED.contains(&column) => {
                let text = if has_labels { short(id) } else { f.id(&id) };
                let link =
                    account.filter(|_| column == "holder_id").map(|it| f.in_period(&it)).or(to("search?q=", &id));
                (if text == short(id) { "id" } else { "prose" }, text, link)
            }
            ("account" | "account_kind" | "name", ..) if account.is_some() => (
                "prose",
                if column == "name" { text } else { f.plain(f.name(&text)) },
                account.map(|it| f.in_period(&it)),
            ),
            ("hash", ..) => ("id", format!("{text:.16}…"), None),
            ("number" | "inn", ..) => ("time", text, None),
            (_, Cell::Text(_), _) if TYPED.contains(&column) || column == "purpose" => ("prose", text, None),
            _ => ("prose", f.plain(f.name(&text)), None),
        };
        Shown { heading: String::new(), text, class, link, whole }
    }

    pub fn pages(&self) -> usize {
        self.count.div_ceil(PAGE_ROWS)
    }

    /// From 1.
    pub fn number(&self) -> usize {
        self.page + 1
    }

    /// The first, previous, next and last page, where each is another.
    pub fn other_pages(&self, f: &ConsoleRequest) -> Vec<(&'static str, String)> {
        let (now, last, key) = (self.number(), self.pages(), self.section.key);
        let pages = [
            (f.t("First", "В начало"), 1, now > 2),
            (f.t("Previous", "Назад"), (now - 1).min(last), now > 1),
            (f.t("Next", "Дальше"), now + 1, now < last),
            (f.t("Last", "В конец"), last, now + 1 < last),
        ];
        let link = |(name, page, _)| (name, format!("{}#{key}", f.here_with(&format!("page-{key}"), page)));
        pages.into_iter().filter(|(.., exists)| *exists).map(link).collect()
    }

    pub fn download(&self, f: &ConsoleRequest, format: &str) -> String {
        with(&f.here_with("format", format), "table", self.section.key)
    }
}
