//! Holding the wallet against a bank's statement, or against a register.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_sheets::{report::Sink, sheet::Reading};
use kernel_store::ReadTx;
use wallet_audit::{
    bank::{BankHeadings, BankStatement, Terms},
    reconcile::{Headings, Register},
};
use wallet_domain::Day;

use super::{
    report::Work,
    request::{self, ConsoleRequest, render},
    table::{Table, Tables},
    wording::day_in_words,
};
use crate::error::Result;

#[derive(Template)]
#[template(path = "reconcile.html")]
struct Page {
    f: ConsoleRequest,
    is_bank: bool,
    outcome: Option<Outcome>,
    tables: Tables,
}

struct Outcome {
    differences: usize,
    reading: Reading,
    /// Where the statement gave them.
    days: Option<[Day; 2]>,
}

impl Page {
    fn period(&self, outcome: &Outcome) -> String {
        let (f, days) = (&self.f, outcome.days.map(|days| days.map(|day| day_in_words(day, self.f.lang))));
        days.map_or(f.period_in_words(), |[from, to]| format!("{} {from} {} {to}", f.t("From", "С"), f.t("to", "по")))
    }
}

async fn compare(
    f: ConsoleRequest,
    what: &str,
    is_bank: bool,
    write: impl AsyncFnOnce(&mut ReadTx, &mut dyn Sink) -> Result<Outcome> + Send + 'static,
) -> Result<Response> {
    let page = |f, tables, outcome| Page { f, is_bank, outcome, tables };
    if f.is_submitted() {
        f.report((what, Work::Heavy), write, page).await
    } else {
        Ok(render(f.status(), page(f, Tables::default(), None)))
    }
}

pub async fn with_bank(f: ConsoleRequest) -> Result<Response> {
    let input = f.input.clone();
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let ((file, options), days) = (input.table()?, input.number("days", "days")?.unwrap_or(Terms::DAYS));
        let [date, purpose, amount] = ["dateColumn", "purposeColumn", "amountColumn"].map(|name| input.text(name));
        let statement = BankStatement::read(&file.bytes, &options, &BankHeadings { date, purpose, amount })?;
        let set_aside = input.get("setAside").into_iter().flat_map(|texts| texts.split([',', ';'])).map(Into::into);
        let result = statement
            .compare(tx, &Terms { period: request::period(&input)?, days, set_aside: set_aside.collect() })
            .await?;
        result.write_differences_first(sink)?;
        let (differences, days) = (result.differences, Some([result.from.0, result.to.0]));
        Ok(Outcome { differences, reading: statement.reading, days })
    };
    compare(f, "reconciliation with the bank", true, write).await
}

pub async fn with_register(mut f: ConsoleRequest) -> Result<Response> {
    if f.draft.is_none() {
        f.default_to_last_month().await?;
    }
    let (input, lang) = (f.input.clone(), f.lang);
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let ((file, options), headings) =
            (input.table()?, Headings { id: input.text("idColumn"), amount: input.text("amountColumn") });
        let register = Register::read(&file.bytes, &options, &headings)?;
        let result = register.compare(tx, request::period(&input)?, lang).await?;
        result.write(sink)?;
        Ok(Outcome { differences: result.differences_count(), reading: register.reading, days: None })
    };
    compare(f, "reconciliation with a register", false, write).await
}

pub async fn sample(f: ConsoleRequest) -> Result<Response> {
    let statement = f.app.sample_statement.clone().ok_or_else(|| Problem::not_found("there is no such page"))?;
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=windows-1251"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"kl_to_1c.txt\""),
    ];
    Ok((headers, statement).into_response())
}
