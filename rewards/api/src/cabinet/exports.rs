//! Reports, which are made in the background.

use axum::response::Response;
use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::{Database, ReadTx};
use kernel_values::{Words, phrase, words};
use rewards_domain::{
    Day,
    export::{Export, ExportStatus, GivenExport, Language, Report},
    given::Date,
    term,
};
use rewards_service::{Result, Work, exports};
use rewards_storage::Filter;

use super::{
    lists,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};
use crate::downloads;

pub const REPORTS: Words = words!("reports");

impl Owned for Export {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::exports(r.party, r.role == Role::Platform)
    }
}

fn days(it: &Export) -> Value {
    phrase!("first-day-to-last-day", first_day = it.first_day, last_day = it.last_day).into()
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
        .field(one_of("report", None::<Report>, own))
        .field(Field::day("from", Day::month(today.month_number()).map(|(first, _)| first)).required())
        .field(Field::day("to", Some(today)).required())
        .field((r.role != Role::Platform).then(|| lists::dated_by(r)))
        .button(Button::new(words!("make-report"), r.to("create")));
    let row = |it: &Export| {
        let download = file(r, it).map(|address| Value::link(DOWNLOAD, address));
        row![
            Value::link(term(it.report), r.of(it.meta.id)),
            days(it),
            it.meta.created_at,
            status_badge(status(it)),
            download.unwrap_or_default()
        ]
    };
    let table =
        Table::new([words!("report"), PERIOD, words!("asked-for"), STATUS, words!("text")], found.iter().map(row));
    Ok(Page::new(REPORTS).card(form).card(Card::new("list").table(table).link(next)))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Export = r.read(tx).await?;
    Ok(Page::new(term(it.report))
        .status(status_badge(status(&it)))
        .link(file(r, &it).map(|address| Button::new(DOWNLOAD, address)))
        .link((it.status == ExportStatus::Pending).then(|| Button::new(words!("refresh"), r.afresh())))
        .warning(it.failure.as_deref().map(|cause| phrase!("report-was-not-made", cause)))
        .card(
            Card::new("about")
                .fact(PERIOD, days(&it))
                .fact(term("by"), term(format!("by-{}", it.dated_by)))
                .fact(words!("file-is-kept-until"), it.kept_until),
        ))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = GivenExport {
        report: r.needed("report", typed::choice)?,
        from: Date(r.needed("from", typed::day)?),
        to: Date(r.needed("to", typed::day)?),
        by: r.optional("by", typed::choice)?,
        lang: Some(r.lang.pick(Language::En, Language::Ru)),
    };
    exports::create(work, r.new_entity()?, r.role == Role::Platform, &given).await?;
    Ok(Outcome::done(phrase!("report-has-been-asked-for-it-takes")))
}

pub async fn download(r: CabinetRequest) -> crate::error::Result<Response> {
    let service = &r.cabinet.app.service;
    let own: Export = r.read(&mut service.db.begin_read().await?).await?;
    Ok(downloads::file(service.download(own.meta.id, r.user()).await?))
}
