//! Reports, which are made in the background.

use axum::response::Response;
use kernel_sheets::Words;
use kernel_store::{Database, Snapshot};
use rewards_domain::{
    Day,
    export::{Export, ExportStatus, GivenExport, Language, Report},
    given::Date,
};
use rewards_service::{Result, Work, exports};
use rewards_storage::Filter;

use super::{
    cell::Cell,
    field::Field,
    lists,
    page::{Button, Card, Page, Table},
    steps::Outcome,
    visitor::{Owned, Role, Visitor},
    wording::*,
};
use crate::downloads;

pub const REPORTS: Words = Words("Reports", "Отчёты");
const DOWNLOAD: Words = Words("Download", "Скачать");

impl Owned for Export {
    fn of(v: &Visitor) -> Filter {
        Filter::exports(v.party, v.role == Role::Platform)
    }
}

fn days(it: &Export) -> Cell {
    worded!("{} to {}", "с {} по {}", it.first_day, it.last_day).into()
}

fn status(it: &Export) -> &'static str {
    if it.status == ExportStatus::Pending { "BeingMade" } else { it.status.name() }
}

fn file(v: &Visitor, it: &Export) -> Option<String> {
    (it.kept_until > Some(kernel_values::now())).then(|| format!("{}/file", v.of(it.meta.id)))
}

pub async fn list(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let (found, next) = lists::page::<Export>(v, tx, &Export::of(v)).await?;
    let (own, today) = (
        Report::ALL.into_iter().filter(|it| it.is_the_platforms() == (v.role == Role::Platform)),
        kernel_values::now().day(),
    );
    let form = Card::new("report")
        .wide()
        .field(Field::one_of("report", None::<Report>, own))
        .field(Field::day("from", Day::month(today.month_number()).map(|(first, _)| first)).required())
        .field(Field::day("to", Some(today)).required())
        .button(Button::new(Words("Make the report", "Сформировать"), v.to("create")));
    let row = |it: &Export| {
        let download = file(v, it).map(|address| Cell::link(DOWNLOAD, address));
        row![
            Cell::link(Cell::named(it.report), v.of(it.meta.id)),
            days(it),
            it.meta.created_at,
            Cell::status(status(it)),
            download
        ]
    };
    let table = Table::new(
        [Words("Report", "Отчёт"), PERIOD, Words("Asked for", "Заказан"), STATUS, Words("", "")],
        found.iter().map(row),
    );
    Ok(Page::new(REPORTS).card(form).card(Card::new("list").table(table).link(next)))
}

pub async fn show(v: &Visitor, tx: &mut Snapshot) -> Result<Page> {
    let it: Export = v.read(tx).await?;
    Ok(Page::new(Cell::named(it.report))
        .in_status(status(&it))
        .link(file(v, &it).map(|address| Button::new(DOWNLOAD, address)))
        .link((it.status == ExportStatus::Pending).then(|| Button::new(Words("Refresh", "Обновить"), v.afresh())))
        .warning(it.failure.as_deref().map(sentence))
        .card(
            Card::new("about")
                .fact(PERIOD, days(&it))
                .fact(Words("The file is kept until", "Файл хранится до"), it.kept_until),
        ))
}

pub async fn create(v: &Visitor, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenExport {
        report: v.needed("report", Visitor::choice)?,
        from: Date(v.needed("from", Visitor::day)?),
        to: Date(v.needed("to", Visitor::day)?),
        lang: Some(v.lang.pick(Language::En, Language::Ru)),
    };
    exports::create(work, v.new_entity()?, v.role == Role::Platform, &given).await?;
    Ok(Outcome::done(worded!(
        "The report has been asked for. It takes a few seconds.",
        "Отчёт заказан. Это займёт несколько секунд."
    )))
}

pub async fn download(v: Visitor) -> crate::error::Result<Response> {
    let service = &v.cabinet.app.service;
    let own: Export = v.read(&mut service.db.snapshot().await?).await?;
    Ok(downloads::file(service.download(own.meta.id, v.user()).await?))
}
