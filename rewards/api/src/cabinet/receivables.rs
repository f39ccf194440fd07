//! What developers owe PIN, for PIN's finance and for each of them.

use axum::response::Response;
use kernel_pages::{Button, Card, Chart, Field, Page, Table, Value, row, with};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{Day, Kopecks, receivable::Receivable};
use rewards_service::{Result, files::RECEIVABLE_HEADINGS};
use rewards_storage::{directory, receivables};
use uuid::Uuid;

use super::{
    request::{CabinetRequest, Role},
    typed,
    wording::*,
};
use crate::downloads;

pub const RECEIVABLES: Words = words!("owed-to-pin");
const ACT: Words = words!("act-of-reconciliation");

fn day(r: &CabinetRequest) -> Result<Day> {
    Ok(r.optional("asOf", typed::day)?.unwrap_or_else(|| kernel_values::now().day()))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (day, developer_id) = (day(r)?, (r.role == Role::Developer).then_some(r.party));
    let all = receivables::on(tx, day, developer_id).await?;
    let about = phrase!("receivables-are", day);
    let mut page = Page::new(RECEIVABLES).about(about).link(Button::link(DOWNLOAD, with(&r.to("file"), "asOf", day)));
    for (at, heading) in RECEIVABLE_HEADINGS.into_iter().enumerate() {
        let name = if at == 0 { Value::marked(TOTAL, "main") } else { heading.into() };
        page = page.tile(name, Kopecks(all.iter().map(|it| it.figures()[at].0).sum()));
    }
    let row = |it: &Receivable| {
        let confirmed = format!("{}?status=Confirmed&developerCompanyId={}", r.at("accruals"), it.developer_id);
        row![Value::link(it.developer_id, confirmed), it.accruals]
            .into_iter()
            .chain(it.figures().map(Value::from))
            .collect()
    };
    let table = Table::new([&[DEVELOPER, ACCRUALS][..], &RECEIVABLE_HEADINGS].concat(), all.iter().map(row));
    let list = Card::new("list").table(table.by_name_in(0).summed(TOTAL));

    let months = receivables::months(tx, developer_id).await?;
    let legend = [words!("confirmed-in-month"), words!("came-in-month")];
    let chart = (!months.is_empty()).then(|| chart_card(Chart::new(legend, months.into_iter(), |_| None)));
    Ok(page
        .card(Card::filter(&r.section(), words!("show"), [Field::day("asOf", Some(day))]))
        .card(developer_id.is_none().then_some(list))
        .card(act_form(r, tx, day).await?)
        .card(chart))
}

async fn act_form(r: &CabinetRequest, tx: &mut ReadTx, day: Day) -> Result<Card> {
    let mut fields = Vec::new();
    if r.role == Role::Platform {
        fields.push(
            Field::party("developerCompanyId", None::<Uuid>, directory::developers(tx).await?).or(CHOOSE).required(),
        );
    }
    let quarter = Day::month(day.month_number() / 3 * 3).map(|(first, _)| first);
    fields.extend([Field::day("from", quarter).required(), Field::day("to", Some(day)).required()]);
    Ok(Card { id: "act".into(), title: ACT.into(), ..Card::filter(&r.to("act"), DOWNLOAD, fields) })
}

pub async fn file(r: CabinetRequest) -> crate::error::Result<Response> {
    let day = day(&r)?;
    let file = r.cabinet.app.service.receivables(r.party, day, r.lang, r.user()).await?;
    Ok(downloads::workbook(&format!("{} {}", r.show(RECEIVABLES), r.show(day)), file))
}

pub async fn act(r: CabinetRequest) -> crate::error::Result<Response> {
    let developer_id = if r.role == Role::Developer { r.party } else { r.needed("developerCompanyId", text::guid)? };
    let days = (r.needed("from", typed::day)?, r.needed("to", typed::day)?);
    let app = &r.cabinet.app;
    let file = app.service.act([app.platform_id.unwrap_or_default(), developer_id], days, r.user()).await?;
    Ok(downloads::workbook(&format!("{} {}-{}", r.show(ACT), r.show(days.0), r.show(days.1)), file))
}
