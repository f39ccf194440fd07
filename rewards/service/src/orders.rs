use rewards_domain::{
    Change,
    deal::Deals,
    given::{Because, at_most},
    order::{GivenItems, Order, OrderKind, Payment},
    payout_return::{GivenReturn, PayoutReturn},
    receipt::ITEMS_MAX,
};
use rewards_storage::{
    self as storage,
    deals::{self, Held},
    nets,
};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create(work: &mut Work<'_>, new: New, kind: OrderKind, given: &GivenItems) -> Result<()> {
    at_most("accrualIds", given.accrual_ids.len(), ITEMS_MAX)?;
    let mut held = deals::hold_shares(work.tx, given.accrual_ids.iter().copied()).await?;
    let order = Order::new(new.id, (kind, new.company_id), given, &mut held.deals, &mut work.change)?;
    // Last, since all agencies wait for the series until the commit.
    let earlier = storage::receipts::count_in(work.tx, &order.series()).await?;
    work.insert(&Order { number: Some(format!("{}{}", order.series(), earlier + 1)), ..order }).await
}

pub async fn replace_items(work: &mut Work<'_>, target: &Target, given: &GivenItems) -> Result<Uuid> {
    at_most("accrualIds", given.accrual_ids.len(), ITEMS_MAX)?;
    edit(work, target, Some(given), |order, deals, change| order.replace_items(given, deals, change)).await
}

pub async fn approve(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    let (before, mut held) = hold(work, target, None).await?;
    let nets = nets::of(work.tx, before.recipients()).await?;
    let mut order = before.clone();
    order.approve(&mut held.deals, &nets, &mut work.change)?;
    storage::save(work.tx, &order, Some(&before)).await?;
    Ok(target.id)
}

pub async fn cancel(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    edit(work, target, None, Order::cancel).await
}

pub async fn reject(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    edit(work, target, None, |order, deals, change| order.reject(given, deals, change)).await
}

pub async fn mark_paid(work: &mut Work<'_>, target: &Target, given: &Payment) -> Result<Uuid> {
    edit(work, target, None, |order, deals, change| order.mark_paid(given, deals, change)).await
}

pub async fn record_return(work: &mut Work<'_>, new: New, given: &GivenReturn) -> Result<()> {
    let (before, mut held) = hold(work, &Target::any(given.order_id), None).await?;
    let nets = nets::of(work.tx, before.recipients()).await?;
    let mut order = before.clone();
    let returned = PayoutReturn::new(new.id, given, &mut order, &mut held.deals, &nets, &mut work.change)?;
    work.insert(&returned).await?;
    storage::save(work.tx, &order, Some(&before)).await?;
    Ok(work.save_deals(&mut held).await?)
}

/// With its recipients, and the deals of its items and of `more`.
async fn hold(work: &mut Work<'_>, target: &Target, more: Option<&GivenItems>) -> Result<(Order, Held)> {
    let order: Order = target.lock(work.tx).await?;
    let others = more.into_iter().flat_map(|more| more.accrual_ids.iter().copied());
    let mut held = deals::hold_shares(work.tx, order.items.iter().map(|item| item.share_id).chain(others)).await?;
    more.map(|more| order.require_known(more, &mut held.deals)).transpose()?;
    target.require_version(&order)?;
    nets::hold(work.tx, order.recipients()).await?;
    Ok((order, held))
}

async fn edit(
    work: &mut Work<'_>,
    target: &Target,
    more: Option<&GivenItems>,
    edit: impl FnOnce(&mut Order, &mut Deals, &mut Change) -> rewards_domain::Result<()>,
) -> Result<Uuid> {
    let (before, mut held) = hold(work, target, more).await?;
    let mut order = before.clone();
    edit(&mut order, &mut held.deals, &mut work.change)?;
    storage::save(work.tx, &order, Some(&before)).await?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}
