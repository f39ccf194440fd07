use kernel_store::{ReadTx, Result, Row, values};
use wallet_domain::{Account, Booked, Kopecks, OperationKind};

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

/// Whatever undoes a credit or a payment counts against it. So credits less payments is what all the accounts but
/// `PlatformSettlement` hold.
fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    let money_in = -fact.transaction.change_of(Account::PlatformSettlement).0;
    let is_credit = match fact.counts_as().kind {
        OperationKind::CommissionCredit | OperationKind::ReferralCredit => true,
        OperationKind::Compensation | OperationKind::CompensationReversal => true,
        OperationKind::PayoutDebit | OperationKind::PayoutReturn => false,
        OperationKind::DebtIncurred | OperationKind::DebtRepaid => return,
        OperationKind::Correction | OperationKind::Adjustment => {
            fact.concerns.referral.is_some() || (money_in > 0) == (fact.key.kind == OperationKind::Adjustment)
        }
    };
    let (credited, paid) = if is_credit { (money_in, 0) } else { (0, -money_in) };
    if money_in != 0 {
        emit(&values![fact.booked_at().day().month_number(), credited, paid]);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MonthTotal {
    /// The year times 12, plus the month from 0.
    pub month: i64,
    pub credited: Kopecks,
    pub paid: Kopecks,
}

/// The months that have any, oldest first.
pub async fn months(tx: &mut ReadTx) -> Result<Vec<MonthTotal>> {
    let read = |row: Row| Ok(MonthTotal { month: row.get(0)?, credited: row.kopecks(1)?, paid: row.kopecks(2)? });
    tx.fetch("SELECT month, credited, paid FROM monthly_totals ORDER BY month", &[], read).await
}
