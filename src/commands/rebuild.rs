use std::io;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use kernel_store::Access;
use serde_json::json;
use wallet_api::views::VerificationView;
use wallet_audit::verification::Verified;
use wallet_projections::{PROJECTIONS, Rebuilt};

use super::verify::print_faults;
use crate::{
    context::Context,
    output::{Output, counted},
    progress,
};

#[derive(clap::Args)]
pub struct Args {
    /// Only this projection
    #[arg(value_parser = PossibleValuesParser::new(PROJECTIONS.iter().map(|projection| projection.name)))]
    name: Option<String>,
    /// List what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let chosen =
        PROJECTIONS.iter().filter(|projection| args.name.as_deref().is_none_or(|name| name == projection.name));
    let chosen: Vec<_> = chosen.collect();
    if !args.dry_run {
        let db = context.db(Access::Write).await?;
        let rebuilt = wallet_projections::rebuild(&db, &chosen, &progress::facts("Rebuilding")).await?;
        return Ok(report(&mut context.out, &rebuilt)?);
    }
    let found =
        wallet_projections::verify(&mut context.begin_current_read().await?, &chosen, &progress::facts("Replaying"))
            .await?;
    let out = &mut context.out;
    out.needs_attention = found.damage.is_some();
    if out.json || found.is_clean() {
        out.result(&VerificationView::from(&Verified::from(found)), "A rebuild would change nothing.")?;
    } else {
        print_faults(out, &found)?;
    }
    Ok(())
}

pub fn report(out: &mut Output, Rebuilt { projections, facts, pause }: &Rebuilt) -> io::Result<()> {
    let (names, pause) = (projections.join(", "), pause.as_millis());
    out.result(
        &json!({"projections": projections, "facts": facts, "pauseMs": pause}),
        format_args!(
            "Rebuilt {names} from {}. Writers were held up for {pause} ms at the swap.",
            counted(*facts, "fact")
        ),
    )
}
