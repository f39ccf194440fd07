use kernel_store::values;
use wallet_domain::Booked;

use crate::{Column, Emit, Merge, Projection};

/// The facts of each receipt and each payout order.
///
/// An index on `facts` would take these random ids one by one. A table of their own takes a whole batch's in order.
pub const RECEIPTS_AND_ORDERS: Projection = Projection {
    name: "receipts_and_orders",
    version: 1,
    columns: &[Column::uuid("group_id", Merge::Key), Column::int("position", Merge::Key)],
    check: None,
    second_key: None,
    fold,
};

fn fold(Booked { fact, .. }: &Booked, emit: Emit<'_>) {
    if let Some(id) = fact.concerns.receipt.or(fact.concerns.payout_order) {
        emit(&values![id, fact.position]);
    }
}
