//! The directory: names, contracts' numbers and addresses.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, words};
use rewards_domain::{
    Code,
    directory::{Entry, Label, PartyKind},
    term,
};
use rewards_service::{Result, Work};
use rewards_storage::directory;
use uuid::Uuid;

use super::{lists::PAGE_ROWS, request::CabinetRequest, steps::Outcome, wording::*};

pub const NAMES: Words = words!("names");
const IMPORT: Words = words!("import");
const NAME_OR_ADDRESS: Words = words!("name-or-address");
const HEADINGS: [Words; 4] = [NAME_OR_ADDRESS, words!("number"), words!("inn"), words!("id")];

fn columns(r: &CabinetRequest, id: Uuid, it: &Label) -> Vec<Value> {
    row![&*it.name, &*it.number, &*it.inn, Value::link(Value::code(id), r.of(id))]
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let mut found = directory::find(tx, r.value("find"), PAGE_ROWS.into()).await?;
    // An id that has no entry yet is offered all the same.
    found.extend(r.value("find").parse().ok().filter(|_| found.is_empty()).map(|id| (id, Label::default())));
    let sought = Field::text("find", r.input.get("find")).called(words!("find-a-name"));
    let list = Card::new("list")
        .note((found.len() == usize::from(PAGE_ROWS)).then_some(words!("only-first-are-shown")))
        .table(Table::new(HEADINGS, found.iter().map(|(id, it)| columns(r, *id, it))));

    let unnamed = directory::unnamed(tx, PAGE_ROWS.into()).await?;
    let rows = unnamed.iter().map(|(id, role)| row![term(role), Value::link(Value::code(id), r.of(*id))]);
    let nameless =
        Card::titled("unnamed", words!("with-no-name")).table(Table::new([words!("who"), HEADINGS[3]], rows));

    let import = Card::titled("import", words!("many-from-a-file"))
        .wide()
        .note(words!("columns-of-names"))
        .field(Field::file())
        .fields(Field::of_table())
        .button(Button::new(IMPORT, r.to("import")));
    let page = Page::new(NAMES).card(Card::filter(&r.section(), words!("show"), [sought])).card(list);
    Ok(page.card(unnamed.first().map(|_| nameless)).card(import))
}

pub async fn form(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let id = r.id.unwrap_or_default();
    let it = directory::labels(tx, [id]).await?.remove(&id).unwrap_or_default();
    let card = Card::new("draft")
        .wide()
        .note(words!("to-erase-entry"))
        .fact(HEADINGS[3], Value::code(id))
        .field(Field::text("name", Some(it.name)).called(NAME_OR_ADDRESS))
        .field(Field::text("number", Some(it.number)))
        .field(Field::text("inn", Some(it.inn)))
        .field(one_of("kind", it.kind, PartyKind::ALL).or(words!("as-it-is")))
        .button(Button::new(words!("save"), r.to("save")));
    Ok(Page::new(id).card(card))
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let texts = ["name", "number", "inn"].map(|name| Some(r.value(name)));
    let entry = Entry::new(&r.id.unwrap_or_default().to_string(), texts, r.value("kind"));
    rewards_service::directory::save(work, &[entry.map_err(|fault| Code::InvalidValue.because(fault))?]).await?;
    Ok(Outcome::done(phrase!("it-is-saved")))
}

pub async fn import(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (file, options) = r.table().map_err(|fault| Code::InvalidValue.because(fault))?;
    let (mut entries, _) = rewards_service::directory::read(&file.bytes, &options)?;
    entries.sort_by_key(|entry| entry.id);
    let before = directory::labels(work.reading(), entries.iter().map(|entry| entry.id)).await?;
    rewards_service::directory::save(work, &entries).await?;
    let after = |entry: &Entry| entry.applied_to(before.get(&entry.id).cloned().unwrap_or_default());
    let changes: Vec<_> = entries
        .iter()
        .map(|it| (it.id, before.get(&it.id), after(it)))
        .filter(|(_, old, new)| *old != new.as_ref())
        .collect();
    let new = changes.iter().filter(|(_, old, _)| old.is_none()).count();
    let erased = changes.iter().filter(|(.., new)| new.is_none()).count();
    let said = phrase!("names-imported", new, changed = changes.len() - new - erased, erased);
    let row = |(id, old, new): &(Uuid, Option<&Label>, Option<Label>)| {
        let was = old.map(|it| Vec::from_iter(it.texts()).join(", "));
        [row![was], columns(r, *id, &new.clone().unwrap_or_default())].concat()
    };
    let table = Table::new([&[words!("was")][..], &HEADINGS].concat(), changes.iter().take(PAGE_ROWS.into()).map(row));
    let card = Card::new("about").note(said.clone()).table(table);
    Ok(Outcome::done(said).after_asking(words!("import-these-names-question"), IMPORT, card))
}
