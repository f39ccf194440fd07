//! Names and numbers: finding, changing, erasing and importing them.

use askama::Template;
use axum::response::Response;
use kernel_http::problem::Problem;
use kernel_pages::input::empty;
use kernel_sheets::{
    Words,
    report::{Sink, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{LabelRow, directory_file};
use wallet_domain::directory::{Label, LabelChange};
use wallet_posting::directory::{self, Changed};

use super::{
    confirmation::Confirmation,
    report::Work,
    request::ConsoleRequest,
    table::{Table, Tables},
};
use crate::{Permission, error::Result};

const STEP_ROWS: i64 = 5_000;

row! {
    Change("name", Words("As it will be", "Как будет")) {
        id: Uuid = ("Id", "Идентификатор"),
        name: Option<String> = ("Name", "Наименование"),
        inn: Option<String> = ("INN", "ИНН"),
        number: Option<String> = ("Number", "Номер"),
        was: Option<String> = ("As it is now", "Как сейчас"),
    }
}

#[derive(Template)]
#[template(path = "directory.html")]
struct Page {
    f: ConsoleRequest,
    /// The one that is being changed.
    id: Option<Uuid>,
    tables: Tables,
}

pub async fn list(mut f: ConsoleRequest) -> Result<Response> {
    let (text, id) = (f.input.text("find"), f.input.guid("id", "id").unwrap_or_default());
    f.learn(id).await?;
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut found: Vec<(Uuid, Label)> = Vec::new();
        while let page @ [_, ..] =
            &directory::find(tx, text.as_deref(), found.last().map_or(Uuid::nil(), |it| it.0), STEP_ROWS).await?[..]
        {
            found.extend_from_slice(page);
        }
        found.sort_by_cached_key(|(_, it)| {
            (it.name.is_none(), it.name.clone(), it.number.as_ref().map(|number| (number.len(), number.clone())))
        });
        Ok(section(sink, &found.into_iter().map(LabelRow::from).collect::<Vec<_>>())?)
    };
    f.report(("the directory", Work::Heavy), write, |f, tables, _| Page { f, id, tables }).await
}

async fn changes(f: &ConsoleRequest) -> Result<(Vec<LabelChange>, Reading)> {
    f.require(Permission::ManageDirectory)?;
    if f.value("form") == "file" {
        let (file, options) = f.input.table()?;
        return f.app.read_heavy(async move |_| Ok(directory_file::read(&file.bytes, &options)?)).await;
    }
    let (text, typed) = (f.input.text("id").ok_or_else(|| empty("id"))?, f.input.guid("id", "id"));
    let found = f.app.read(async move |tx| Ok(directory::find(tx, Some(&text), Uuid::nil(), 2).await?)).await?;
    let id = match &found[..] {
        [(only, _)] if typed.is_err() => *only,
        _ => typed?.ok_or_else(|| empty("id"))?,
    };
    let [name, inn, number] = ["name", "inn", "number"].map(|field| Some(f.value(field).into()));
    let change = if f.input.has("erase") {
        Ok(LabelChange::erasing(id))
    } else {
        LabelChange::new(id, Label { name, inn, number })
    };
    Ok((vec![change.map_err(Problem::bad_request)?], Reading::default()))
}

pub async fn confirm(f: ConsoleRequest) -> Result<Response> {
    f.require_draft()?;
    let (changes, reading) = changes(&f).await?;
    let results = f.app.read(async move |tx| {
        let (old, none) = (directory::labels_of(tx, changes.iter().map(|change| change.id)).await?, Label::default());
        let result = |change: &LabelChange| (change.id, change.applied_to(old.get(&change.id).unwrap_or(&none)));
        Ok((
            changes.iter().map(result).filter(|(id, new)| new != old.get(id).unwrap_or(&none)).collect::<Vec<_>>(),
            old,
        ))
    });
    let ((results, mut old), mut lines, mut tables) = (results.await?, f.of_reading(&reading), Tables::new(&f));
    let erased = results.iter().filter(|(_, label)| *label == Label::default()).count();
    lines.push(format!("{} {}.", f.t("Entries that will change:", "Изменится записей:"), results.len()));
    let warnings = (erased > 0)
        .then(|| format!("{} {erased}.", f.t("Of them, erased for good:", "Из них будет стёрто безвозвратно:")));
    let (title, button) =
        (f.t("Change the directory?", "Изменить справочник?"), results.first().map(|_| f.t("Change it", "Изменить")));
    let was = |label: Label| [label.name, label.inn, label.number].into_iter().flatten().collect::<Vec<_>>().join(", ");
    let row = |(id, Label { name, inn, number })| Change { was: old.remove(&id).map(was), id, name, inn, number };
    section(&mut tables, &results.into_iter().map(row).collect::<Vec<_>>())?;
    Confirmation { title, lines, warnings: warnings.into_iter().collect(), tables, button }.show(f).await
}

pub async fn change(f: ConsoleRequest) -> Result<Response> {
    let (by, (changes, _)) = (f.by(Permission::ManageDirectory, "in the console")?, changes(&f).await?);
    let Changed { added, changed, erased, .. } =
        f.app.write(async move |writer| Ok(writer.change_directory(&changes, &by).await?)).await?;
    Ok(f.tell(
        "/console/directory",
        format!("Added: {added}. Changed: {changed}. Erased: {erased}."),
        format!("Добавлено: {added}. Изменено: {changed}. Стёрто: {erased}."),
    ))
}
