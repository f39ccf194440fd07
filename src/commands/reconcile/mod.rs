mod balances;
mod bank;
mod events;

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use wallet_audit::reconcile::{Headings, Register};
use wallet_ingest::file::Format;

use crate::{
    context::Context,
    input::{self, SheetOptions},
    options::{ReaderOptions, TopicOptions},
    output::{counted, note},
    report::{PeriodOptions, ReportOptions},
};

#[derive(clap::Args)]
pub struct Args {
    /// CSV or XLSX, with an id and an amount on each row; `-` is standard input
    #[arg(required_unless_present_any = ["bank", "balances"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    bank: bank::Options,
    #[command(flatten)]
    period: PeriodOptions,
    /// The heading of the ids, if it is not Id or Идентификатор
    #[arg(long, value_name = "HEADING")]
    id_column: Option<String>,
    /// The heading of the amounts, if it is not Amount or Сумма
    #[arg(long, value_name = "HEADING")]
    amount_column: Option<String>,
    #[command(flatten)]
    sheet: SheetOptions,
    /// The file is a dump of the topics, as for `ingest`. Nothing is posted
    #[arg(long, conflicts_with_all = ["id_column", "amount_column", "encoding", "sheet"])]
    events: bool,
    /// Each of the dump's records is a bare payload of this topic
    #[arg(long, requires = "events")]
    topic: Option<String>,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    topics: TopicOptions,
    #[command(flatten)]
    balances: balances::Options,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let file = args.bank.bank.clone().or(args.balances.balances.clone()).or(args.file.clone()).unwrap_or_default();
    let (period, name) = (args.period.period()?, file.display().to_string());
    let out = args.report.out.as_ref().and_then(|out| out.canonicalize().ok());
    ensure!(out.is_none() || out != file.canonicalize().ok(), "--out would write over {name}");
    if args.bank.bank.is_some() {
        return bank::run(&file, args, context).await;
    }
    ensure!(args.bank.statement == Default::default(), "the options for a bank's statement need --bank");
    if args.balances.balances.is_some() {
        return balances::run(&file, args, context).await;
    }
    let mut unread = 0;
    let result = if args.events {
        let format = Format {
            reader: args.reading.reader(),
            names: args.topics.names(),
            topic: args.topics.parse(args.topic.as_deref())?,
        };
        let (input, mut tx) = (input::open(&file)?, context.begin_read().await?);
        let (dump, skipped) = events::read(&mut tx, input, format, period).await?;
        if dump.unreadable > 0 {
            note(format_args!(
                "{name}: {} could not be compared, for want of an id",
                counted(dump.unreadable, "message")
            ));
        }
        unread = skipped + dump.unreadable;
        dump.compare(&mut tx).await?
    } else {
        let headings = Headings { id: args.id_column, amount: args.amount_column };
        let register =
            Register::read(&input::read_table(&file)?, &args.sheet.options(), &headings).context(name.clone())?;
        input::tell_of(&name, &register.reading);
        register.compare(&mut context.begin_read().await?, period).await?
    };
    let out = &mut context.out;
    out.needs_attention = result.differences_count() > 0 || unread > 0;
    if out.json && args.report.out.is_none() {
        return result.each_difference(|difference| Ok(out.json_line(&difference)?));
    }
    args.report
        .write(context, period.title(format!("reconciliation with {name}")), async |sink| result.write(sink))
        .await
}
