//! Holding the wallet against a bank's statement, or against a register.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use kernel_pages::{Button, Card, Field, Page, PageRequest};
use kernel_sheets::{report::Sink, sheet::Reading};
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, text, words};
use wallet_audit::{
    bank::Terms,
    reconcile::{Headings, Register},
    titles,
};
use wallet_operations::SaveStatement;

use super::{
    bank_file::{self, SAMPLE_NAME},
    report::{Work, Writing},
    request::ConsoleRequest,
    wording::{day_in_words, of_reading},
};
use crate::error::Result;

struct Outcome {
    differences: usize,
    reading: Reading,
    period: Phrase,
}

fn form(r: &ConsoleRequest, own: Option<Field>, columns: Vec<Field>) -> Card {
    let folded = columns.into_iter().chain(Field::of_table()).collect();
    Card { folded: Some((words!("other-headings-sheet-or-encoding"), folded)), ..Card::new("compare") }
        .wide()
        .field(Field::file())
        .fields(r.period_fields())
        .field(own)
        .button(Button::new(words!("compare"), r.path()))
}

/// The page shows its help until a file has been sent.
async fn compare(
    r: ConsoleRequest,
    (what, help): (Words, Words),
    page: Page,
    write: impl Writing<Outcome>,
) -> Result<Response> {
    if r.draft.is_none() || r.notice.is_some() {
        return r.draw(page.about(help)).await;
    }
    let page = |r: &ConsoleRequest, cards, outcome| {
        let Some(Outcome { differences, reading, period }) = outcome else { return page.about(help) };
        let page = match differences {
            0 => page.notice("good", Some(words!("file-and-wallet-agree"))),
            count => page.notice("bad", Some(phrase!("differences-found", count))),
        };
        r.listing(
            of_reading(&reading).into_iter().fold(page.about(period), |page, line| page.notice("", Some(line))),
            cards,
        )
    };
    r.report((what, Work::Heavy), write, page).await
}

pub async fn with_bank(r: ConsoleRequest) -> Result<Response> {
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let days = r.optional("days", text::whole)?.unwrap_or(Terms::DAYS);
        let terms = Terms { period: r.period()?, days, set_aside: bank_file::list(r, "setAside") };
        let result = bank_file::read(r)?.compare(tx, &terms).await?;
        result.write_differences_first(sink)?;
        let period = phrase!("between-days", from = day_in_words(result.from.0), to = day_in_words(result.to.0));
        Ok(Outcome { differences: result.differences, reading: result.reading().clone(), period })
    };
    let save = Button::link(words!("save-statement-button"), "/console/statements/save".into());
    let mut form = form(&r, Some(Field::empty("setAside")), bank_file::fields())
        .field((r.input.has("sample") && r.input.file.is_none()).then(|| Field::hidden("sample", 1)))
        .button(r.may::<SaveStatement>().then_some(save));
    if r.app.sample_statement.is_some() {
        form = form
            .button(Button::link(words!("try-sample-statement"), r.path().into()).sending("sample", "1"))
            .link(Button::link(words!("download-it"), "/console/bank/sample".into()));
    }
    let help = words!("bank-help");
    compare(r, (titles::BANK, help), Page::new(words!("reconcile-with-bank")).card(form), write).await
}

pub async fn with_register(mut r: ConsoleRequest) -> Result<Response> {
    if r.draft.is_none() {
        r.default_to_last_month().await?;
    }
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let (file, options) = r.table()?;
        let headings = Headings { id: r.input.text("idColumn"), amount: r.input.text("amountColumn") };
        let register = Register::read(&file.bytes, &options, &headings)?;
        let result = register.compare(tx, r.period()?).await?;
        result.write(sink)?;
        Ok(Outcome { differences: result.differences_count(), reading: register.reading, period: r.period_in_words() })
    };
    let help = words!("register-help");
    let page = Page::new(words!("reconcile-with-register")).card(form(
        &r,
        None,
        ["idColumn", "amountColumn"].map(Field::empty).into(),
    ));
    compare(r, (words!("title-register"), help), page, write).await
}

pub async fn sample(r: ConsoleRequest) -> Result<Response> {
    let statement = r.app.sample_statement.clone().ok_or_else(PageRequest::no_such_page)?;
    let disposition = format!("attachment; filename=\"{SAMPLE_NAME}\"");
    let headers =
        [(header::CONTENT_TYPE, "text/plain; charset=windows-1251"), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, statement).into_response())
}
