use anyhow::Result;
use kernel_store::ReadTx;
use kernel_values::{Cell, cells};
use uuid::Uuid;
use wallet_api::views::FactView;
use wallet_audit::account_called;
use wallet_domain::{Booked, Direction, OperationKind};
use wallet_journal::PAGE_FACTS;
use wallet_projections::{FactFilter, FactListing, Listed};

use crate::{context::Context, table::Table};

#[derive(clap::Args, Default)]
pub struct Selection {
    /// Only facts after this position
    #[arg(long, value_name = "POSITION", default_value_t = 0)]
    after: i64,
    /// Only facts of this kind, such as PayoutDebit
    #[arg(long)]
    kind: Option<OperationKind>,
    /// Only facts with this source id
    #[arg(long, value_name = "GUID")]
    source: Option<Uuid>,
    /// Only this account: KIND:HOLDER, KIND alone for the system's two, or its id
    #[arg(long)]
    account: Option<String>,
    /// At most this many
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
}

impl Selection {
    pub fn of_kind(kind: OperationKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    pub async fn filter(&self, tx: &mut ReadTx) -> Result<FactFilter> {
        let mut filter = FactFilter { kind: self.kind, source: self.source, account: None };
        if let Some(name) = &self.account {
            filter.account = Some(account_called(tx, name).await?);
        }
        Ok(filter)
    }

    /// Goes through the facts until `each` returns `false`.
    pub async fn each(&self, tx: &mut ReadTx, mut each: impl FnMut(&Listed) -> Result<bool>) -> Result<()> {
        let mut listing = FactListing::new(self.filter(tx).await?, self.after);
        while self.limit != Some(0)
            && let Some(page) = listing.next_page(tx, PAGE_FACTS).await?
        {
            for fact in &page {
                if !each(fact)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

pub async fn run(selection: Selection, context: &mut Context) -> Result<()> {
    let mut tx = context.begin_read().await?;
    let (out, mut left) = (&mut context.out, selection.limit.unwrap_or(usize::MAX));
    let mut table =
        Table::new(&["Position", "Occurred (Moscow)", "Fact and its entries", "Debit, ₽", "Credit, ₽", "Balance, ₽"]);
    let print = |listed: &Listed| {
        if out.json {
            out.json_line(&FactView::from(listed))?;
        } else {
            rows(&listed.booked).try_for_each(|row| table.row(out, row))?;
        }
        left -= 1;
        Ok(left > 0)
    };
    selection.each(&mut tx, print).await?;
    Ok(table.finish(out, "No facts.")?)
}

fn rows(Booked { fact, lines }: &Booked) -> impl Iterator<Item = Vec<Cell>> {
    let heading = cells![fact.position, fact.occurred_at, format!("{} {}", fact.key.kind, fact.key.source)];
    let entries = lines.iter().map(|line| {
        let side = |direction| (line.entry.direction == direction).then_some(line.entry.amount.kopecks());
        let account = format!("  {}", line.entry.account);
        cells![Cell::Empty, Cell::Empty, account, side(Direction::Debit), side(Direction::Credit), line.balance_after]
    });
    [heading].into_iter().chain(entries)
}
