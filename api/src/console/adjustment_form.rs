//! The form of a manual adjustment, on a page of its own or on a letter's, and reading what was typed into it.

use axum::response::{IntoResponse, Redirect, Response};
use kernel_pages::{Button, Card, Field, Page, Value};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::{Reading, read_amount},
};
use kernel_store::ReadTx;
use kernel_values::{Amount, Kopecks, Words, phrase, text, words};
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, Key, OperationKind, Purpose, term};
use wallet_operations::{
    Adjust, NewAdjustment, Places,
    adjustments_file::{self, Defaults},
};
use wallet_projections::balances_after_id;

use super::{
    request::{ConsoleRequest, sheet_fields},
    wording::fact_link,
};
use crate::error::Result;

/// A commission's shares, or the first items of an order.
pub const ROWS_MAX: u8 = 20;
/// Agencies that a field offers. Any other can still be typed.
const OFFERED_MAX: i64 = 500;
const BLANK_ROWS: usize = 200;
const POSTING: &str = "/console/adjustments";

#[derive(Default)]
pub struct FormRow {
    pub debit: Option<Account>,
    pub credit: Option<Account>,
    pub amount: Option<Kopecks>,
}

/// The first row has the form's own id, so one form can post only once.
pub fn row_id(form: Uuid, place: u8) -> Uuid {
    if place == 0 { form } else { Uuid::new_v5(&form, &[place]) }
}

/// For a field: a person can read it, and it means only one holder.
fn holder_in_full(r: &ConsoleRequest, id: Uuid) -> String {
    r.names.get(&id).map_or(id.to_string(), |name| format!("{name} ({id})"))
}

fn account_in_full(r: &ConsoleRequest, account: Account) -> String {
    let kind = r.show(term(account.kind()));
    account.holder().map_or(kind.clone(), |holder| format!("{kind}: {}", holder_in_full(r, holder)))
}

/// `own` are the fields that only this page's form has.
pub fn card(r: &ConsoleRequest, rows: &[FormRow], offered: &[Account], agency: Option<Uuid>, own: Vec<Field>) -> Card {
    let offered: Vec<_> = offered.iter().map(|account| account_in_full(r, *account)).collect();
    let fields = |(number, row): (u8, &FormRow)| {
        let side = |name, account: Option<Account>| {
            Field::text(&format!("{name}{number}"), account.map(|it| account_in_full(r, it))).offering(&offered)
        };
        let amount = Field::rubles(format!("amount{number}"), row.amount).required();
        [side("debit", row.debit), side("credit", row.credit), amount, Field::line_break()]
    };
    Card::titled("adjust", words!("post-adjustment"))
        .wide()
        .fields((1..).zip(rows).flat_map(fields))
        .fields([Field::reason(), Field::text("agencyId", agency.map(|id| holder_in_full(r, id)))])
        .fields(own)
        .button(Button::new(words!("check-and-post-button"), POSTING))
}

/// Says so if the form with this id has been posted.
pub async fn posted(tx: &mut ReadTx, form: Uuid) -> Result<Option<Value>> {
    let fact = wallet_journal::facts_by_key(tx, &[Key::new(OperationKind::Adjustment, form)]).await?.pop();
    let said = |position| phrase!("form-is-posted", position);
    Ok(fact.map(|fact| Value { cell: said(fact.position).into(), ..fact_link(fact.position) }))
}

pub const START_ANEW: Words = words!("start-new-one");

