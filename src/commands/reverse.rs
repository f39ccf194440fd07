use anyhow::Result;
use uuid::Uuid;
use wallet_domain::{Timestamp, rules::approval::Reversed};
use wallet_operations::Reverse;
use wallet_posting::{Reader, step::Mode};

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
    /// The time or Moscow day that it belongs to, no earlier than the adjustment [default: the adjustment's own, or
    /// if that is in a closed period the first open day]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
    /// List what would be posted, and post nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (person, mode) = (args.person.identify().await?, Mode::unless_dry_run(args.dry_run));
    let what = args.settlement.map_or(Reversed::Adjustment(args.id.unwrap_or_default()), Reversed::Settlement);
    let request = Reverse { what, reason: args.reason, occurred_at: args.occurred_at };
    let answer = context.take(&person, request, mode, Reader::default()).await?;

    let new = answer.new_facts().count();
    let position = answer.adjusted.iter().map(|adjusted| adjusted.position).max().unwrap_or_default();
    let done = match (new, args.dry_run, args.settlement) {
        (0, ..) => format!("It was already reversed at position {position}."),
        (_, true, _) => format!("Would post {}{}.", counted(new, "reversal"), and_woken(&answer)),
        (_, false, Some(_)) => format!("Posted {}{}.", counted(new, "reversal"), and_woken(&answer)),
        (_, false, None) => format!("Reversed at position {position}."),
    };
    manual::report(&mut context.out, &answer, args.dry_run, &done)
}
