use std::path::PathBuf;

use anyhow::Result;
use kernel_cli::{
    output::{counted, note},
    saved_file::SavedFile,
};
use platform_fixtures::{Options, deals::Deals};

use crate::{context::Context, sample::Users};

#[derive(clap::Args)]
pub struct Args {
    /// How many deals are completed
    #[arg(long, value_name = "N", default_value_t = Options::default().deals)]
    deals: u64,
    /// How many agents complete them, twenty to an agency
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    agents: u32,
    /// The same seed and agents give the same market
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// First put the market's rules, terms, rates and policies into the store, which must have none
    #[arg(long)]
    set_up: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let mut deals = Deals::new(args.seed, args.deals, args.agents as usize);
    let mut file = args.out.as_deref().map(SavedFile::create).transpose()?;
    if args.set_up {
        Users(&context.service().await?).set_up(&deals.settings()).await?;
    }
    let (out, mut commissions) = (file.as_mut().map_or(context.out.raw(), SavedFile::writer), 0_u64);
    for deal in deals.by_ref() {
        commissions += u64::from(deal.commission.is_some());
        deal.events.iter().try_for_each(|event| event.write_line(out))?;
    }
    file.map(SavedFile::keep).transpose()?;
    note(format_args!("These deals must leave {} to be confirmed.", counted(commissions, "accrual")));
    Ok(())
}
