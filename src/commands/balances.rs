use anyhow::Result;
use kernel_values::cells;
use uuid::Uuid;
use wallet_api::views::BalanceView;
use wallet_audit::{KnownAt, Labels};
use wallet_domain::{AccountKind, Timestamp};
use wallet_projections::{BalanceFilter, Cutoff};

use crate::{context::Context, options::end_of, report::KnownAtOption, table::Table};

#[derive(clap::Args, Default)]
pub struct Args {
    /// Count facts that occurred before this RFC 3339 time, or by the end of this day in Moscow
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Timestamp>,
    #[command(flatten)]
    known: KnownAtOption,
    /// Only accounts of this kind, such as AgentCommission
    #[arg(long)]
    kind: Option<AccountKind>,
    /// Only this user's or company's accounts
    #[arg(long, value_name = "GUID")]
    holder: Option<Uuid>,
    /// At most this many accounts
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let filter = BalanceFilter { kind: args.kind, holder: args.holder };
    let balances = if args.as_of.is_some() || args.known.known_at.is_some() {
        let (before, up_to_position) =
            (args.as_of.map_or(i64::MAX, Timestamp::micros), KnownAt::position(args.known.known_at, &mut tx).await?);
        wallet_projections::past_balances(&mut tx, filter, Cutoff { before, by_booking: false, up_to_position }).await?
    } else {
        wallet_projections::balances(&mut tx, filter).await?
    };
    let balances = &balances[..balances.len().min(args.limit.unwrap_or(usize::MAX))];
    let labels = Labels::of(&mut tx, balances.iter().filter_map(|row| row.account.holder())).await?;
    drop(tx);
    let has_names = balances.iter().any(|row| labels.name(row.account.holder()).is_some());
    let headings = ["Account", "Holder", "Balance, ₽", "Name"];
    let (out, mut table) = (&mut context.out, Table::new(&headings[..3 + usize::from(has_names)]));
    for row in balances {
        let (account, view) = (row.account, BalanceView::new(row, &labels));
        if out.json {
            out.json_line(&view)?;
        } else {
            table.row(out, cells![account.kind().name(), account.holder(), row.balance, view.name])?;
        }
    }
    Ok(table.finish(out, "No accounts.")?)
}
