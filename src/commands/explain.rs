use anyhow::Result;
use uuid::Uuid;

use crate::{context::Context, output::note, report::ReportOptions};

#[derive(clap::Args)]
pub struct Args {
    /// Of a holder, account, accrual, referral, receipt, payout order or item, adjustment or fact
    #[arg(value_name = "GUID")]
    id: Uuid,
    #[command(flatten)]
    report: ReportOptions,
}

pub async fn run(Args { id, report }: Args, context: &mut Context) -> Result<()> {
    let mut tx = context.snapshot().await?;
    let what = format!("explanation of {id}");
    let explained = report.write(context, &what, async |sink| {
        let found = wallet_audit::explain::explain(&mut tx, id, report.lang, sink).await?;
        Ok(sink.finish().map(|()| found)?)
    });
    if explained.await? {
        return Ok(());
    }
    let nothing = report.lang.pick("Nothing in the wallet has the id", "В кошельке нет ничего с идентификатором");
    if context.out.json {
        note(format_args!("{nothing} {id}."))
    } else {
        context.out.line(format_args!("{nothing} {id}."))?
    }
    Ok(())
}
