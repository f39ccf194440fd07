//! A bank's statement in a form: its fields, and reading what was sent.

use kernel_pages::{Field, File};
use kernel_values::text;
use wallet_audit::bank::{BankHeadings, BankStatement};
use wallet_domain::{bank::Flow, term};

use super::request::ConsoleRequest;
use crate::error::Result;

pub const SAMPLE_NAME: &str = "kl_to_1c.txt";

/// Those that a table may need.
pub fn fields() -> Vec<Field> {
    let texts = ["dateColumn", "purposeColumn", "amountColumn", "carriedOut", "notCarriedOut", "bankAccount", "days"]
        .map(Field::empty);
    let minus = Field::choice("debitMinus", Some(""), Flow::ALL.map(|flow| (flow.to_string(), term(flow))));
    texts.into_iter().chain([minus.or("—")]).collect()
}

/// Texts with commas between them.
pub fn list(r: &ConsoleRequest, name: &str) -> Vec<String> {
    r.input.get(name).into_iter().flat_map(|texts| texts.split([',', ';'])).map(|text| text.trim().into()).collect()
}

pub fn read(r: &ConsoleRequest) -> Result<BankStatement> {
    let mut r = r.clone();
    if let Some(bytes) = r.app.sample_statement.clone().filter(|_| r.input.has("sample") && r.input.file.is_none()) {
        r.input.file = Some(File { name: SAMPLE_NAME.into(), bytes });
    }
    let (file, options) = r.table()?;
    let [date, purpose, amount] = ["dateColumn", "purposeColumn", "amountColumn"].map(|name| r.input.text(name));
    let [carried_out, not_carried_out] = ["carriedOut", "notCarriedOut"].map(|name| list(&r, name));
    let debit_minus = r.optional("debitMinus", text::parsed)?;
    let headings = BankHeadings {
        date,
        purpose,
        amount,
        carried_out,
        not_carried_out,
        debit_minus,
        account: r.input.text("bankAccount"),
    };
    Ok(BankStatement::read(&file.bytes, &options, &headings)?)
}
