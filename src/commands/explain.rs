use anyhow::Result;
use kernel_values::{Phrase, phrase};

use crate::{context::Context, output::note, report::ReportOptions};

#[derive(clap::Args)]
pub struct Args {
    /// The Guid of a holder, account, deal, accrual, referral, receipt, payout order or item, adjustment or fact; or a name,
    /// ИНН or number in the directory
    #[arg(value_name = "ID")]
    id: String,
    #[command(flatten)]
    report: ReportOptions,
}

pub async fn run(Args { id, report }: Args, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    // A name must not reach the log.
    let what = uuid::Uuid::try_parse(&id).map_or("explanation".into(), |id| format!("explanation of {id}"));
    let explained = report.write(context, Phrase::verbatim(what), async |sink| {
        let found = wallet_audit::explain::search(&mut tx, &id, sink).await?;
        Ok(sink.finish().map(|()| found)?)
    });
    if explained.await? {
        return Ok(());
    }
    let nothing = phrase!("nothing-in-wallet-has-id", id).shown(report.lang);
    if context.out.json {
        note(nothing)
    } else {
        context.out.line(nothing)?
    }
    Ok(())
}
