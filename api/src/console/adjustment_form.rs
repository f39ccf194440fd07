//! The form of a manual adjustment, on a page of its own or on a letter's, and reading what was typed into it.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use kernel_http::problem::Problem;
use kernel_pages::input::{Input, empty};
use kernel_sheets::{
    Words,
    report::{Sink, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{
    account_called,
    adjustments_file::{self, Defaults},
};
use wallet_domain::{
    Account, AccountKind, Amount, Day, Key, Kopecks, OperationKind, Purpose, rules::adjustment::Adjustment,
};
use wallet_projections::balances_after_id;

use super::request::{ConsoleRequest, render};
use crate::{Permission, error::Result};

/// A commission's shares, or the first items of an order.
pub const ROWS_MAX: u8 = 20;
/// Agencies that a field offers. Any other can still be typed.
const OFFERED_MAX: i64 = 500;

#[derive(Default)]
pub struct AdjustmentForm {
    pub id: Uuid,
    pub rows: Vec<FormRow>,
    pub day: Option<Day>,
    pub agency: Option<Uuid>,
    pub letter: Option<i64>,
    /// It may take the letter's place.
    pub settles: bool,
}

#[derive(Default)]
pub struct FormRow {
    pub debit: Option<Account>,
    pub credit: Option<Account>,
    pub amount: Option<Kopecks>,
}

impl AdjustmentForm {
    pub fn day_field(&self) -> String {
        self.day.map(|day| day.to_string()).unwrap_or_default()
    }
}

#[derive(Template)]
#[template(path = "adjustment.html")]
struct Page {
    f: ConsoleRequest,
    form: AdjustmentForm,
    offered: Vec<Account>,
    /// The position of what this very form has posted.
    posted: Option<i64>,
}

/// The first row has the form's own id, so one form can post only once.
pub fn row_id(form: Uuid, place: u8) -> Uuid {
    if place == 0 { form } else { Uuid::new_v5(&form, &[place]) }
}

pub async fn show(mut f: ConsoleRequest) -> Result<Response> {
    // The id is in the address, so that Back leads to the same form and not to a second one.
    let Some(id) = f.input.guid("id", "id")? else {
        return Ok(Redirect::to(&f.here_with("id", Uuid::new_v4())).into_response());
    };
    let read = f.app.read(async move |tx| {
        let agencies =
            balances_after_id(tx, Some(AccountKind::AgencyCommission), None, Uuid::nil(), OFFERED_MAX).await?;
        let posted = wallet_journal::facts_by_key(tx, &[Key::new(OperationKind::Adjustment, id)]).await?.pop();
        Ok((agencies, posted.map(|fact| fact.position)))
    });
    let (agencies, posted) = read.await?;
    let debit = f.input.parse::<Account>("debit", "account")?;
    let credit = f.input.parse::<Account>("credit", "account")?;
    let agencies = agencies.into_iter().map(|found| found.account);
    let offered: Vec<_> = [Account::PlatformSettlement, Account::PlatformRevenue].into_iter().chain(agencies).collect();
    let shown = offered.iter().chain(&debit).chain(&credit);
    f.learn(shown.filter_map(|account| account.holder()).collect::<Vec<_>>()).await?;
    let row = FormRow { debit, credit, amount: None };
    Ok(render(
        f.status(),
        Page { f, form: AdjustmentForm { id, rows: vec![row], ..AdjustmentForm::default() }, offered, posted },
    ))
}

row! {
    BlankRow("adjustment", Words("Adjustments", "Корректировки")) {
        id: Uuid = ("Id", "Идентификатор"),
        debit: Option<String> = ("Debit", "Дебет"),
        credit: Option<String> = ("Credit", "Кредит"),
        amount: Option<String> = ("Amount", "Сумма"),
        reason: Option<String> = ("Reason", "Основание"),
        date: Option<String> = ("Date", "Дата"),
        purpose: Option<String> = ("Purpose", "Назначение"),
        document: Option<String> = ("Document", "Документ"),
    }
}

/// A file to fill in, since a spreadsheet cannot make Guids.
pub async fn blank(f: ConsoleRequest) -> Result<Response> {
    const BLANK_ROWS: usize = 200;
    let row = || {
        let (debit, credit, amount, reason, date, purpose, document) = Default::default();
        BlankRow { id: Uuid::new_v4(), debit, credit, amount, reason, date, purpose, document }
    };
    let rows: Vec<_> = std::iter::repeat_with(row).take(BLANK_ROWS).collect();
    f.download("adjustments", async move |_: &mut ReadTx, sink: &mut dyn Sink| Ok(section(sink, &rows)?)).await
}

/// What the form or its file asks for, each adjustment with the number of its row.
pub async fn read(f: &ConsoleRequest) -> Result<(Vec<(u64, Adjustment)>, Reading)> {
    let caller = f.require(Permission::Adjust)?;
    let (input, actor) = (f.input.clone(), caller.subject.clone());
    if f.value("form") != "file" {
        let by = f.by(Permission::Adjust, "")?;
        return f.app.read(async move |tx| Ok((typed(tx, &input, by).await?, Reading::default()))).await;
    }
    let ((file, options), occurred_at) = (input.table()?, input.parse::<Day>("occurredAt", "date")?.map(Day::start));
    let defaults = Defaults {
        reason: input.text("reason"),
        actor,
        is_actor_proven: true,
        occurred_at,
        agency: None,
        accepts_difference: input.has("acceptDifference"),
        purpose: None,
        document: None,
    };
    f.app.read_heavy(async move |tx| Ok(adjustments_file::read(tx, &file.bytes, &options, &defaults).await?)).await
}

async fn typed(tx: &mut ReadTx, input: &Input, by: wallet_domain::Attribution) -> Result<Vec<(u64, Adjustment)>> {
    let (id, mut rows) = (input.guid("id", "id")?.ok_or_else(|| empty("id"))?, Vec::new());
    let mut places = 0..ROWS_MAX;
    for row in 1..=ROWS_MAX {
        let Some(amount) = input.amount(&format!("amount{row}"))?.filter(|amount| *amount != Kopecks::ZERO) else {
            continue;
        };
        let [debit, credit] =
            ["debit", "credit"].map(|side| input.get(&format!("{side}{row}")).ok_or_else(|| empty(side)));
        let adjustment = Adjustment {
            id: row_id(id, places.next().unwrap_or_default()),
            debit: account_called(tx, debit?).await?,
            credit: account_called(tx, credit?).await?,
            amount: Amount::new(amount).map_err(|fault| Problem::bad_request(format!("the amount {fault}")))?,
            by: by.clone().into(),
            occurred_at: input.parse::<Day>("occurredAt", "date")?.map(Day::start),
            agency: agency(tx, input).await?,
            settles: input.number("settles", "letter")?,
            accepts_difference: input.has("acceptDifference"),
            purpose: input.parse::<Purpose>("purpose", "purpose")?,
            document: input.text("document"),
        };
        rows.push((row.into(), adjustment));
    }
    if rows.is_empty() { Err(Problem::bad_request("every amount is zero").into()) } else { Ok(rows) }
}

async fn agency(tx: &mut ReadTx, input: &Input) -> Result<Option<Uuid>> {
    let Some(text) = input.get("agencyId") else { return Ok(None) };
    Ok(account_called(tx, &format!("{}: {text}", AccountKind::AgencyCommission)).await?.holder())
}
