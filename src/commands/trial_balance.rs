use anyhow::Result;
use wallet_audit::{KnownAt, titles, trial_balance::TrialBalance};

use crate::{
    context::Context,
    report::{KnownAtOption, PeriodOptions, ReportOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    period: PeriodOptions,
    #[command(flatten)]
    known: KnownAtOption,
    /// Also list the facts that were recorded after --known-at and would change the figures
    #[arg(long, requires = "known_at")]
    late: bool,
    #[command(flatten)]
    report: ReportOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (period, mut tx) = (args.period.period()?, context.begin_read().await?);
    let known = KnownAt::position(args.known.known_at, &mut tx).await?;
    let what = period.title(titles::TRIAL_BALANCE);
    args.report
        .write(context, what, async move |sink| {
            TrialBalance::read(&mut tx, period, known, args.late).await?.write(sink)
        })
        .await
}
