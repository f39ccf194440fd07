use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use wallet_audit::bank::{BankHeadings, BankStatement, Terms};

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

fn with_flags(error: wallet_audit::Error) -> anyhow::Error {
    match error.to_string() {
        fault if fault.contains("column") => {
            anyhow!("{fault} (see --date-column, --purpose-column and --amount-column)")
        }
        _ => error.into(),
    }
}

pub async fn run(file: &Path, args: super::Args, context: &mut Context) -> Result<()> {
    let (Options { days, set_aside, date_column, purpose_column, .. }, name) = (args.bank, file.display());
    let headings = BankHeadings { date: date_column, purpose: purpose_column, amount: args.amount_column };
    let statement = BankStatement::read(&input::read_table(file)?, &args.sheet.options(), &headings)
        .map_err(with_flags)
        .with_context(|| name.to_string())?;
    input::tell_of(&name, &statement.reading);
    let terms = Terms { period: args.period.period()?, days: days.unwrap_or(Terms::DAYS), set_aside };
    let result = statement.compare(&mut context.begin_read().await?, &terms).await?;
    let out = &mut context.out;
    out.needs_attention = result.differences > 0;
    if out.json && args.report.out.is_none() {
        return Ok(result.rows().try_for_each(|row| out.json_line(&row))?);
    }
    let what = format!("reconciliation with the bank from {} to {}", result.from.0, result.to.0);
    args.report.write(context, &what, async |sink| result.write(sink)).await
}
