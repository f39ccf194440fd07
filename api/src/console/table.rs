//! Reports as tables, a page of each at a time, whose ids lead on to what they stand for.

use kernel_pages::{Button, Card, Field, Table, Value, with};
use kernel_sheets::{
    Result,
    report::{Row, Section, Sink},
};
use kernel_values::{Cell, Words, phrase, text::short, words};

use super::{
    bank_line,
    request::ConsoleRequest,
    wording::{fact_link, letter_link, search_link},
};

pub const PAGE_ROWS: usize = 100;
/// Their newest rows come last, so they open there.
const OPENING_AT_THE_END: [&str; 2] = ["fact", "action"];
/// In a table of more columns than this, the remarks go on a line of their own under their row.
const COLUMNS_MAX: usize = 8;
/// It starts the name of a row's tick.
pub const PICK: &str = "pick-";
/// Columns of ids that a command needs. A page has ticks in their place.
const TICKED: [&str; 2] = ["line_id", "decision_id"];
const REMARKS: [&str; 7] = ["reason", "purpose", "document", "counterparty", "note", "approver", "booked_on"];

const TICK: Words = words!("tick");

pub struct Tables {
    r: ConsoleRequest,
    all: Vec<Paged>,
}

/// One page of a section's rows.
struct Paged {
    section: Section,
    rows: Vec<LaidOut>,
    count: usize,
    /// From 0.
    page: usize,
    follows_the_end: bool,
}

struct LaidOut {
    cells: Vec<Cell>,
    is_total: bool,
    /// The address of the account that it is about.
    account: Option<String>,
    /// The value of its tick.
    pick: Option<String>,
    /// A link to what would put it right.
    remedy: Option<Value>,
}

impl Tables {
    pub fn new(r: &ConsoleRequest) -> Self {
        Self { r: r.clone(), all: Vec::new() }
    }

    /// From 0.
    pub fn asked_page(&self, key: &str) -> Option<usize> {
        self.r.value(&format!("page-{key}")).parse().ok().map(|page: usize| page.clamp(1, 1_000_000) - 1)
    }

    /// Counts rows of the last table that are on other pages.
    pub fn skip(&mut self, rows: usize) {
        self.all.last_mut().into_iter().for_each(|table| table.count += rows);
    }

    pub fn cards(&self) -> Vec<Card> {
        self.all.iter().map(|table| table.card(&self.r)).collect()
    }

    pub fn with_downloads(&self) -> Vec<Card> {
        let with_downloads = |table: &Paged| {
            let link = |(name, format)| {
                Button::link(name, with(&self.r.here_with("format", format), "table", table.section.key))
            };
            let formats =
                [(words!("xlsx"), "xlsx"), (words!("csv"), "csv")].into_iter().filter(|_| !table.rows.is_empty());
            Card { downloads: formats.map(link).collect(), ..table.card(&self.r) }
        };
        self.all.iter().map(with_downloads).collect()
    }
}

