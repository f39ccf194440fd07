use anyhow::Result;
use uuid::Uuid;
use wallet_api::Permission;
use wallet_domain::{
    Timestamp,
    rules::approval::{Instruction, Reversed},
};
use wallet_posting::Reader;

use crate::{
    context::Context,
    manual::{self, PersonOptions, and_woken},
    output::counted,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Args {
    /// The id that the adjustment was posted under
    #[arg(value_name = "GUID", group = "what")]
    id: Option<Uuid>,
    /// Undo every adjustment that settles this dead letter
    #[arg(long, value_name = "LETTER", group = "what")]
    settlement: Option<i64>,
    /// Why, for the record
    #[arg(long, default_value = "reversed")]
    reason: String,
    /// The time or Moscow day that it belongs to, no earlier than the adjustment [default: now; with --settlement, each
    /// adjustment's own; if that is in a closed period, the first open day]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
    /// List what would be posted, and post nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let person = args.person.identify(&[Permission::Adjust]).await?;
    let what = args.settlement.map_or(Reversed::Adjustment(args.id.unwrap_or_default()), Reversed::Settlement);
    let instruction = Instruction::Reverse { what, by: person.because(&args.reason)?, occurred_at: args.occurred_at };
    let answer = context.writer().await?.instruct(instruction, person.authority, Reader::default(), args.dry_run).await;
    let answer = answer.map_err(manual::explained)?;
    let new = answer.adjusted.iter().filter(|adjusted| adjusted.is_new).count();
    let position = answer.adjusted.iter().map(|adjusted| adjusted.position).max().unwrap_or_default();
    let done = match (new, args.dry_run, args.settlement) {
        (0, ..) => format!("It was already reversed at position {position}."),
        (_, true, _) => format!("Would post {}{}.", counted(new, "reversal"), and_woken(&answer)),
        (_, false, Some(_)) => format!("Posted {}{}.", counted(new, "reversal"), and_woken(&answer)),
        (_, false, None) => format!("Reversed at position {position}."),
    };
    manual::report(&mut context.out, &answer, args.dry_run, &done)
}
