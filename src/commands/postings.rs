use std::path::PathBuf;

use anyhow::{Context as _, Result};
use wallet_audit::{
    KnownAt,
    postings::{Chart, Postings},
    titles,
};

use crate::{
    context::Context,
    input::{self, SheetOptions},
    report::{KnownAtOption, PeriodOptions, ReportOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    period: PeriodOptions,
    #[command(flatten)]
    known: KnownAtOption,
    /// A table with the columns Kind and Code, which gives each kind of account the company's own code
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetOptions,
    #[command(flatten)]
    report: ReportOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let read_chart = |path: &PathBuf| {
        let (chart, reading) = Chart::read(&input::read_table(path)?, &args.sheet.options())
            .with_context(|| path.display().to_string())?;
        input::tell_of(path.display(), &reading);
        anyhow::Ok(chart)
    };
    let (chart, period, mut tx) =
        (args.chart.as_ref().map(read_chart).transpose()?, args.period.period()?, context.begin_read().await?);
    let known = KnownAt::position(args.known.known_at, &mut tx).await?;
    let postings = Postings::read(&mut tx, period, known, chart.as_ref()).await?;
    args.report.write(context, period.title(titles::POSTINGS), async |sink| postings.write(sink)).await
}
