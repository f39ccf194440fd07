use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use kernel_sheets::sheet::read_amount;
use uuid::Uuid;
use wallet_api::Permission;
use wallet_audit::{
    AccountName,
    adjustments_file::{self, Defaults},
};
use wallet_domain::{
    Amount, Purpose, Timestamp,
    rules::{adjustment::Adjustment, approval::Instruction},
};

use crate::{
    context::Context,
    input::{self, SheetOptions},
    manual::{self, PersonOptions, and_woken},
    options::ReaderOptions,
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
    /// The time or Moscow day that it belongs to [default: now]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
    /// The agency in whose part of the agent's balance it counts
    #[arg(long, value_name = "GUID")]
    agency: Option<Uuid>,
    /// Take this dead letter's place, so that a corrected message posts nothing
    #[arg(long, value_name = "LETTER")]
    settles: Option<i64>,
    /// It is meant to differ from the letter's message, and completes the settlement
    #[arg(long)]
    accept_difference: bool,
    /// What it is for: agency-payment, revenue-withdrawal, bank-fee, write-off, correction, agent-payment,
    /// partner-payment, debt-repayment, developer-advance, developer-refund or opening-balance
    #[arg(long)]
    purpose: Option<Purpose>,
    /// The number of the paper behind it, such as a payment order
    #[arg(long, value_name = "NUMBER")]
    document: Option<String>,
    /// Post every row of this CSV or XLSX file, or none. Its columns are Id, Debit, Credit and Amount, and where wanted
    /// Reason, Actor, OccurredAt, Agency, Settles, Purpose and Document
    #[arg(long, conflicts_with_all = ["id", "debit", "credit", "amount", "settles"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetOptions,
    /// Check everything, list what would be posted, and post nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let file = args.file.as_deref().map(input::read_table).transpose()?;
    let Args { occurred_at, agency, settles, accept_difference: accepts_difference, purpose, dry_run, .. } = args;
    let document = args.document.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let person = args.person.identify(&[Permission::Adjust]).await?;
    let mut writer = context.writer().await?;
    let mut tx = writer.db().begin_read().await?;
    let name = args.file.as_deref().map(Path::display);
    let (rows, adjustments): (Vec<_>, Vec<_>) =
        match (name.as_ref().zip(file), args.id, args.debit.zip(args.credit), args.amount) {
            (Some((name, bytes)), ..) => {
                let (actor, is_actor_proven) = (person.name.clone(), person.authority.is_proven);
                let defaults = Defaults {
                    reason: args.reason,
                    actor,
                    is_actor_proven,
                    occurred_at,
                    agency,
                    accepts_difference,
                    purpose,
                    document,
                };
                let read = adjustments_file::read(&mut tx, bytes, &args.sheet.options(), &defaults).await;
                let (rows, reading) = read.with_context(|| name.to_string())?;
                input::tell_of(name, &reading);
                rows.into_iter().unzip()
            }
            (None, Some(id), Some((debit, credit)), Some(amount)) => {
                let amount =
                    read_amount(&amount).and_then(|kopecks| Amount::new(kopecks).map_err(|fault| fault.to_string()));
                let amount = amount.map_err(|fault| anyhow!("the amount {fault}"))?;
                let by = person.because(&args.reason.unwrap_or_default())?.into();
                let (debit, credit) = (debit.resolve(&mut tx).await?, credit.resolve(&mut tx).await?);
                (
                    Vec::new(),
                    vec![Adjustment {
                        id,
                        debit,
                        credit,
                        amount,
                        by,
                        occurred_at,
                        agency,
                        settles,
                        accepts_difference,
                        purpose,
                        document,
                    }],
                )
            }
            _ => unreachable!("clap asks for one or the other"),
        };
    drop(tx);

    let answer =
        writer.instruct(Instruction::Adjust(adjustments), person.authority, args.reading.reader(), dry_run).await;
    let answer = match answer.map_err(|error| (name.zip(error.place()), manual::explained(error))) {
        Err((Some((name, place)), error)) => bail!("{name}: row {}: {error}; nothing was posted", rows[place]),
        answer => answer.map_err(|(_, error)| error)?,
    };
    let (all, new) = (answer.adjusted.len(), answer.adjusted.iter().filter(|adjusted| adjusted.is_new).count());
    let before = if new < all { format!("; {} posted before", all - new) } else { String::new() };
    let verb = if dry_run { "Would post" } else { "Posted" };
    let done = format!("{verb} {}{}{before}.", counted(new, "adjustment"), and_woken(&answer));
    manual::report(&mut context.out, &answer, dry_run, &done)
}
