use kernel_store::{Result, Snapshot, values};
use wallet_domain::{Booked, Kopecks, OperationKind};

use crate::{Column, Emit, Merge, Projection};

/// What came in and went out in each Moscow month, for the console's chart.
pub const MONTHLY_TOTALS: Projection = Projection {
    name: "monthly_totals",
    version: 2,
    columns: &[Column::int("month", Merge::Key), Column::int("credited", Merge::Sum), Column::int("paid", Merge::Sum)],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    let total = fact.transaction.total().0 * fact.settlement().map_or(1, |(_, sign)| sign);
    let (credited, paid) = match fact.counts_as().kind {
        OperationKind::CommissionCredit | OperationKind::ReferralCredit => (total, 0),
        OperationKind::PayoutDebit => (0, total),
        OperationKind::Correction | OperationKind::Adjustment => return,
    };
    emit(&values![fact.booked_at().day().month_number(), credited, paid]);
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MonthTotal {
    /// The year times 12, plus the month from 0.
    pub month: i64,
    pub credited: Kopecks,
    pub paid: Kopecks,
}

/// The last months that have any, up to this one, oldest first.
pub async fn last_months(tx: &mut Snapshot, count: i64) -> Result<Vec<MonthTotal>> {
    let sql = "SELECT month, credited, paid FROM monthly_totals WHERE month <= $2 ORDER BY month DESC LIMIT $1";
    let this_month = tx.now().await?.day().month_number();
    let mut months = tx
        .fetch(sql, &values![count, this_month], |row| {
            Ok(MonthTotal { month: row.get(0)?, credited: row.kopecks(1)?, paid: row.kopecks(2)? })
        })
        .await?;
    months.reverse();
    Ok(months)
}
