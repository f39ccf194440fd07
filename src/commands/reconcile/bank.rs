use std::path::{Path, PathBuf};

use anyhow::Result;
use wallet_audit::bank::Terms;

use crate::{
    bank_file::{self, StatementOptions},
    context::Context,
};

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
    #[command(flatten)]
    pub statement: StatementOptions,
}

pub async fn run(file: &Path, args: super::Args, context: &mut Context) -> Result<()> {
    let Options { days, set_aside, statement, .. } = args.bank;
    let statement = statement.read(file, args.amount_column, &args.sheet)?;
    let terms = Terms { period: args.period.period()?, days: days.unwrap_or(Terms::DAYS), set_aside };
    let result = statement.compare(&mut context.begin_read().await?, &terms).await?;
    bank_file::show(&result, &args.report, context).await
}
