//! Reads what the stories of some shares are made of.

use std::collections::HashMap;

use kernel_store::{ReadTx, Result, Rows};
use rewards_domain::{Step, Timestamp, order::OrderStatus, story};
use uuid::Uuid;

use crate::{audit, columns};

pub(crate) struct Share {
    pub id: Uuid,
    pub order_id: Option<Uuid>,
    pub received_at: Option<Timestamp>,
    pub paid_at: Option<Timestamp>,
}

/// In the order of the shares.
pub(crate) async fn of(tx: &mut ReadTx, shares: Vec<Share>) -> Result<Vec<Vec<Step>>> {
    let mut histories = HashMap::<_, Vec<_>>::new();
    for step in audit::history(tx, shares.iter().flat_map(|it| [Some(it.id), it.order_id]).flatten()).await? {
        histories.entry(step.entity_id).or_default().push(step);
    }
    let payments_of =
        |id| histories.get(&id).into_iter().flatten().filter(|step| step.action == OrderStatus::Paid.name()).count();
    let returned = shares.iter().filter(|it| payments_of(it.id) > usize::from(it.paid_at.is_some()));
    let mut undone = returned_payments(tx, &columns::ids(returned.map(|it| it.id))).await?;
    let story = |it: Share| {
        let own = histories.remove(&it.id).unwrap_or_default();
        let mut of_order = it.order_id.and_then(|id| histories.get(&id)).into_iter().flatten();
        let approval = of_order.find(|step| step.action == OrderStatus::PendingPayment.name());
        let payments = undone.remove(&it.id).into_iter().flatten().chain(it.paid_at);
        story::of(own, approval, it.received_at, &Vec::from_iter(payments))
    };
    Ok(shares.into_iter().map(story).collect())
}

/// When each of these shares was paid by the items that have come back, oldest first.
async fn returned_payments(tx: &mut ReadTx, ids: &Rows<'_>) -> Result<HashMap<Uuid, Vec<Timestamp>>> {
    let sql = "SELECT order_items.seq, wanted, paid_at FROM given CROSS JOIN order_items CROSS JOIN orders
               WHERE return_id IS NOT NULL AND coalesce(accrual_id, referral_id) = wanted AND orders.id = order_id";
    let mut payments = HashMap::<_, Vec<_>>::new();
    for (id, paid_at) in columns::in_order(tx, ids, sql, |rest| Ok((rest.next()?, rest.next()?))).await? {
        payments.entry(id).or_default().push(paid_at);
    }
    Ok(payments)
}