pub async fn show(mut r: ConsoleRequest) -> Result<Response> {
    let Some(once) = r.once else { return Ok(Redirect::to(&r.here_with("once", Uuid::new_v4())).into_response()) };
    let read = r.app.read(async move |tx| {
        let agencies =
            balances_after_id(tx, Some(AccountKind::AgencyCommission), None, Uuid::nil(), OFFERED_MAX).await?;
        Ok((agencies, posted(tx, once).await?))
    });
    let (agencies, posted) = read.await?;
    let row =
        FormRow { debit: r.optional("debit", str::parse)?, credit: r.optional("credit", str::parse)?, amount: None };
    let mut offered = vec![Account::PlatformSettlement, Account::PlatformRevenue];
    offered.extend(agencies.into_iter().map(|found| found.account));
    let shown = offered.iter().chain(&row.debit).chain(&row.credit);
    r.learn(shown.filter_map(|account| account.holder()).collect()).await?;

    let page = Page::new(words!("adjustments-and-payments-by-hand"))
        .about(words!("pick-account-or-type-its-kind"))
        .about(Value::link(words!("those-already-posted-are-in-trial"), "/console/trial-balance#manual"));
    let purposes = Purpose::ALL.map(|purpose| (purpose.to_string(), term(purpose)));
    let own = vec![
        Field::line_break(),
        Field::day("occurredAt", None).called(words!("day-if-not-today")),
        Field::choice("purpose", Some(""), purposes).or("—"),
        Field::empty("document"),
    ];
    let page = match posted {
        _ if !r.may::<Adjust>() => page.notice("", Some(words!("you-may-read-books-but-not-post"))),
        Some(posted) => page.warning(Some(posted)).link(Button::link(START_ANEW, r.path().into())),
        None => page.card(card(&r, &[row], &offered, None, own)).card(file_card()),
    };
    r.draw(page).await
}

fn file_card() -> Card {
    Card::titled("file", words!("from-file"))
        .wide()
        .note(words!("adjustments-file-help"))
        .note(Value::link(words!("blank-file-with-ids-filled"), "/console/adjustments/blank"))
        .field(Field::file())
        .fields(sheet_fields())
        .field(Field::line_break())
        .field(Field::day("occurredAt", None).called(words!("day-for-rows-with-none")))
        .field(Field::empty("reason").called(words!("reason-for-rows-with-none")))
        .button(Button::link(words!("preview-button"), POSTING.into()))
}

row! {
    #[derive(Default)]
    BlankRow("adjustment", words!("adjustments")) {
        id: Uuid = "id",
        debit: Option<String> = "debit",
        credit: Option<String> = "credit",
        amount: Option<String> = "amount",
        reason: Option<String> = "reason",
        date: Option<String> = "date",
        purpose: Option<String> = "purpose",
        document: Option<String> = "document",
    }
}

/// A file to fill in, since a spreadsheet cannot make Guids.
pub async fn blank(r: ConsoleRequest) -> Result<Response> {
    let row = || BlankRow { id: Uuid::new_v4(), ..BlankRow::default() };
    let rows: Vec<_> = std::iter::repeat_with(row).take(BLANK_ROWS).collect();
    let write = async move |_: &ConsoleRequest, _: &mut ReadTx, sink: &mut dyn Sink| Ok(section(sink, &rows)?);
    r.download(BlankRow::SECTION.title.into(), write).await
}

/// What the form or its file asks for.
pub async fn read(r: &ConsoleRequest, _: &mut ReadTx) -> Result<(Adjust, Reading)> {
    let occurred_at = r.time("occurredAt")?;
    if r.value("form") == "file" {
        let (file, options) = r.table()?;
        let defaults = Defaults { reason: r.input.text("reason"), occurred_at, ..Defaults::default() };
        return Ok(adjustments_file::read(&file.bytes, &options, &defaults)?);
    }
    let (once, mut adjustments) = (r.needed("once", text::guid)?, Vec::new());
    let mut places = 0..ROWS_MAX;
    for row in 1..=ROWS_MAX {
        let amount =
            |text: &str| Ok(Some(read_amount(text)?).filter(|it| *it != Kopecks::ZERO).map(Amount::new).transpose()?);
        let Some(amount) = r.optional(&format!("amount{row}"), amount)?.flatten() else { continue };
        adjustments.push(NewAdjustment {
            id: row_id(once, places.next().unwrap_or_default()),
            debit: r.value(&format!("debit{row}")).into(),
            credit: r.value(&format!("credit{row}")).into(),
            amount,
            reason: r.value("reason").into(),
            actor: None,
            occurred_at,
            agency: r.input.get("agencyId").map(Into::into),
            settles: r.optional("settles", text::whole)?,
            accepts_difference: r.input.has("acceptDifference"),
            purpose: r.optional("purpose", text::parsed)?,
            document: r.input.text("document"),
        });
    }
    if adjustments.is_empty() {
        return Err(phrase!("every-amount-is-zero").into());
    }
    Ok((Adjust { adjustments, places: Places::Counted }, Reading::default()))
}
