//! Reports, which are made in the background.

use axum::response::Response;
use kernel_sheets::Words;
use kernel_store::{Database, ReadTx};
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
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    wording::*,
};
use crate::downloads;

pub const REPORTS: Words = Words("Reports", "Отчёты");
const DOWNLOAD: Words = Words("Download", "Скачать");

impl Owned for Export {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::exports(r.party, r.role == Role::Platform)
    }
}

fn days(it: &Export) -> Cell {
    worded!("{} to {}", "с {} по {}", it.first_day, it.last_day).into()
}

fn status(it: &Export) -> &'static str {
    if it.status == ExportStatus::Pending { "BeingMade" } else { it.status.name() }
}

fn file(r: &CabinetRequest, it: &Export) -> Option<String> {
    (it.kept_until > Some(kernel_values::now())).then(|| format!("{}/file", r.of(it.meta.id)))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (found, next) = lists::page::<Export>(r, tx, &Export::of(r)).await?;
    let (own, today) = (
        Report::ALL.into_iter().filter(|it| it.is_the_platforms() == (r.role == Role::Platform)),
        kernel_values::now().day(),
    );
    let form = Card::new("report")
        .wide()
        .field(Field::one_of("report", None::<Report>, own))
        .field(Field::day("from", Day::month(today.month_number()).map(|(first, _)| first)).required())
        .field(Field::day("to", Some(today)).required())
        .button(Button::new(Words("Make the report", "Сформировать"), r.to("create")));
    let row = |it: &Export| {
        let download = file(r, it).map(|address| Cell::link(DOWNLOAD, address));
        row![
            Cell::link(Cell::named(it.report), r.of(it.meta.id)),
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

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Export = r.read(tx).await?;
    Ok(Page::new(Cell::named(it.report))
        .in_status(status(&it))
        .link(file(r, &it).map(|address| Button::new(DOWNLOAD, address)))
        .link((it.status == ExportStatus::Pending).then(|| Button::new(Words("Refresh", "Обновить"), r.afresh())))
        .warning(it.failure.as_deref().map(sentence))
        .card(
            Card::new("about")
                .fact(PERIOD, days(&it))
                .fact(Words("The file is kept until", "Файл хранится до"), it.kept_until),
        ))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenExport {
        report: r.needed("report", CabinetRequest::choice)?,
        from: Date(r.needed("from", CabinetRequest::day)?),
        to: Date(r.needed("to", CabinetRequest::day)?),
        lang: Some(r.lang.pick(Language::En, Language::Ru)),
    };
    exports::create(work, r.new_entity()?, r.role == Role::Platform, &given).await?;
    Ok(Outcome::done(worded!(
        "The report has been asked for. It takes a few seconds.",
        "Отчёт заказан. Это займёт несколько секунд."
    )))
}

pub async fn download(r: CabinetRequest) -> crate::error::Result<Response> {
    let service = &r.cabinet.app.service;
    let own: Export = r.read(&mut service.db.begin_read().await?).await?;
    Ok(downloads::file(service.download(own.meta.id, r.user()).await?))
}