impl Sink for Tables {
    fn begin(&mut self, section: Section) -> Result<()> {
        let asked = self.asked_page(section.key);
        let follows_the_end = asked.is_none() && OPENING_AT_THE_END.contains(&section.key);
        self.all.push(Paged { section, rows: Vec::new(), count: 0, page: asked.unwrap_or(0), follows_the_end });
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
        let (cells, is_total) = table.section.lay_out(row);
        let json = row.json();
        let account = json["accountId"].as_str().map(|id| format!("/console/accounts/{id}"));
        let (pick, remedy) = (bank_line::pick(&self.r, &json), bank_line::remedy(&self.r, &json));
        table.rows.push(LaidOut { cells, is_total, account, pick, remedy });
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Paged {
    /// Without the columns that are empty throughout.
    fn card(&self, r: &ConsoleRequest) -> Card {
        let is_filled = |at: &usize| self.rows.iter().any(|row| row.cells[*at] != Cell::Empty);
        let columns: Vec<_> = self
            .section
            .shown()
            .enumerate()
            .filter(|(at, (name, _))| is_filled(at) && !TICKED.contains(name))
            .collect();
        let has_ticks = self.rows.iter().any(|row| row.pick.is_some());
        let has_labels = columns.iter().any(|(_, (name, _))| ["name", "number"].contains(name));
        let is_a_remark = |name| columns.len() > COLUMNS_MAX && REMARKS.contains(name);
        let (under, beside): (Vec<_>, Vec<_>) = columns.iter().partition(|(_, (name, _))| is_a_remark(name));
        let shown = |row: &LaidOut| {
            let value = |&&(at, (name, _)): &&(usize, &(&str, Words))| {
                value(r, (name, &row.cells[at]), row.account.as_deref(), has_labels)
            };
            let tick = |ids: &String| Field::row_tick(format!("{PICK}{ids:.50}"), ids, false).called(TICK).into();
            let tick = has_ticks.then(|| row.pick.as_ref().map_or_else(Value::default, tick));
            let values: Vec<_> = tick.into_iter().chain(beside.iter().map(value)).collect();
            let remarks = under.iter().map(|column| (column.1.1, value(column)));
            let remarks =
                remarks.filter(|(_, remark)| !remark.is_empty() && values.iter().all(|it| it.cell != remark.cell));
            let remedy = row.remedy.clone().map(|link| (words!("what-to-do"), link));
            kernel_pages::Row { remarks: remarks.chain(remedy).collect(), values, is_total: row.is_total }
        };
        let (page, pages, key) = (self.page + 1, self.count.div_ceil(PAGE_ROWS), self.section.key);
        let caption = phrase!("page-of-pages", page, pages, rows = self.count).into();
        let headings =
            has_ticks.then_some(TICK).into_iter().chain(beside.iter().map(|(_, (_, heading))| *heading)).collect();
        let card = Card::titled(key, self.section.title).table(Table {
            headings,
            rows: self.rows.iter().map(shown).collect(),
            caption,
            sorted_by: None,
        });
        let others = [
            (words!("first"), 1, page > 2),
            (words!("previous"), (page - 1).min(pages), page > 1),
            (words!("next"), page + 1, page < pages),
            (words!("last"), pages, page + 1 < pages),
        ];
        let link = |(name, page, _)| Button::link(name, format!("{}#{key}", r.here_with(&format!("page-{key}"), page)));
        others.into_iter().filter(|(.., exists)| *exists).map(link).fold(card, Card::link)
    }
}

/// `has_labels` if other columns have the names of its ids.
fn value(r: &ConsoleRequest, (column, cell): (&str, &Cell), account: Option<&str>, has_labels: bool) -> Value {
    let of_account = |page: &str| account.map(|account| r.in_period(&format!("{account}{page}")));
    let (setting, value) = match (column, cell) {
        (_, Cell::Empty) => ("", Value::default()),
        ("position" | "reversed_at", Cell::Count(at @ 1..)) => ("time", fact_link(*at)),
        ("id" | "letter_id", Cell::Count(id)) => ("time", letter_link(*id)),
        ("seal", Cell::Count(at)) => ("", Value::link(words!("download"), format!("/console/periods/seal?close={at}"))),
        // Its heading has the ruble's sign.
        (_, Cell::Count(_) | Cell::Money(_)) => ("number", cell.shown(r.lang).replace(' ', "\u{a0}").into()),
        (_, Cell::Time(_) | Cell::Day(_)) => ("date", cell.into()),
        ("request_id", Cell::Id(id)) => ("id", Value::link(short(*id), format!("/console/approvals/{id}"))),
        ("id", Cell::Id(id)) if r.path() == "/console/directory" => {
            ("id", Value::link(short(*id), format!("?id={id}")))
        }
        ("actor" | "approver" | "dismissed_by", Cell::Text(actor)) => ("prose", Cell::person(actor).into()),
        ("act", _) => ("", Value { link: of_account("/act"), ..cell.into() }),
        (_, Cell::Id(id)) => {
            let link = of_account("").filter(|_| column == "holder_id").or(search_link(*id).link);
            if has_labels {
                ("id", Value { link, ..short(*id).into() })
            } else {
                ("prose", Value { link, ..id.into() })
            }
        }
        ("account" | "account_kind" | "name", _) => ("prose", Value { link: of_account(""), ..cell.into() }),
        ("hash", Cell::Text(hash)) => ("id", format!("{hash:.16}…").into()),
        ("number" | "inn", _) => ("time", cell.into()),
        _ => ("prose", cell.into()),
    };
    Value { setting: Some(setting), whole: if let Cell::Id(id) = cell { Some(*id) } else { None }, ..value }
}
