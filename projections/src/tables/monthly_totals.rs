use kernel_store::{Result, Snapshot, values};
use wallet_domain::{Booked, Kopecks, OperationKind};

use crate::{Column, Emit, Merge, Projection};

/// What came in and went out in each Moscow month, for the console's chart.
pub const MONTHLY_TOTALS: Projection = Projection {
    name: "monthly_totals",
    version: 1,
    columns: &[Column::int("month", Merge::Key), Column::int("credited", Merge::Sum), Column::int("paid", Merge::Sum)],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    let total = fact.transaction.total().0;
    let (credited, paid) = match fact.key.kind {
        OperationKind::CommissionCredit | OperationKind::ReferralCredit => (total, 0),
        OperationKind::PayoutDebit => (0, total),
        OperationKind::Correction | OperationKind::Adjustment => return,
    };
    emit(&values![fact.occurred_at.day().month_number(), credited, paid]);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MonthTotal {
    /// The year times 12, plus the month from 0.
    pub month: i64,
    pub credited: Kopecks,
    pub paid: Kopecks,
}

/// The last months that have any, oldest first.
pub async fn last_months(tx: &mut Snapshot, count: i64) -> Result<Vec<MonthTotal>> {
    let sql = "SELECT month, credited, paid FROM monthly_totals ORDER BY month DESC LIMIT $1";
    let mut months = tx
        .fetch(sql, &values![count], |row| {
            Ok(MonthTotal { month: row.get(0)?, credited: row.kopecks(1)?, paid: row.kopecks(2)? })
        })
        .await?;
    months.reverse();
    Ok(months)
}
