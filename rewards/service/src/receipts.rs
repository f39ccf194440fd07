use kernel_store::{Failure, StoreError};
use rewards_domain::{
    given::at_most,
    receipt::{GivenReceipt, ITEMS_MAX, Receipt},
};
use rewards_storage::{
    self as storage,
    deals::{self, Held},
    receipts,
};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create(work: &mut Work<'_>, new: New, given: &GivenReceipt) -> Result<()> {
    let rival = rival(work, new.id, given).await?;
    let mut held = deals::hold_shares(work.tx, given.parts()).await?;
    let earlier = receipts::count_in(work.tx, &given.series()).await?;
    let receipt = Receipt::new(new.id, given, earlier, rival, &mut held.deals, &mut work.change)?;
    work.insert(&receipt).await
}

pub async fn edit(work: &mut Work<'_>, target: &Target, given: &GivenReceipt) -> Result<Uuid> {
    let rival = rival(work, target.id, given).await?;
    let (before, mut held) = hold(work, target, &Vec::from_iter(given.parts())).await?;
    given.require_known(&mut held.deals)?;
    target.require_version(&before)?;
    let mut receipt = before.clone();
    receipt.edit(given, rival, &mut held.deals, &mut work.change)?;
    storage::save(work.tx, &receipt, Some(&before)).await?;
    Ok(target.id)
}

pub async fn register(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    let (before, mut held) = hold(work, target, &[]).await?;
    target.require_version(&before)?;
    let mut receipt = before.clone();
    receipt.register(&mut held.deals, &mut work.change)?;
    storage::save(work.tx, &receipt, Some(&before)).await?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}

pub async fn cancel(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    work.edit(target, async |receipt: &mut Receipt, work| Ok(receipt.cancel(&mut work.change)?)).await
}

/// Another receipt that has this reference. None can take it until the commit.
async fn rival(work: &mut Work<'_>, own_id: Uuid, given: &GivenReceipt) -> Result<Option<Uuid>> {
    at_most("accrualIds", given.accrual_ids.len(), ITEMS_MAX)?;
    at_most("compensationIds", given.compensations().len(), ITEMS_MAX)?;
    work.tx.wait_for(&format!("rewards receipts {}", given.developer_company_id)).await?;
    let Some(year) = given.reference().and(given.year()) else { return Ok(None) };
    let mut others = receipts::references(work.tx, given.developer_company_id, year).await?;
    others.retain(|(id, _)| *id != own_id);
    Ok(given.rival(&others))
}

/// With the deals of its parts and of `more`. They are locked first, so it is read twice.
async fn hold(work: &mut Work<'_>, target: &Target, more: &[Uuid]) -> Result<(Receipt, Held)> {
    let seen: Receipt = target.read(work.tx).await?;
    let mut held = deals::hold_shares(work.tx, seen.parts().chain(more.iter().copied())).await?;
    let receipt: Receipt = target.lock(work.tx).await?;
    if receipt.parts().any(|id| held.deals.holding(id).is_none()) {
        return Err(StoreError::Failed(Failure::LockTimeout, "the receipt keeps being edited".into()).into());
    }
    Ok((receipt, held))
}
