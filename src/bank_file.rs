//! Reading a bank's statement, and showing how it compares.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use kernel_values::Door;
use wallet_audit::{
    Error, Period,
    bank::{BankHeadings, BankStatement, Comparison},
    titles,
};
use wallet_domain::bank::Flow;

use crate::{
    context::Context,
    input::{self, SheetOptions},
    output::{counted, note},
    report::ReportOptions,
};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "A statement that is a table")]
pub struct StatementOptions {
    /// The heading of the statement's dates, if it is not a usual one or there are several
    #[arg(long, value_name = "HEADING")]
    date_column: Option<String>,
    /// The same for the purposes
    #[arg(long, value_name = "HEADING")]
    purpose_column: Option<String>,
    /// A status that means that the payment was carried out. Repeat it for several
    #[arg(long, value_name = "STATUS")]
    carried_out: Vec<String>,
    /// One that means that it was not
    #[arg(long, value_name = "STATUS")]
    not_carried_out: Vec<String>,
    /// What a minus in the column of debits means: money in, or out
    #[arg(long, value_name = "in|out")]
    debit_minus: Option<Flow>,
    /// The number of the account that it is of, if it does not say and you have several
    #[arg(long, value_name = "NUMBER")]
    account: Option<String>,
}

impl StatementOptions {
    pub fn read(self, file: &Path, amount: Option<String>, sheet: &SheetOptions) -> Result<BankStatement> {
        let Self { date_column: date, purpose_column: purpose, carried_out, not_carried_out, debit_minus, account } =
            self;
        let headings = BankHeadings { date, purpose, amount, carried_out, not_carried_out, debit_minus, account };
        let statement = BankStatement::read(&input::read_table(file)?, &sheet.options(), &headings);
        let for_a_command = |error| match error {
            Error::Input(fault) => anyhow!(fault.shown(Door::Command)),
            other @ (Error::NotFound(_) | Error::Io(_) | Error::Store(_)) => other.into(),
        };
        let statement = statement.map_err(for_a_command).with_context(|| file.display().to_string())?;
        input::tell_of(file.display(), &statement.reading);
        Ok(statement)
    }
}

pub async fn show(result: &Comparison, report: &ReportOptions, context: &mut Context) -> Result<()> {
    if let Some(count) = result.lines_outside() {
        note(format_args!("Not listed: {} outside the period.", counted(count, "line")));
    }
    let out = &mut context.out;
    out.needs_attention = result.differences > 0;
    if out.json && report.out.is_none() {
        return Ok(result.rows().try_for_each(|row| out.json_line(&row))?);
    }
    let what = Period::new(Some(result.from.0), Some(result.to.0))?.title(titles::BANK);
    report.write(context, what, async |sink| result.write(sink)).await
}
