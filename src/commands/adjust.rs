use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail};
use kernel_sheets::sheet::read_amount;
use uuid::Uuid;
use wallet_api::views::AdjustedView;
use wallet_audit::{
    AccountName,
    adjustments_file::{self, Defaults},
};
use wallet_domain::{Amount, Attribution, Timestamp, rules::adjustment::Adjustment};
use wallet_posting::ManualError;

use crate::{
    context::Context,
    input::{self, SheetOptions},
    options::{ActorOption, CurrencyOption},
    output::counted,
};

#[derive(clap::Args)]
pub struct Args {
    /// A new Guid of your choosing. The same adjustment under it again does nothing
    #[arg(long, value_name = "GUID", required_unless_present = "file")]
    id: Option<Uuid>,
    /// The account to take from: KIND:HOLDER, KIND alone for the system's two, or its id
    #[arg(long, value_name = "ACCOUNT", required_unless_present = "file")]
    debit: Option<AccountName>,
    /// The account to add to
    #[arg(long, value_name = "ACCOUNT", required_unless_present = "file")]
    credit: Option<AccountName>,
    /// In rubles
    #[arg(long, required_unless_present = "file", allow_hyphen_values = true)]
    amount: Option<String>,
    /// Why, for the record
    #[arg(long, required_unless_present = "file")]
    reason: Option<String>,
    #[command(flatten)]
    actor: ActorOption,
    /// The time or Moscow day that it belongs to [default: now]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
    /// The agency in whose part of the agent's balance it counts
    #[arg(long, value_name = "GUID")]
    agency: Option<Uuid>,
    /// Take this dead letter's place, so that a corrected message posts nothing
    #[arg(long, value_name = "LETTER")]
    settles: Option<i64>,
    /// Post every row of this CSV or XLSX file, or none. Its columns are Id, Debit, Credit and Amount, and where wanted
    /// Reason, Actor, OccurredAt, Agency and Settles
    #[arg(long, conflicts_with_all = ["id", "debit", "credit", "amount", "settles"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetOptions,
    /// Check everything, and post nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    currency: CurrencyOption,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let file = args.file.as_deref().map(|path| anyhow::Ok((path.display(), input::read_table(path)?))).transpose()?;
    let Args { occurred_at, agency, settles, dry_run, .. } = args;
    let defaults = Defaults { reason: args.reason, actor: args.actor.name()?, occurred_at, agency };
    let mut writer = context.writer().await?;
    let mut tx = writer.books().snapshot().await?;
    let (rows, adjustments): (Vec<_>, Vec<_>) = match (&file, args.id, args.debit.zip(args.credit), args.amount) {
        (Some((name, bytes)), ..) => {
            let rows = adjustments_file::read(&mut tx, bytes, &args.sheet.options(), &defaults).await;
            rows.with_context(|| name.to_string())?.into_iter().unzip()
        }
        (None, Some(id), Some((debit, credit)), Some(amount)) => {
            let amount =
                read_amount(&amount).and_then(|kopecks| Amount::new(kopecks).map_err(|fault| fault.to_string()));
            let amount = amount.map_err(|fault| anyhow!("the amount {fault}"))?;
            let by =
                Attribution::new(&defaults.actor, &defaults.reason.unwrap_or_default()).map_err(anyhow::Error::msg)?;
            let (debit, credit) = (debit.resolve(&mut tx).await?, credit.resolve(&mut tx).await?);
            (Vec::new(), vec![Adjustment { id, debit, credit, amount, by, occurred_at, agency, settles }])
        }
        _ => unreachable!("clap asks for one or the other"),
    };
    drop(tx);

    let (adjusted, woken) = match (writer.adjust(&adjustments, args.currency.reader(), dry_run).await, file) {
        (Err(ManualError::Refused(index, refusal)), Some((name, _))) => {
            bail!("{name}: row {}: {refusal}; nothing was posted", rows[index])
        }
        (result, _) => result?,
    };
    let out = &mut context.out;
    if out.json {
        return Ok(adjusted.iter().try_for_each(|adjusted| out.json_line(&AdjustedView::new(adjusted, dry_run)))?);
    }
    let new = adjusted.iter().filter(|adjusted| adjusted.is_new).count();
    let mut words = format!("{} {}", if dry_run { "Would post" } else { "Posted" }, counted(new, "adjustment"));
    if woken > 0 {
        words += &format!(" and {} that had been waiting", counted(woken, "operation"));
    }
    if new < adjusted.len() {
        words += &format!("; {} posted before", adjusted.len() - new);
    }
    Ok(out.line(words + ".")?)
}
