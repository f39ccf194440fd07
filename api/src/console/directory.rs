//! Names and numbers: finding, changing, erasing and importing them.

use axum::{response::Response, routing::MethodRouter};
use kernel_pages::{Button, Card, Field, Page};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use kernel_values::{
    Cell, phrase,
    text::{self, guid_in},
    words,
};
use uuid::Uuid;
use wallet_audit::{LabelRow, titles};
use wallet_domain::directory::{Label, LabelChange, searchable};
use wallet_operations::{ChangeDirectory, directory_file};
use wallet_posting::directory::{self, Changed};

use super::{
    report::Work,
    request::ConsoleRequest,
    steps::{Question, step},
    table::Tables,
};
use crate::{app::App, error::Result};

const CHANGING: &str = "/console/directory/change";

row! {
    Change("name", words!("as-it-will-be")) {
        id: Uuid = "id",
        name: Option<String> = "name",
        inn: Option<String> = "inn",
        number: Option<String> = "number",
        was: Cell = "as-it-is-now",
    }
}

pub async fn list(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut found = directory::find(tx, r.input.get("find"), Uuid::nil(), i64::MAX).await?;
        found.sort_by_cached_key(|(_, it)| {
            (it.name.is_none(), it.name.clone(), it.number.as_ref().map(|number| (number.len(), number.clone())))
        });
        section(sink, &found.into_iter().map(LabelRow::from).collect::<Vec<_>>())?;
        let id = guid_in(r.value("id"));
        Ok(directory::labels_of(tx, id).await?.into_iter().next())
    };
    let page = |r: &ConsoleRequest, cards, shown: Option<_>| {
        let forms = [entry_form(r, shown.flatten()), file_form()].into_iter().filter(|_| r.may::<ChangeDirectory>());
        let filter = Card::filter(r.path(), words!("find"), [Field::text("find", r.input.get("find"))]);
        r.listing(Page::new(words!("names-and-numbers")).cards(forms).card(filter), cards)
    };
    r.report((titles::DIRECTORY, Work::Heavy), write, page).await
}

fn entry_form(r: &ConsoleRequest, shown: Option<(Uuid, Label)>) -> Card {
    // A form that comes back after a mistake has what was typed, and not what is stored.
    let (id, label) = shown.filter(|_| r.draft.is_none()).unzip();
    let Label { name, inn, number } = label.unwrap_or_default();
    Card::titled("label", words!("one-entry"))
        .field(Field::hidden("shown", Cell::from(id)))
        .fields([
            Field::text("id", r.input.get("id")).required(),
            Field::line_break(),
            Field::text("name", name),
            Field::line_break(),
        ])
        .fields([Field::text("inn", inn), Field::text("number", number), Field::line_break()])
        .button(Button::new(words!("save-button"), CHANGING))
        .button(Button::danger(words!("erase-button"), CHANGING).sending("erase", "1"))
}

fn file_form() -> Card {
    Card::titled("file", words!("from-file"))
        .note(words!("directory-file-help"))
        .fields([Field::file(), Field::line_break()])
        .fields(Field::of_table())
        .button(Button::link(words!("preview-button"), CHANGING.into()))
}

pub fn changing() -> MethodRouter<App> {
    let outcome = |r: &ConsoleRequest, Changed { added, changed, erased, .. }: &Changed| {
        r.tell("/console/directory", phrase!("directory-is-changed", added, changed, erased))
    };
    step(read, question, outcome)
}

async fn read(r: &ConsoleRequest, tx: &mut ReadTx) -> Result<(ChangeDirectory, Reading)> {
    let request = |changes| ChangeDirectory { changes, reason: "in the console" };
    if r.value("form") == "file" {
        let (file, options) = r.table()?;
        let (changes, reading) = directory_file::read(&file.bytes, &options)?;
        return Ok((request(changes), reading));
    }
    let is_so_called = |Label { name, inn, number }: &Label| {
        [name, inn, number].into_iter().flatten().any(|field| searchable(field) == searchable(r.value("id")))
    };
    let id = match (guid_in(r.value("id")), &directory::find(tx, Some(r.value("id")), Uuid::nil(), 2).await?[..]) {
        (Some(id), _) => id,
        (None, [(only, label)]) if is_so_called(label) => *only,
        (None, _) => r.needed("id", text::guid)?,
    };
    // An empty field erases only what the person saw in it.
    let was_shown = r.value("shown") == id.to_string();
    let [name, inn, number] =
        ["name", "inn", "number"].map(|field| r.input.text(field).or(was_shown.then(String::new)));
    let change = if r.input.has("erase") {
        LabelChange::erasing(id)
    } else {
        LabelChange::new(id, Label { name, inn, number })?
    };
    Ok((request(vec![change]), Reading::default()))
}

fn question(r: &ConsoleRequest, Changed { labels, erased, .. }: &Changed) -> Result<Question> {
    let row = |(id, old, new): &(Uuid, Label, Label)| {
        let Label { name, inn, number } = new.clone();
        Change { id: *id, name, inn, number, was: Cell::list([&old.name, &old.inn, &old.number]) }
    };
    let mut tables = Tables::new(r);
    section(&mut tables, &labels.iter().map(row).collect::<Vec<_>>())?;
    let page = Page::new(words!("change-directory-question"))
        .about(phrase!("entries-that-will-change", count = labels.len()))
        .warning((*erased > 0).then(|| phrase!("erased-for-good", erased)));
    let is_cleared = |old: &Option<String>, new: &Option<String>| old.is_some() && new.is_none();
    let clears = labels.iter().any(|(_, old, new)| {
        is_cleared(&old.name, &new.name) || is_cleared(&old.inn, &new.inn) || is_cleared(&old.number, &new.number)
    });
    let page = page.warning((clears && *erased == 0).then_some(words!("a-field-is-erased")));
    Ok((page.cards(tables.cards()), labels.first().map(|_| words!("change-it"))))
}
