use anyhow::Result;
use uuid::Uuid;
use wallet_api::views::AdjustedView;
use wallet_domain::{Attribution, Timestamp};

use crate::{context::Context, options::ActorOption};

#[derive(clap::Args)]
pub struct Args {
    /// The id that the adjustment was posted under
    #[arg(value_name = "GUID")]
    id: Uuid,
    /// Why, for the record
    #[arg(long, default_value = "reversed")]
    reason: String,
    #[command(flatten)]
    actor: ActorOption,
    /// The time or Moscow day that it belongs to, no earlier than the adjustment [default: now]
    #[arg(long, value_name = "TIME", value_parser = Timestamp::parse_typed)]
    occurred_at: Option<Timestamp>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let by = Attribution::new(&args.actor.name()?, &args.reason).map_err(anyhow::Error::msg)?;
    let reversal = context.writer().await?.reverse(args.id, &by, args.occurred_at).await?;
    let words = format!(
        "{} at position {}.",
        if reversal.is_new { "Reversed" } else { "It was already reversed" },
        reversal.position
    );
    Ok(context.out.result(&AdjustedView::new(&reversal, false), words)?)
}
