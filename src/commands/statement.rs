use anyhow::Result;
use wallet_audit::{
    KnownAt, open_account_called,
    statement::{Scope, Statement},
    titles,
};

use crate::{
    context::Context,
    report::{KnownAtOption, PeriodOptions, ReportOptions},
};

#[derive(clap::Args)]
pub struct Args {
    /// KIND:HOLDER, KIND alone for the system's two, or the account's id
    account: String,
    #[command(flatten)]
    period: PeriodOptions,
    #[command(flatten)]
    known: KnownAtOption,
    #[command(flatten)]
    report: ReportOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (period, tx) = (args.period.period()?, &mut context.begin_read().await?);
    let (account, known) =
        (open_account_called(tx, &args.account).await?.account, KnownAt::position(args.known.known_at, tx).await?);
    let scope = Scope { account, period, known };
    let statement = Statement::open(tx, scope, None, i64::MAX).await?;
    let what = period.title(titles::statement(account));
    args.report.write(context, what, async |sink| statement.write(tx, scope, sink).await).await
}
