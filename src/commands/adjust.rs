use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use kernel_sheets::sheet::read_amount;
use uuid::Uuid;
use wallet_domain::{Amount, Purpose, Timestamp};
use wallet_operations::{
    Adjust, NewAdjustment, Places,
    adjustments_file::{self, Defaults},
};
use wallet_posting::step::Mode;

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
    /// The account to take from: KIND:HOLDER, KIND alone for the system's two, or its id. A holder is a Guid, a whole
    /// name or an ИНН
    #[arg(long, value_name = "ACCOUNT", required_unless_present = "file")]
    debit: Option<String>,
    /// The account to add to
    #[arg(long, value_name = "ACCOUNT", required_unless_present = "file")]
    credit: Option<String>,
    /// In rubles
    #[arg(long, required_unless_present = "file", allow_hyphen_values = true)]
    amount: Option<String>,
    /// Why, for the record
    #[arg(long, required_unless_present = "file")]
    reason: Option<String>,
    /// The time or Moscow day that it belongs to [default: that of the letter that it settles, or else now]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
    /// The agency in whose part of the agent's balance it counts
    #[arg(long, value_name = "HOLDER")]
    agency: Option<String>,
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
    let Args {
        reason,
        occurred_at,
        agency,
        settles,
        accept_difference: accepts_difference,
        purpose,
        document,
        dry_run,
        ..
    } = args;
    let request = match (&args.file, args.id.zip(args.amount), args.debit.zip(args.credit)) {
        (Some(path), ..) => {
            let defaults = Defaults { reason, occurred_at, agency, accepts_difference, purpose, document };
            let read = adjustments_file::read(&input::read_table(path)?, &args.sheet.options(), &defaults);
            let (request, reading) = read.with_context(|| path.display().to_string())?;
            input::tell_of(path.display(), &reading);
            request
        }
        (None, Some((id, amount)), Some((debit, credit))) => {
            let amount = read_amount(&amount).and_then(|kopecks| Ok(Amount::new(kopecks)?));
            let amount = amount.map_err(|fault| anyhow!("the amount {fault}"))?;
            let [debit, credit, reason] = [debit, credit, reason.unwrap_or_default()].map(Into::into);
            let (actor, agency) = (None, agency.map(Into::into));
            let new = NewAdjustment {
                id,
                debit,
                credit,
                amount,
                reason,
                actor,
                occurred_at,
                agency,
                settles,
                accepts_difference,
                purpose,
                document,
            };
            Adjust { adjustments: vec![new], places: Places::Counted }
        }
        _ => unreachable!("clap asks for one or the other"),
    };
    let person = args.person.identify().await?;
    let answer = context.take(&person, request, Mode::unless_dry_run(dry_run), args.reading.reader()).await;
    let answer = match args.file {
        Some(path) => answer.with_context(|| format!("nothing was posted from {}", path.display()))?,
        None => answer?,
    };

    let (all, new) = (answer.adjusted.len(), answer.new_facts().count());
    let before = if new < all { format!("; {} posted before", all - new) } else { String::new() };
    let verb = if dry_run { "Would post" } else { "Posted" };
    let done = format!("{verb} {}{}{before}.", counted(new, "adjustment"), and_woken(&answer));
    manual::report(&mut context.out, &answer, dry_run, &done)
}
