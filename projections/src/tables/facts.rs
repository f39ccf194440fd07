use kernel_store::values;
use wallet_domain::{Account, Booked, Concerns, Day, Origin};

use crate::{Column, Emit, Merge, Projection};

/// What each fact is about, in columns, for the views that analysts read; and its entries on the two system accounts.
///
/// Those are half of all entries. Nearly every fact has them, so as rows of their own they would only repeat this key.
pub const FACTS: Projection = Projection {
    name: "facts",
    version: 4,
    columns: &[
        Column::int("position", Merge::Key),
        Column::int("occurred_at", Merge::Fixed),
        Column::int("recorded_at", Merge::Fixed),
        Column::int("booked_at", Merge::Fixed).nullable(),
        Column::int("amount", Merge::Fixed),
        Column::uuid("agency_id", Merge::Fixed).nullable(),
        Column::uuid("receipt_id", Merge::Fixed).nullable(),
        Column::uuid("payout_order_id", Merge::Fixed).nullable(),
        Column::text("purpose", Merge::Fixed).nullable(),
        Column::text("actor", Merge::Fixed).nullable(),
        Column::text("reason", Merge::Fixed).nullable(),
        Column::int("settlement_change", Merge::Fixed).nullable(),
        Column::int("settlement_after", Merge::Fixed).nullable(),
        Column::int("revenue_change", Merge::Fixed).nullable(),
        Column::int("revenue_after", Merge::Fixed).nullable(),
    ],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, lines }: &Booked, emit: Emit<'_>) {
    let Concerns { agency, receipt, payout_order, .. } = fact.concerns;
    let (actor, reason) = match &*fact.origin {
        Origin::Manual { actor, reason, .. } => (Some(actor.as_str()), Some(reason.as_str())),
        Origin::Message(_) => (None, None),
    };
    let [settlement, revenue] = [Account::PlatformSettlement, Account::PlatformRevenue]
        .map(|account| lines.iter().find(|line| line.entry.account == account));
    emit(&values![
        fact.position,
        fact.occurred_at,
        fact.recorded_at,
        fact.booked_on.map(Day::start),
        fact.transaction.total(),
        agency,
        receipt,
        payout_order,
        fact.purpose(),
        actor,
        reason,
        settlement.map(|line| line.entry.change()),
        settlement.map(|line| line.balance_after),
        revenue.map(|line| line.entry.change()),
        revenue.map(|line| line.balance_after)
    ]);
}
