use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use wallet_audit::{
    Period,
    bank::{BankHeadings, BankStatement, Terms},
    titles,
};

use crate::{context::Context, input};

#[derive(clap::Args)]
pub struct Options {
    /// Compare the wallet's cash with this bank statement instead: 1CClientBankExchange, CSV or XLSX
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "events", "id_column"])]
    pub bank: Option<PathBuf>,
    /// How many days a bank's line and what it matches by amount may be apart [default: 5]
    #[arg(long, value_name = "N", requires = "bank")]
    days: Option<u16>,
    /// Set aside the lines whose purpose or counterparty has this text, such as rent. Repeat it for several
    #[arg(long, value_name = "TEXT", requires = "bank", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    set_aside: Vec<String>,
    /// The heading of the statement's dates, if it is not a usual one or there are several
    #[arg(long, value_name = "HEADING", requires = "bank")]
    date_column: Option<String>,
    /// The same for the purposes
    #[arg(long, value_name = "HEADING", requires = "bank")]
    purpose_column: Option<String>,
}

pub async fn run(file: &Path, args: super::Args, context: &mut Context) -> Result<()> {
    let (Options { days, set_aside, date_column, purpose_column, .. }, name) = (args.bank, file.display());
    let headings = BankHeadings { date: date_column, purpose: purpose_column, amount: args.amount_column };
    let statement = BankStatement::read(&input::read_table(file)?, &args.sheet.options(), &headings)
        .with_context(|| name.to_string())?;
    input::tell_of(&name, &statement.reading);
    let terms = Terms { period: args.period.period()?, days: days.unwrap_or(Terms::DAYS), set_aside };
    let result = statement.compare(&mut context.begin_read().await?, &terms).await?;
    let out = &mut context.out;
    out.needs_attention = result.differences > 0;
    if out.json && args.report.out.is_none() {
        return Ok(result.rows().try_for_each(|row| out.json_line(&row))?);
    }
    let what = Period::new(Some(result.from.0), Some(result.to.0))?.title(titles::BANK);
    args.report.write(context, what, async |sink| result.write(sink)).await
}
