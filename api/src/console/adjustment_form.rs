//! The form of a manual adjustment, on a page of its own or on a letter's, and reading what was typed into it.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::problem::Problem;
use kernel_pages::{Button, Card, Field, Page, Value};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::{Reading, read_amount},
};
use kernel_store::ReadTx;
use kernel_values::{Amount, Cell, Kopecks, Words, phrase, text, words};
use uuid::Uuid;
use wallet_domain::{
    Account, AccountKind, Key, OperationKind, Purpose,
    bank::{Flow, Line, Payment},
    term,
};
use wallet_operations::{
    Adjust, NewAdjustment, Places,
    adjustments_file::{self, Defaults},
};
use wallet_posting::requests::{self, RequestState};
use wallet_projections::balances_after_id;

use super::{bank_line, request::ConsoleRequest, wording::fact_link};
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

impl FormRow {
    fn of_payment(Payment { flow, amount, .. }: Payment, party: Option<Account>) -> Self {
        let bank = Some(Account::PlatformSettlement);
        let (debit, credit) = if flow == Flow::In { (bank, party) } else { (party, bank) };
        Self { debit, credit, amount: Some(amount) }
    }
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

/// Says so if the form with this id has been posted, or sent for approval.
pub async fn posted(tx: &mut ReadTx, form: Uuid) -> Result<Option<Value>> {
    if let Some(fact) = wallet_journal::facts_by_key(tx, &[Key::new(OperationKind::Adjustment, form)]).await?.pop() {
        return Ok(Some(Value {
            cell: phrase!("form-is-posted", position = fact.position).into(),
            ..fact_link(fact.position)
        }));
    }
    let pending = requests::in_state(tx, RequestState::Pending).await?;
    let request = pending.iter().find(|request| request.adjustments().iter().any(|it| it.id == form));
    let said = words!("form-is-requested");
    Ok(request.map(|request| Value::link(said, format!("/console/approvals/{}", request.id))))
}

pub const START_ANEW: Words = words!("start-new-one");

pub async fn show(mut r: ConsoleRequest) -> Result<Response> {
    let Some(once) = r.once else { return Ok(Redirect::to(&r.here_with("once", Uuid::new_v4())).into_response()) };
    let request = r.clone();
    let read = r.app.read(async move |tx| {
        let agencies =
            balances_after_id(tx, Some(AccountKind::AgencyCommission), None, Uuid::nil(), OFFERED_MAX).await?;
        Ok((agencies, posted(tx, once).await?, bank_line::of_address(&request, tx).await?))
    });
    let (agencies, posted, line) = read.await?;
    let row = match &line {
        Some((Line { payment, .. }, party)) => FormRow::of_payment(*payment, *party),
        None => {
            FormRow { debit: r.optional("debit", str::parse)?, credit: r.optional("credit", str::parse)?, amount: None }
        }
    };
    let mut offered = vec![Account::PlatformSettlement, Account::PlatformRevenue];
    offered.extend(agencies.into_iter().map(|found| found.account));
    let shown = offered.iter().chain(&row.debit).chain(&row.credit);
    r.learn(shown.filter_map(|account| account.holder()).collect()).await?;

    let page = Page::new(words!("adjustments-and-payments-by-hand"))
        .about(words!("pick-account-or-type-its-kind"))
        .about(Value::link(words!("those-already-posted-are-in-trial"), "/console/trial-balance#manual"));
    let page = page.notice(
        "",
        line.as_ref().map(|(it, _)| {
            phrase!(
                "from-banks-line",
                text = Cell::list([&it.counterparty, &it.purpose].into_iter().filter(|it| !it.is_empty()))
            )
        }),
    );
    let own = own_fields(&r, line.map(|(line, _)| line), &row);
    let page = match posted {
        _ if !r.may::<Adjust>() => page.notice("", Some(words!("you-may-read-books-but-not-post"))),
        Some(posted) => page.warning(Some(posted)).link(Button::link(START_ANEW, r.path().into())),
        None => page.card(card(&r, &[row], &offered, None, own)).card(file_card()),
    };
    r.draw(page).await
}

/// A bank's line is matched only by an adjustment whose purpose is cash.
fn own_fields(r: &ConsoleRequest, line: Option<Line>, row: &FormRow) -> Vec<Field> {
    let is_of_a_line = r.input.has("savedLine") || r.input.has("line");
    let purposes = Purpose::ALL.into_iter().filter(|purpose| purpose.is_cash() || !is_of_a_line);
    let purposes = purposes.map(|purpose| (purpose.to_string(), term(purpose)));
    let purpose = Field::choice("purpose", row.debit.and_then(Purpose::of_payment), purposes).or("—");
    vec![
        Field::line_break(),
        Field::day("occurredAt", line.as_ref().map(|it| it.payment.day)).called(words!("day-if-not-today")),
        if is_of_a_line { purpose.required() } else { purpose },
        Field::text("document", line.and_then(|it| it.document)),
    ]
}

fn file_card() -> Card {
    Card::titled("file", words!("from-file"))
        .wide()
        .note(words!("adjustments-file-help"))
        .note(Value::link(words!("blank-file-with-ids-filled"), "/console/adjustments/blank"))
        .field(Field::file())
        .fields(Field::of_table())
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
pub async fn read(r: &ConsoleRequest, tx: &mut ReadTx) -> Result<(Adjust, Reading)> {
    let occurred_at = r.time("occurredAt")?;
    if r.value("form") == "file" {
        let (file, options) = r.table()?;
        let defaults = Defaults { reason: r.input.text("reason"), occurred_at, ..Defaults::default() };
        return Ok(adjustments_file::read(&file.bytes, &options, &defaults)?);
    }
    let (once, mut adjustments) = (r.needed("once", text::guid)?, Vec::new());
    if posted(tx, once).await?.is_some() {
        return Err(Problem::new(StatusCode::CONFLICT, words!("form-was-sent-before")).into());
    }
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
