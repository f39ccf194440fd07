use std::sync::Arc;

use kernel_store::{ReadTx, Result, Rows, values};
use uuid::Uuid;
use wallet_domain::{Booked, Ledger};
use wallet_journal as journal;

use crate::{Column, Emit, Merge, Projection};

/// The facts that have changed each commission's split.
pub const RESPLITS: Projection = Projection {
    name: "resplits",
    version: 1,
    columns: &[Column::uuid("accrual_id", Merge::Key), Column::int("position", Merge::Key)],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if let Some(accrual) = fact.resplit_of() {
        emit(&values![accrual, fact.position]);
    }
}

/// Tells the ledger how the commissions with these ids have been re-split.
pub async fn load_resplits(tx: &mut ReadTx, ledger: &mut Ledger, accruals: &[Uuid]) -> Result<()> {
    if accruals.is_empty() {
        return Ok(());
    }
    let given = Rows::of("id", accruals.iter().map(|id| values![*id]));
    let sql = "SELECT position FROM given CROSS JOIN resplits WHERE accrual_id = id";
    let positions: Vec<i64> = tx.fetch_given(&given, sql, |row| row.get(0)).await?;
    for record in journal::records_at(tx, positions).await? {
        ledger.remember_resplit(&Arc::new(record.fact));
    }
    Ok(())
}
